"""Turn a prepared corpus into tokens, and tokens into batches."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from datasets import Dataset, Features, List, Value
from transformers import PreTrainedTokenizerFast

from ..modeling.articles import ArticleTokenizer, pad
from ..modeling.base import IGNORED

_TOKENS = Features(
    {"input_ids": List(Value("int32")), "labels": List(Value("int32")), "length": Value("int32")}
)


def tokenize(
    rows: Dataset, tokenizer: PreTrainedTokenizerFast, context_length: int, target_length: int
) -> Dataset:
    """The rows were cleaned when they were prepared. `length` is that of the headline."""
    articles, headlines = (
        ArticleTokenizer(tokenizer, context_length),
        ArticleTokenizer(tokenizer, target_length),
    )

    def encode(batch: dict[str, list[str]]) -> dict[str, Any]:
        labels = headlines.encode(batch["headline"])
        return {
            "input_ids": articles.encode(batch["article"]),
            "labels": labels,
            "length": list(map(len, labels)),
        }

    return rows.map(
        encode,
        batched=True,
        remove_columns=rows.column_names,
        features=_TOKENS,
        new_fingerprint="tokens",  # spares hashing the tokenizer; the cache is this run's own
        load_from_cache_file=False,
        desc="Tokenising",
    )


def collate(examples: list[dict[str, Any]], pad_token_id: int) -> dict[str, torch.Tensor]:
    input_ids = pad([example["input_ids"] for example in examples], pad_token_id)
    labels = pad([example["labels"] for example in examples], IGNORED)
    return {"input_ids": input_ids, "attention_mask": (input_ids != pad_token_id).long(), "labels": labels}


class SimilarLengths(torch.utils.data.Sampler[int]):
    """Shuffle so that a batch's headlines are roughly of a length, which saves padding.

    Only roughly: a batch of one length would teach the model to end there. The order follows from the
    seed and the epoch alone, so that a resumed run and every process see the same.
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
