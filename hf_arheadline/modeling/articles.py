"""From raw articles to a model's input. Training and the pipeline both come through here."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice

import numpy as np
import torch
from transformers import PreTrainedTokenizerFast

from .cleaning import split_sentences, story_sentences

MAX_REMEMBERED_WORDS = 100_000
MAX_WORD_LENGTH = 100  # a longer run without a space is no word, and only its start is read


_LETTERS = "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي"
_ARABIC = re.compile(f"[{_LETTERS}]")
_OPENING, _CLOSING = '«"(', '»")،:؛؟!.'
_WORD_WITH_SIGNS = re.compile(f"([{_OPENING}]?)([{_LETTERS}]+)([{_CLOSING[:-1]}]*[.]?)")


class _WordIds(dict[str, tuple[int, ...]]):
    """The ids of each word, found when it is first asked for."""

    def __init__(self, tokenizer: PreTrainedTokenizerFast) -> None:
        backend = tokenizer.backend_tokenizer
        self.normalize, self.split = backend.normalizer.normalize_str, backend.pre_tokenizer.pre_tokenize_str
        self.merge = backend.model.tokenize
        # The rules cost four times as much as the merges. Most words need none, unless spelling is folded.
        self.skips_rules = all(
            self._units(sign + _LETTERS + _CLOSING) == [f"▁{sign}", f"▁{_LETTERS}", *_CLOSING]
            for sign in _OPENING
        )
        self.signs = {sign: self._merged(sign) for sign in _CLOSING}
        self.whole_words = {
            token[1:]: (index,)
            for token, index in backend.get_vocab().items()
            if self.skips_rules and token[0] == "▁" and token[1:].isalpha()
        }
        self.update(self.whole_words)

    def forget(self) -> None:
        self.clear()
        self.update(self.whole_words)

    def _units(self, word: str) -> list[str]:
        return [unit for unit, _ in self.split(self.normalize(word))]

    def _merged(self, unit: str) -> tuple[int, ...]:
        return tuple([token.id for token in self.merge(unit)])

    def __missing__(self, word: str) -> tuple[int, ...]:
        word = word[:MAX_WORD_LENGTH]
        if not (self.skips_rules and (parts := _WORD_WITH_SIGNS.fullmatch(word))):
            ids = sum(map(self._merged, self._units(word)), ())
        elif parts[2] == word:
            ids = self._merged(f"▁{word}")
        else:
            opening = self[parts[1]] if parts[1] else ()
            ids = sum(map(self.signs.__getitem__, parts[3]), opening + self[parts[2]])
        self[word] = ids
        return ids


class ArticleTokenizer:
    """Gives the tokenizer's own ids, several times as fast, by remembering those of each word.

    That is exact for our tokenizers, in which no rule crosses a space.
    """

    def __init__(
        self, tokenizer: PreTrainedTokenizerFast, max_length: int, boilerplate: Iterable[str] = ()
    ) -> None:
        self.max_length, self.boilerplate = max_length, frozenset(boilerplate)
        self.words, self.end = _WordIds(tokenizer), tokenizer.eos_token_id

    def encode(self, cleaned: Sequence[str]) -> list[list[int]]:
        return [self._read([text])[0] for text in cleaned]

    def encode_raw(self, article: str) -> list[int] | None:
        """Clean only as far as the model reads. None where that part has no Arabic."""
        ids, has_arabic = self._read(story_sentences(split_sentences(article), self.boilerplate))
        return ids if has_arabic else None

    def _read(self, sentences: Iterable[str]) -> tuple[list[int], bool]:
        if len(self.words) > len(self.words.whole_words) + MAX_REMEMBERED_WORDS:
            self.words.forget()
        length, ids_of, has_arabic = self.max_length - 1, self.words.__getitem__, False
        ids: list[int] = []
        for sentence in sentences:
            has_arabic = has_arabic or bool(_ARABIC.search(sentence))
            words = sentence.split(None, length)[:length]
            ids += islice(chain.from_iterable(map(ids_of, words)), length - len(ids))
            if len(ids) == length:
                break
        return [*ids, self.end], has_arabic


def pad(rows: Sequence[Sequence[int]], value: int) -> torch.Tensor:
    padded = np.full((len(rows), max(map(len, rows))), value, np.int64)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(padded)
