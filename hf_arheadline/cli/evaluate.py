"""`arheadline evaluate`: score models and predictions against real headlines."""

import argparse
import json
import logging
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from .. import STARTER
from ..corpus.preparing import is_prepared, load_prepared
from ..corpus.reading import ReadOptions, Row, read_rows
from ..errors import InputError
from ..evaluation.comparison import BASELINE, compare, measure_systems
from ..evaluation.predictions import read_predictions
from ..evaluation.report import render_report
from ..evaluation.terminal import format_comparison
from ..evaluation.words import split_words
from .options import add_read_options

logger = logging.getLogger(__name__)


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)
    if args.seed < 0:
        raise InputError("--seed cannot be negative")
    if args.html:
        _check_report_path(args.html, args.overwrite)
    rows = _read_data(args)
    # Files come first, so that a fault in one shows before any model has run.
    headlines = [read_predictions(Path(file), rows) for file in args.predictions]
    headlines += [_run_model(model, rows) for model in args.model]
    names = _distinct_names([*args.predictions, *args.model])
    if not names:
        names, headlines = ["starter"], [_run_model(STARTER, rows)]

    systems = measure_systems(rows, dict(zip(names, headlines, strict=True)))
    comparison = compare(rows, systems, args.seed)
    if args.json:
        print(json.dumps(asdict(comparison), ensure_ascii=False, indent=2))
    else:
        print(format_comparison(comparison))
    if args.html:
        page = render_report(comparison, rows, systems, title=args.data)
        args.html.parent.mkdir(parents=True, exist_ok=True)
        args.html.write_text(page, encoding="utf-8", errors="backslashreplace")
        logger.info("Wrote %s", args.html)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arheadline evaluate",
        description=f"Score systems against real headlines, beside a baseline: each article's {BASELINE}.",
    )
    add = parser.add_argument
    add("data", metavar="DATA", help="articles with their headlines, or a prepared folder")
    add(
        "--model",
        action="append",
        default=[],
        help="a folder, an adapter or a Hub id; may be repeated (default: the starter)",
    )
    add(
        "--predictions",
        action="append",
        default=[],
        metavar="FILE",
        help="a .txt with a line for each row, or a table from generate; may be repeated",
    )
    add("--split", choices=("train", "validation", "test"), help="of a prepared folder (default: test)")
    add("--json", action="store_true", help="print JSON instead of tables")
    add("--html", type=Path, metavar="FILE", help="also write a report with examples side by side")
    add("--overwrite", action="store_true", help="replace the report if it exists")
    add("--seed", type=int, default=0, help="for intervals, paired tests and examples (default: 0)")
    add_read_options(parser)
    return parser


def _check_report_path(path: Path, overwrite: bool) -> None:
    # No input has these endings, so the report can never replace one.
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"{path}: --html takes a file whose name ends in .html")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists; pass --overwrite to replace it")


def _read_data(args: argparse.Namespace) -> list[Row]:
    if is_prepared(args.data):
        rows = _read_split(args.data, args.split or "test")
    elif args.split:
        raise InputError(f"--split needs a folder that `arheadline prepare` wrote; {args.data} is not one")
    else:
        rows = list(read_rows([args.data], ReadOptions.of(args)))
    empty = sum(not split_words(row.headline) for row in rows)
    if empty == len(rows):
        raise InputError(f"{args.data} has no headlines to score against")
    if empty:
        logger.warning("%d of %d rows have no headline; they stay in, and match nothing", empty, len(rows))
    return rows


def _read_split(folder: str, split: str) -> list[Row]:
    import datasets  # slow to import, and only a prepared folder needs it

    datasets.disable_progress_bars()
    with tempfile.TemporaryDirectory() as cache:  # so that no copy of the corpus stays behind
        splits = load_prepared(folder, cache).splits
        if split not in splits:
            raise InputError(f"{folder} has no {split} split; choose {' or '.join(splits)} with --split")
        return [Row(**row, fields=row) for row in splits[split]]


def _run_model(model: str, rows: Sequence[Row]) -> list[str]:
    # These bring in torch, which scoring a file does not need.
    from ..inference.batches import headlines_for
    from ..inference.loading import load_pipeline

    logger.info("Writing %d headlines with %s", len(rows), model)
    return [headline for _, headline in headlines_for(load_pipeline(model), rows)]


def _distinct_names(paths: Sequence[str]) -> list[str]:
    """A system goes by its path as typed, with a number if that name is taken."""
    names: list[str] = []
    for path in paths:
        name, copy = path, 1
        while name == BASELINE or name in names:
            copy += 1
            name = f"{path} ({copy})"
        names.append(name)
    return names
