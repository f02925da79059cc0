"""Between text and a model's tokens. Training and the pipeline both come through here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import PreTrainedTokenizerFast

from ..writing.cleaning import split_sentences, story_sentences
from .configuration import HeadlineConfig
from .metadata import Metadata

MAX_REMEMBERED_WORDS = 100_000
LETTERS_JUDGED = 400  # for whether a text is Arabic
MAX_WORD_LENGTH = 100  # a longer run without a space is no word, and only its start is read


_LETTERS = "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي"
_ARABIC, _FOREIGN = re.compile(f"[{_LETTERS}]+"), re.compile(rf"[^\W\d_{_LETTERS}]+")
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
            self.units(sign + _LETTERS + _CLOSING) == [f"▁{sign}", f"▁{_LETTERS}", *_CLOSING]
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

    def units(self, word: str) -> list[str]:
        return [unit for unit, _ in self.split(self.normalize(word))]

    def _merged(self, unit: str) -> tuple[int, ...]:
        return tuple([token.id for token in self.merge(unit)])

    def __missing__(self, word: str) -> tuple[int, ...]:
        word = word[:MAX_WORD_LENGTH]
        if not (self.skips_rules and (parts := _WORD_WITH_SIGNS.fullmatch(word))):
            ids = sum(map(self._merged, self.units(word)), ())
        elif parts[2] == word:
            ids = self._merged(f"▁{word}")
        else:
            opening = self[parts[1]] if parts[1] else ()
            ids = sum(map(self.signs.__getitem__, parts[3]), opening + self[parts[2]])
        self[word] = ids
        return ids


def _is_arabic(sentences: list[str]) -> bool:
    """Names in Latin letters are common in Arabic news, but not three words in four."""
    text = " ".join(sentences)[:LETTERS_JUDGED]
    return 3 * len(_ARABIC.findall(text)) > len(_FOREIGN.findall(text))


class Article(NamedTuple):
    ids: list[int]
    sentences: list[str]  # those that were read, cleaned
    unknown: Sequence[str] = ()  # the words that the spare tokens stand for in this article


class ArticleTokenizer:
    """Works with any tokenizer. `for_model` chooses a subclass where one applies."""

    def __init__(self, tokenizer: PreTrainedTokenizerFast, config: Any) -> None:
        self.tokenizer, self.config = tokenizer, config
        self.max_length, self.boilerplate = config.context_length, frozenset(config.boilerplate or ())

    @staticmethod
    def for_model(tokenizer: PreTrainedTokenizerFast, config: Any) -> "ArticleTokenizer":
        if not isinstance(config, HeadlineConfig):
            return ArticleTokenizer(tokenizer, config)
        return (CopyingTokenizer if Metadata.of(config).spare_tokens else QuickTokenizer)(tokenizer, config)

    def read_raw(self, article: str) -> Article | None:
        """Clean only as far as the model reads. None where that part is not Arabic text."""
        read = self.read(story_sentences(split_sentences(article), self.boilerplate))
        return read if _is_arabic(read.sentences) else None

    def read(self, sentences: Iterable[str]) -> Article:
        kept, words = [], []
        for sentence in sentences:
            kept.append(sentence)
            words += self._words(sentence)
            if len(words) >= self.max_length:
                break
        text = " ".join(word[:MAX_WORD_LENGTH] for word in words[: self.max_length])
        return Article(self.tokenizer(text, truncation=True, max_length=self.max_length).input_ids, kept)

    def encode(self, text: str, article: Article) -> list[int]:
        """The tokens of some words of a headline."""
        return self.tokenizer(text, add_special_tokens=False).input_ids

    def labels(self, headline: str, article: Article, length: int) -> list[int]:
        ids = self.tokenizer(text_target=headline, truncation=True, max_length=length).input_ids
        return ids[1:] if ids[0] == self.config.decoder_start_token_id else ids

    def decode(self, ids: Sequence[int], article: Article) -> str:
        return self.tokenizer.decode(ids, skip_special_tokens=True).strip()

    def _words(self, sentence: str) -> list[str]:
        return sentence.split(None, self.max_length)[: self.max_length]


class QuickTokenizer(ArticleTokenizer):
    """Gives the tokenizer's own ids, several times as fast, by remembering those of each word.

    That is exact for our tokenizers, in which no rule crosses a space.
    """

    def __init__(self, tokenizer: PreTrainedTokenizerFast, config: Any) -> None:
        super().__init__(tokenizer, config)
        self.backend, self.end = tokenizer.backend_tokenizer, tokenizer.eos_token_id
        self.words = _WordIds(tokenizer)

    def read(self, sentences: Iterable[str]) -> Article:
        if len(self.words) > len(self.words.whole_words) + MAX_REMEMBERED_WORDS:
            self.words.forget()
        article = Article([], [], [])
        ids, length = article.ids, self.max_length - 1
        for sentence in sentences:
            article.sentences.append(sentence)
            ids += islice(self._ids(self._words(sentence), article, is_article=True), length - len(ids))
            if len(ids) == length:
                break
        ids.append(self.end)
        return article

    def encode(self, text: str, article: Article) -> list[int]:
        return list(self._ids(text.split(), article))

    def labels(self, headline: str, article: Article, length: int) -> list[int]:
        return [*self.encode(headline, article)[: length - 1], self.end]

    def decode(self, ids: Sequence[int], article: Article) -> str:
        return self.backend.decode(ids)

    def _ids(self, words: list[str], article: Article, is_article: bool = False) -> Iterator[int]:
        return chain.from_iterable(map(self.words.__getitem__, words))


class CopyingTokenizer(QuickTokenizer):
    """For CopyNet: each of an article's unknown words gets a spare token, and is spelt from the article."""

    def __init__(self, tokenizer: PreTrainedTokenizerFast, config: Any) -> None:
        super().__init__(tokenizer, config)
        self.first_spare = config.vocab_size - config.spare_tokens
        self.units = lru_cache(MAX_REMEMBERED_WORDS)(self.words.units)

    def decode(self, ids: Sequence[int], article: Article) -> str:
        first, unknown = self.first_spare, self.config.unk_token_id
        words = (i for i in ids if unknown < i < first + len(article.unknown))
        units = [self.backend.id_to_token(i) if i < first else article.unknown[i - first] for i in words]
        return self.backend.decoder.decode(units)

    def _ids(self, words: list[str], article: Any, is_article: bool = False) -> Iterator[int]:
        for unit in chain.from_iterable(self.units(word[:MAX_WORD_LENGTH]) for word in words):
            if (index := self.backend.token_to_id(unit)) is not None:
                yield index
                continue
            if is_article and unit not in article.unknown:
                article.unknown.append(unit)
            is_spare = unit in article.unknown
            yield self.first_spare + article.unknown.index(unit) if is_spare else self.config.unk_token_id


def pad(rows: Sequence[Sequence[int]], value: int) -> torch.Tensor:
    padded = np.full((len(rows), max(map(len, rows))), value, np.int64)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(padded)
