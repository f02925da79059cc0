"""Teachers write a headline for each passage, and name the tokens that they found likeliest at each place.

On a GPU, other processes read the coming passages and judge the last headlines while this one searches.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, pairwise
from multiprocessing import get_context
from typing import Any

import numpy as np
import pyarrow
import torch

from ..evaluation.words import split_words
from ..inference.loading import load_model
from ..modeling.articles import ArticleTokenizer
from ..modeling.base import IGNORED, HeadlineModel, shift_right
from ..search.model_search import ModelSearch
from ..search.stock_search import pad
from ..writing.cleaning import split_sentences
from ..writing.controls import Controls
from ..writing.guards import Guard
from ..writing.interfaces import Article, Found, Query
from .examples import LIKELIEST, RowControls
from .families.base import PIECES_READ
from .machine import helper_processes
from .passages import draw_controls

CANDIDATES = 4  # from each teacher
LEAST_SURE = 0.12  # the share of the headlines that is dropped for its low scores
ROWS_ON_A_CPU = 32
ROWS_FOR_EACH_COPY = 5  # are searched at once, for each copy of the teacher that its GPU could hold
Readers = list[tuple[Any, Any]]  # each teacher's tokenizer and config, which other processes can be sent


@dataclass
class Passage:
    """One passage on its way. The first three lists have an entry for each teacher."""

    asked: RowControls
    articles: list[Article]
    inputs: list[list[int]]
    found: list[list[Found]] = field(default_factory=list)


@dataclass
class Chosen:
    """`inputs` and `labels` are the first teacher's tokens. A dropped passage has no headline."""

    headline: str = ""
    asked: RowControls = RowControls()
    score: float = -np.inf
    inputs: list[int] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)


