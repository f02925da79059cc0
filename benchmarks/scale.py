"""Time and peak memory of `prepare` and `generate` as their input grows."""

import json
import random
from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from hf_arheadline import STARTER_TINY
from hf_arheadline.corpus.files import MANIFEST
from hf_arheadline.corpus.reading import read_rows

from .commands import run_command

PREPARE_ROWS = (60_000, 600_000)
GENERATE_ROWS = (1_000, 10_000, 100_000)


def measure(args: Namespace, scratch: Path) -> Iterator[dict[str, Any]]:
    """The largest size needs about 7 GB under `TMPDIR`."""
    corpus, prepared = scratch / "copies.jsonl", scratch / "prepared-copies"
    for rows in PREPARE_ROWS:
        write_varied_copies(args.train_data, rows, corpus)
        figures = run_command("prepare", corpus, "--output", prepared, "--overwrite", threads=args.threads)
        kept = sum(json.loads((prepared / MANIFEST).read_bytes())["splits"].values())
        yield {"command": "prepare", "rows": rows, "kept": kept, **figures}
    for rows in GENERATE_ROWS:
        write_varied_copies(args.train_data, rows, corpus)
        output = ("--output", scratch / f"headlines-{rows}.txt", "--batch_size", 32)
        figures = run_command("generate", corpus, "--model", STARTER_TINY, *output, threads=args.threads)
        yield {"command": "generate", "rows": rows, **figures}


def write_varied_copies(data: Sequence[str], rows: int, path: Path) -> None:
    """The data over and over with its words shuffled, so that every size is the same kind of text."""
    generator = random.Random(0)

    def shuffled(text: str) -> str:
        words = text.split(" ")
        generator.shuffle(words)
        return " ".join(words)

    originals = (row for row in read_rows(data) if row.article.strip())
    with path.open("w", encoding="utf-8") as file:
        for row in islice(cycle(originals), rows):
            texts = {"article": shuffled(row.article), "headline": shuffled(row.headline)}
            print(json.dumps(texts | {"source": row.source, "date": row.date}, ensure_ascii=False), file=file)
