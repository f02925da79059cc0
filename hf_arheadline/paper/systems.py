"""Train one system, unless that is done, and record what the table needs of it."""

import hashlib
import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from ..inference.loading import load_pipeline
from ..provenance.records import RESULTS, read_json, write_json
from ..training.recipe import parse_recipe
from ..training.run import train

RECORD = "record.json"
TIMED_ARTICLES, TIMED_THREADS = 128, 2


def run_system(recipe: str, folder: Path, flags: Sequence[str], articles: list[str]) -> dict[str, Any]:
    """The record is kept in the model's folder, so that a later call finds the work done."""
    key = hashlib.sha256(json.dumps(articles).encode()).hexdigest()
    if (record := read_json(folder / RECORD)).get("key") == key:
        return record
    if not (folder / RESULTS).exists():
        train(parse_recipe([recipe, f"--output_dir={folder}", *flags]))
    record = {"key": key, "training": read_json(folder / RESULTS), **_measure(folder, articles)}
    write_json(folder / RECORD, record)
    return record


def _measure(folder: Path, articles: list[str]) -> dict[str, Any]:
    """Without the guards, which would hide the faults that the paper compares."""
    pipeline = load_pipeline(str(folder))
    settings = {"guards": False, "batch_size": 32 if pipeline.device.type == "cpu" else 256}
    return {
        "parameters": pipeline.model.num_parameters(),
        "headlines": [result["summary_text"] for result in pipeline(articles, **settings)],
        "unknown_pct": _unknown_share(pipeline, articles, settings),
    }


def _unknown_share(pipeline: Any, articles: list[str], settings: dict[str, Any]) -> float:
    """Of the tokens that it writes when it may write the unknown one."""
    unknown, suppressed = pipeline.tokenizer.unk_token_id, pipeline.model.generation_config.suppress_tokens
    others = [token for token in suppressed or () if token != unknown]
    results = pipeline(articles, suppress_tokens=others, return_tensors=True, **settings)
    tokens = torch.cat([result["summary_token_ids"] for result in results]).tolist()
    framing = set(pipeline.tokenizer.all_special_ids) - {unknown}
    return round(100 * tokens.count(unknown) / max(1, sum(token not in framing for token in tokens)), 1)


def articles_a_second(folder: Path, articles: list[str]) -> float:
    """On a CPU whatever trained it, since that is where most headlines are written."""
    pipeline, articles = load_pipeline(str(folder), "cpu"), articles[:TIMED_ARTICLES]
    threads = torch.get_num_threads()
    torch.set_num_threads(TIMED_THREADS)
    pipeline.warm_up()
    pipeline(articles[:2], guards=False)
    began = time.perf_counter()
    pipeline(articles, guards=False)
    seconds = time.perf_counter() - began
    torch.set_num_threads(threads)
    return round(len(articles) / seconds, 1)