class Teachers:
    def __init__(self, names: Sequence[str], device: torch.device) -> None:
        loaded = [load_model(name) for name in names]
        self.models, self.device = [model for model, _ in loaded], device
        self.readers: Readers = [(tokenizer, model.config) for model, tokenizer in loaded]
        self.helpers = helper_processes() if device.type == "cuda" else 0
        for model in self.models:
            vars(model.config).setdefault("context_length", PIECES_READ)  # for one not trained here

    def write(self, parts: Iterable[list[str]]) -> Iterator[pyarrow.Table]:
        """A table for each list of passages, with a row for each passage."""
        has_bf16 = self.device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        for model in self.models:
            dtype = torch.bfloat16 if has_bf16 and not isinstance(model, HeadlineModel) else None
            model.to(self.device, dtype)
        searches = [ModelSearch(model, quantize=False) for model in self.models]
        for search in searches:
            search.refresh()
        # A `Pool` ends its workers by SIGTERM, which one that has inherited a handler may survive.
        processes = ProcessPoolExecutor(self.helpers, get_context("fork")) if self.helpers else nullcontext()
        with processes as pool:
            ahead: Any = partial(_map_ahead, pool, self.helpers) if pool else map
            read = ahead(partial(read_passages, self.readers), parts)
            searched = (self._search(searches, rows) for rows in read)
            yield from map(self._table, ahead(partial(choose_headlines, self.readers), searched))

    def _batches(self, rows: list[Any], fewer: int = 1) -> Iterator[list[Any]]:
        size = ROWS_ON_A_CPU
        if self.device.type == "cuda":
            memory = torch.cuda.get_device_properties(self.device).total_memory
            largest = max(model.get_memory_footprint() for model in self.models)
            size = max(size, ROWS_FOR_EACH_COPY * memory // largest // fewer)
        return (rows[start : start + size] for start in range(0, len(rows), size))

    def _search(self, searches: list[ModelSearch], rows: list[Passage]) -> list[Passage]:
        settings = {"num_beams": CANDIDATES, "num_return_sequences": CANDIDATES, "output_scores": True}
        for teacher, search in enumerate(searches):
            for batch in self._batches(rows):
                results = search([Query(row.inputs[teacher], {}) for row in batch], settings)
                for row, found in zip(batch, results, strict=True):
                    row.found.append(found)
        return rows

    @torch.no_grad()
    def _table(self, rows: list[Chosen]) -> pyarrow.Table:
        """A copying model's scores are over slots, so it names no likeliest tokens."""
        model, ids, probs = self.models[0], [np.zeros(0, np.int32)], [np.zeros(0, np.float32)]
        size = len(self.readers[0][0])  # a T5 scores more tokens than its tokenizer has
        if isinstance(model, HeadlineModel):
            rows = [Chosen(row.headline, row.asked) for row in rows]
        for batch in self._batches([row for row in rows if row.labels], fewer=2):
            inputs = pad([row.inputs for row in batch], model.config.pad_token_id).to(self.device)
            labels = pad([row.labels for row in batch], IGNORED).to(self.device)
            tokens = shift_right(labels, model.generation_config)
            logits = model(inputs, inputs != model.config.pad_token_id, tokens, use_cache=False).logits
            values, likeliest = logits[labels != IGNORED][:, :size].topk(LIKELIEST)  # (tokens, likeliest)
            ids.append(likeliest.int().numpy(force=True).ravel())
            probs.append(values.float().softmax(1).numpy(force=True).ravel())
        ends = LIKELIEST * np.cumsum([0, *(len(row.labels) for row in rows)])
        columns = {
            "headline": pyarrow.array([row.headline for row in rows]),
            "style": pyarrow.array([row.asked.style or "" for row in rows]),
            "words": pyarrow.array([row.asked.words or 0 for row in rows]),
            "word": pyarrow.array([row.asked.word or "" for row in rows]),
            "teacher_labels": pyarrow.array([row.labels for row in rows], pyarrow.list_(pyarrow.int32())),
            "teacher_ids": pyarrow.ListArray.from_arrays(ends, np.concatenate(ids)),
            "teacher_probs": pyarrow.ListArray.from_arrays(ends, np.concatenate(probs)),
        }
        return pyarrow.table(columns)


def read_passages(readers: Readers, passages: list[str]) -> list[Passage]:
    tokenizers, rows = [ArticleTokenizer.for_model(*reader) for reader in readers], []
    for passage in passages:
        asked = draw_controls(passage) if tokenizers[0].has_controls else RowControls()
        articles = [tokenizer.read(split_sentences(passage)) for tokenizer in tokenizers]
        inputs = [
            one.with_controls(article, *asked) for one, article in zip(tokenizers, articles, strict=True)
        ]
        rows.append(Passage(asked, articles, inputs))
    return rows


def choose_headlines(readers: Readers, rows: list[Passage]) -> list[Chosen]:
    """A control lowers a headline's score, so those with controls are ranked apart."""
    tokenizers = [ArticleTokenizer.for_model(*reader) for reader in readers]
    chosen = [_choose(tokenizers, row) for row in rows]
    for has_controls in (False, True):
        group = [index for index, one in enumerate(chosen) if one.headline and any(one.asked) == has_controls]
        for index in sorted(group, key=lambda index: chosen[index].score)[: int(LEAST_SURE * len(group))]:
            chosen[index] = Chosen()
    return chosen


def _choose(tokenizers: list[ArticleTokenizer], row: Passage) -> Chosen:
    """One teacher's best headline that the guards accept, or the one that several agree on most."""
    first, article = tokenizers[0], row.articles[0]
    controls = Controls(style=row.asked.style, required_word=row.asked.word)
    guard = Guard(article.sentences, controls, bool, first.spell)
    sound = (
        (text, score)
        for tokenizer, read, found in zip(tokenizers, row.articles, row.found, strict=True)
        for score, tokens in found
        if tokenizer.config.eos_token_id in tokens[1:]
        and guard.accepts(text := tokenizer.decode(tokens, read))
    )
    pool = list(sound if len(tokenizers) > 1 else islice(sound, 1))
    if not pool:
        return Chosen()
    headline = consensus([text for text, _ in pool])
    asked = row.asked._replace(words=row.asked.words and len(headline.split()))  # the length that it has
    labels = first.labels(headline, article, PIECES_READ)
    return Chosen(headline, asked, dict(pool)[headline], row.inputs[0], labels)


def consensus(headlines: Sequence[str]) -> str:
    """The one that shares most words and pairs of words with the others: the choice of least risk."""
    grams = [{*words, *pairwise(words)} for words in map(split_words, headlines)]
    agreement = [sum(len(one & other) / (len(one) + len(other) or 1) for other in grams) for one in grams]
    return headlines[agreement.index(max(agreement))]


def _map_ahead(
    pool: ProcessPoolExecutor, most: int, work: Callable[[Any], Any], items: Iterable[Any]
) -> Iterator[Any]:
    """As `pool.map`, which would take all the items at once."""
    waiting: deque[Future[Any]] = deque()
    for item in items:
        waiting.append(pool.submit(work, item))
        if len(waiting) > most or waiting[0].done():
            yield waiting.popleft().result()
    yield from (future.result() for future in waiting)
