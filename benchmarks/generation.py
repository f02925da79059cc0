"""Articles a second: against the stock search, against CTranslate2, and through each interface."""

import json
import statistics
import time
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import torch

from hf_arheadline.cli.main import main
from hf_arheadline.corpus.reading import read_rows
from hf_arheadline.inference import loading
from hf_arheadline.inference.pipeline import BATCH_SIZE
from hf_arheadline.modeling.articles import Article, pad
from hf_arheadline.writing.controls import Controls

from .commands import run_command
from .peers import SOURCE_LENGTH, bart_tokenizer, converted_bart

ROUNDS = 9
BEAMS = 6  # against the peers; the interfaces are timed with the model's own
BATCH_SIZES = (32, 1)
FIXED_LENGTH = 16  # an untrained BART never ends by itself, so both sides write this many tokens


def measure(args: Namespace, scratch: Path) -> Iterator[dict[str, Any]]:
    articles = [row.article for row in read_rows([args.test_data])]
    pipeline = loading.load_pipeline(args.model)
    rows = [row for row in pipeline.preprocess(articles) if row]
    pipeline.model.compile_search()
    yield from through_interfaces(pipeline, rows, articles, args, scratch)
    pipeline.model.generation_config.num_beams = BEAMS
    pipeline.model.compile_search()
    yield from against_stock(pipeline, rows[:192])
    yield from against_ctranslate2(pipeline.model, rows[:192], articles, args, scratch)


def rates(count: int, systems: dict[str, Callable[[], Any]], rounds: int = ROUNDS) -> dict[str, float]:
    """The median of several rounds, in which the systems take turns so that they share any noise."""
    seconds: dict[str, list[float]] = {name: [] for name in systems}
    for _ in range(rounds):
        for name, system in systems.items():
            began = time.perf_counter()
            system()
            seconds[name].append(time.perf_counter() - began)
    return {name: round(count / statistics.median(times), 1) for name, times in seconds.items()}


def in_batches(function: Callable[[Any], Any], rows: Sequence[Any], size: int) -> list[Any]:
    return [result for start in range(0, len(rows), size) for result in function(rows[start : start + size])]


def searcher(generate: Callable[..., Any], **settings: Any) -> Callable[[Any], Any]:
    return lambda rows: generate(pad([row.ids for row in rows], 0), **settings).tolist()


def guarded(pipeline: Any) -> Callable[[Any], Any]:
    """From tokens to text that keeps the guards."""

    def write(rows: list[Article]) -> list[str]:
        jobs = [pipeline.writer.job(row, Controls()) for row in rows]
        pipeline.writer.write(jobs, {})
        return [job.headlines[0].text for job in jobs]

    return write


def against_stock(pipeline: Any, rows: list[Article]) -> Iterator[dict[str, Any]]:
    ours = guarded(pipeline)

    def stock(batch: list[Article]) -> list[str]:
        with mock.patch.object(pipeline.model, "search_options", lambda *_, **__: None):
            return ours(batch)

    for size in BATCH_SIZES:
        systems = {
            "ours": partial(in_batches, ours, rows, size),
            "stock": partial(in_batches, stock, rows, size),
        }
        texts = [run() for run in systems.values()]
        same = sum(a == b for a, b in zip(*texts, strict=True))
        yield {
            "batch": size,
            **rates(len(rows), systems, rounds=1),
            "same_headlines": f"{same}/{len(rows)}",
        }


def against_ctranslate2(
    model: Any, rows: list[Article], articles: list[str], args: Namespace, scratch: Path
) -> Iterator[dict[str, Any]]:
    tokenizer = bart_tokenizer(row.article for row in read_rows(args.train_data))
    sources = [tokenizer.tokenize(article)[:SOURCE_LENGTH] for article in articles[: len(rows)]]
    ours = searcher(model.generate, min_length=FIXED_LENGTH + 1, max_length=FIXED_LENGTH + 1)
    settings = {
        "beam_size": BEAMS,
        "min_decoding_length": FIXED_LENGTH,
        "max_decoding_length": FIXED_LENGTH,
    }
    for size in BATCH_SIZES:
        systems = {"ours": partial(in_batches, ours, rows, size)}
        workers = min(size, args.threads)  # as in ours, threads take different articles: its faster way
        for precision in ("float32", "int8"):
            translator = converted_bart(tokenizer, scratch, precision, workers)
            translate = partial(translator.translate_batch, max_batch_size=size // workers, **settings)
            systems[f"ctranslate2 {precision}"] = partial(in_batches, translate, sources, size)
        torch.set_num_threads(args.threads)  # which CTranslate2 has changed
        yield {"batch": size, "tokens": FIXED_LENGTH, **rates(len(rows), systems)}


def through_interfaces(
    pipeline: Any, rows: list[Article], articles: list[str], args: Namespace, scratch: Path
) -> Iterator[dict[str, Any]]:
    """Each round starts with no word remembered, as a new process does."""

    def fresh() -> Any:
        pipeline.writer.articles.words.forget()
        return pipeline

    command = [
        "generate",
        args.test_data,
        f"--model={args.model}",
        f"--output={scratch}/out.txt",
        "--overwrite",
    ]
    bare = searcher(pipeline.model.generate)
    for size in (BATCH_SIZE, 32):
        systems = {
            "bare": partial(in_batches, bare, rows, size),
            "guarded": partial(in_batches, guarded(pipeline), rows, size),
            "pipeline": lambda size=size: fresh()(articles, batch_size=size),
            "command": partial(main, [*command, f"--batch_size={size}"]),
        }
        with mock.patch.object(loading, "load_pipeline", lambda _: fresh()):  # start-up is timed below
            yield {"batch": size, **rates(len(articles), systems)}
    systems = {
        "bare": partial(in_batches, bare, rows[:300], 1),
        "guarded": partial(in_batches, guarded(pipeline), rows[:300], 1),
        "pipeline": lambda: list(map(fresh(), articles[:300])),
    }
    yield {"batch": 1, **rates(300, systems)}

    one = scratch / "one.json"
    one.write_text(json.dumps([{"article": articles[0]}]))
    for count, data in ((1, one), (len(articles), args.test_data)):
        runs = [run_command("generate", data, "--model", args.model, threads=args.threads) for _ in range(3)]
        yield {"whole_command_articles": count, "seconds": statistics.median(run["seconds"] for run in runs)}
