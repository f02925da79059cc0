"""Turn a prepared corpus into tokens, and tokens into batches."""

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from datasets import Dataset, Features, List, Value

from ..modeling.articles import ArticleTokenizer
from ..modeling.base import IGNORED
from ..search.stock_search import pad
from ..writing.controls import style_of
from ..writing.interfaces import Article
from ..writing.known_words import WORD

# The share of rows that get each control. Questions are few, and poor where nobody asked for one.
WITH_STYLE = {"plain": 0.1, "quotation": 0.25, "question": 0.8}
WITH_LENGTH, WITH_WORD = 0.15, 0.12
_TOKENS = Features(
    {"input_ids": List(Value("int32")), "labels": List(Value("int32")), "length": Value("int32")}
)


def tokenize(
    rows: Dataset, articles: ArticleTokenizer, target_length: int, controls: bool = False
) -> Dataset:
    """The rows were cleaned when they were prepared. Batches are grouped by `length`."""

    def encode(batch: dict[str, list[str]]) -> dict[str, Any]:
        inputs, labels = [], []
        for text, headline in zip(batch["article"], batch["headline"], strict=True):
            article = articles.read([text])
            inputs.append(_with_some_controls(headline, article, articles) if controls else article.ids)
            labels.append(articles.labels(headline, article, target_length))
        # Most models read equally many tokens of every article, so only their headlines differ in length.
        varying = inputs if articles.metadata.lead_length else labels
        return {"input_ids": inputs, "labels": labels, "length": list(map(len, varying))}

    return rows.map(
        encode,
        batched=True,
        remove_columns=rows.column_names,
        features=_TOKENS,
        new_fingerprint=f"tokens-{len(rows)}",  # spares hashing the tokenizer; the cache is this run's own
        load_from_cache_file=False,
        desc="Tokenising",
    )


def _with_some_controls(headline: str, article: Article, articles: ArticleTokenizer) -> list[int]:
    """The article with some controls that this headline obeys. The draw follows from its text."""
    draw, style, words = random.Random(headline), style_of(headline), len(headline.split())
    long_words = [word for word in WORD.findall(headline) if len(word) > 3]
    word = draw.choice(long_words) if long_words and draw.random() < WITH_WORD else ""
    return articles.with_controls(
        article,
        style if draw.random() < WITH_STYLE[style] else None,
        words if draw.random() < WITH_LENGTH * (3 if words < 6 else 1) else None,
        word,
    )


def without_least_copied(tokens: Dataset, share: float) -> Dataset:
    """A headline that is unlike its article teaches a model to invent, and costs as much as any other."""
    if not share:
        return tokens
    copied = []
    for batch in tokens.iter(1000):
        for source, headline in zip(batch["input_ids"], batch["labels"], strict=True):
            wanted = {*headline, *pairwise(headline)}
            copied.append(len(wanted & {*source, *pairwise(source)}) / len(wanted))
    return tokens.select(np.sort(np.argsort(copied, kind="stable")[int(share * len(tokens)) :]))


def collate(examples: list[dict[str, Any]], pad_token_id: int) -> dict[str, torch.Tensor]:
    input_ids = pad([example["input_ids"] for example in examples], pad_token_id)
    labels = pad([example["labels"] for example in examples], IGNORED)
    return {"input_ids": input_ids, "attention_mask": (input_ids != pad_token_id).long(), "labels": labels}


class SimilarLengths(torch.utils.data.Sampler[int]):
    """Shuffle so that a batch's rows are roughly of a length, which saves padding.

    Only roughly: a batch of headlines of one length would teach the model to end there. The order follows
    from the seed and the epoch alone, so that a resumed run and every process see the same.
    """

    def __init__(self, lengths: Sequence[int], batch_size: int, seed: int) -> None:
        self.bands = np.asarray(lengths) // 7
        self.batch_size, self.seed, self.epoch = batch_size, seed, 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return len(self.bands)

    def __iter__(self) -> Iterator[int]:
        random = np.random.default_rng([self.seed, self.epoch])
        rows, rest = np.split(random.permutation(len(self)), [len(self) - len(self) % self.batch_size])
        batches = rows[np.argsort(self.bands[rows], kind="stable")].reshape(-1, self.batch_size)
        return iter([*random.permutation(batches).ravel().tolist(), *rest.tolist()])
