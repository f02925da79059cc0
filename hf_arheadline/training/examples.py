"""Turn a prepared corpus into tokens, and tokens into batches."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from datasets import Dataset, Features, List, Value

from ..modeling.articles import ArticleTokenizer
from ..modeling.base import IGNORED
from ..search.stock_search import pad
from ..writing.controls import style_of
from ..writing.known_words import WORD
from .machine import helper_processes

# The share of rows that get each control. Questions are few, and poor where nobody asked for one.
WITH_STYLE = {"plain": 0.1, "quotation": 0.25, "question": 0.8}
WITH_LENGTH, WITH_WORD = 0.15, 0.12
LIKELIEST = 8  # tokens that a teacher names for each place of its headline
ROWS_FOR_A_PROCESS = 5000  # fewer do not repay starting one
Row = dict[str, Any]
TOKENS = Features(
    input_ids=List(Value("int32")),
    labels=List(Value("int32")),
    length=Value("int32"),  # batches are grouped by it
    teacher_ids=List(Value("int32")),  # (target × likeliest,), or empty
    teacher_probs=List(Value("float32")),
)


class RowControls(NamedTuple):
    """The controls of one row, as `with_controls` takes them."""

    style: str | None = None
    words: int | None = None
    word: str | None = None


def tokenize(
    rows: Dataset, articles: ArticleTokenizer, target_length: int, controls: bool = False
) -> Dataset:
    """The rows were cleaned when they were prepared."""
    return flat_map(rows, lambda row: [example(row, articles, target_length, controls)], TOKENS)


def example(row: Row, articles: ArticleTokenizer, target_length: int, controls: bool | RowControls) -> Row:
    """`controls` are those that the headline was written for, or whether to draw some that it obeys."""
    article = articles.read([row["article"]])
    inputs, labels = article.ids, articles.labels(row["headline"], article, target_length)
    if controls:
        asked = controls if isinstance(controls, RowControls) else _controls_obeyed_by(row["headline"])
        inputs = articles.with_controls(article, *asked)
    # Most models read equally many tokens of every article, so only their headlines differ in length.
    length = len(inputs if articles.metadata.lead_length else labels)
    return {"input_ids": inputs, "labels": labels, "length": length, "teacher_ids": [], "teacher_probs": []}


def flat_map(rows: Dataset, rows_from: Callable[[Row], Iterable[Row]], features: Features) -> Dataset:
    def work(batch: dict[str, list[Any]]) -> dict[str, list[Any]]:
        given = (dict(zip(batch, values, strict=True)) for values in zip(*batch.values(), strict=True))
        made = [new for row in given for new in rows_from(row)]
        return {name: [row[name] for row in made] for name in features}

    processes = min(helper_processes(), len(rows) // ROWS_FOR_A_PROCESS)
    return rows.map(
        work,
        batched=True,
        remove_columns=rows.column_names,
        features=features,
        num_proc=processes if processes > 1 else None,
        new_fingerprint=f"mapped-{len(rows)}",  # spares hashing the tokenizer
        keep_in_memory=True,
        load_from_cache_file=False,
    )


def _controls_obeyed_by(headline: str) -> RowControls:
    """Some that this headline obeys. The draw follows from its text."""
    draw, style, words = random.Random(headline), style_of(headline), len(headline.split())
    long_words = [word for word in WORD.findall(headline) if len(word) > 3]
    word = draw.choice(long_words) if long_words and draw.random() < WITH_WORD else ""
    return RowControls(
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


def collate(
    examples: list[Row], pad_token_id: int, shape: tuple[int, int] = (0, 0)
) -> dict[str, torch.Tensor]:
    """`shape` has the least lengths of the sources and of the targets."""

    def column(name: str, padding: int, least: int) -> torch.Tensor:
        padded = pad([example[name] for example in examples], padding)
        return F.pad(padded, (0, max(0, least - padded.shape[1])), value=padding)

    input_ids, labels = column("input_ids", pad_token_id, shape[0]), column("labels", IGNORED, shape[1])
    batch = {"input_ids": input_ids, "attention_mask": (input_ids != pad_token_id).long(), "labels": labels}
    if any(len(example.get("teacher_ids", ())) for example in examples):
        probs = np.zeros((len(examples), labels.shape[1] * LIKELIEST), np.float32)
        for row, example in zip(probs, examples, strict=True):
            row[: len(example["teacher_probs"])] = example["teacher_probs"]
        batch["teacher_ids"] = column("teacher_ids", 0, probs.shape[1]).view(*labels.shape, -1)
        batch["teacher_probs"] = torch.from_numpy(probs).view(*labels.shape, -1)
    return batch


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
