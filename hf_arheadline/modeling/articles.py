"""From raw articles to a model's input. Training and the pipeline both come through here."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

import numpy as np
import torch
from transformers import PreTrainedTokenizerFast

from .cleaning import clean_article

MAX_REMEMBERED_WORDS = 100_000
MAX_WORD_LENGTH = 100  # a longer run without a space is no word, and only its start is read


class ArticleTokenizer:
    """Gives the tokenizer's own ids, several times as fast, by remembering those of each word.

    That is exact for our tokenizers, in which no rule crosses a space.
    """

    def __init__(
        self, tokenizer: PreTrainedTokenizerFast, max_length: int, boilerplate: Iterable[str] = ()
    ) -> None:
        self.tokenizer, self.max_length, self.boilerplate = tokenizer, max_length, frozenset(boilerplate)
        self.words: dict[str, tuple[int, ...]] = {}

    def clean(self, article: str) -> str:
        """As much of the story as the model can take: every word is at least one token."""
        return clean_article(article, self.boilerplate, self.max_length)

    def encode(self, cleaned: Sequence[str]) -> list[list[int]]:
        articles = [article.split(None, self.max_length)[: self.max_length] for article in cleaned]
        words = self.words if len(self.words) < MAX_REMEMBERED_WORDS else {}
        if new := list(set(chain.from_iterable(articles)).difference(words)):
            backend = self.tokenizer.backend_tokenizer
            backend.no_padding()
            backend.no_truncation()
            found = backend.encode_batch_fast(
                [word[:MAX_WORD_LENGTH] for word in new], add_special_tokens=False
            )
            words.update((word, tuple(encoding.ids)) for word, encoding in zip(new, found, strict=True))
        self.words, end = words, self.tokenizer.eos_token_id
        tokens = (chain.from_iterable(map(words.__getitem__, article)) for article in articles)
        return [[*islice(ids, self.max_length - 1), end] for ids in tokens]


def pad(rows: Sequence[Sequence[int]], value: int) -> torch.Tensor:
    padded = np.full((len(rows), max(map(len, rows))), value, np.int64)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(padded)
