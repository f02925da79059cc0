"""From raw articles to a model's input. Training and the pipeline both come through here."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice

import numpy as np
import torch
from transformers import PreTrainedTokenizerFast

from .cleaning import clean_article

MAX_REMEMBERED_WORDS = 100_000
MAX_WORD_LENGTH = 100  # a longer run without a space is no word, and only its start is read


_LETTERS = "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي"
_PLAIN_WORD = re.compile(f"([{_LETTERS}]+)([.،]?)")


class _WordIds(dict[str, tuple[int, ...]]):
    """The ids of each word, found when it is first asked for."""

    def __init__(self, tokenizer: PreTrainedTokenizerFast) -> None:
        backend = tokenizer.backend_tokenizer
        self.normalize, self.split = backend.normalizer.normalize_str, backend.pre_tokenizer.pre_tokenize_str
        self.merge = backend.model.tokenize
        # The rules cost four times as much as the merges. Most words need none, unless spelling is folded.
        self.skips_rules = all(self._units(_LETTERS + end) == [f"▁{_LETTERS}", end] for end in ".،")

    def _units(self, word: str) -> list[str]:
        return [unit for unit, _ in self.split(self.normalize(word))]

    def __missing__(self, word: str) -> tuple[int, ...]:
        start = word[:MAX_WORD_LENGTH]
        plain = self.skips_rules and _PLAIN_WORD.fullmatch(start)
        units = (f"▁{plain[1]}", plain[2]) if plain else self._units(start)
        ids = self[start] = tuple([token.id for unit in units if unit for token in self.merge(unit)])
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

    def clean(self, article: str) -> str:
        """As much of the story as the model can take: every word is at least one token."""
        return clean_article(article, self.boilerplate, self.max_length)

    def encode(self, cleaned: Sequence[str]) -> list[list[int]]:
        if len(self.words) > MAX_REMEMBERED_WORDS:
            self.words.clear()
        length, ids_of = self.max_length - 1, self.words.__getitem__
        tokens = (
            chain.from_iterable(map(ids_of, article.split(None, length)[:length])) for article in cleaned
        )
        return [[*islice(ids, length), self.end] for ids in tokens]


def pad(rows: Sequence[Sequence[int]], value: int) -> torch.Tensor:
    padded = np.full((len(rows), max(map(len, rows))), value, np.int64)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(padded)
