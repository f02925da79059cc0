"""`arheadline evaluate`: score models and predictions against real headlines."""

import argparse
import json
import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from ..bundled import model_path
from ..corpus.disk import atomic_file
from ..corpus.reading import ReadOptions, Row
from ..errors import InputError
from ..evaluation.comparison import BASELINE, compare, measure_systems
from ..evaluation.predictions import read_predictions
from ..evaluation.report import EXAMPLES_PLOTTED, example_rows, render_report
from ..evaluation.rows import read_split
from ..evaluation.terminal import format_comparison
from ..evaluation.words import split_words
from ..inference.batches import headlines_for
from ..inference.checkpoints import is_decoder_only
from ..provenance.bases import base_of
from .options import add_device_option, add_read_options

PROMPT = "اكتب عنوانا صحفيا واحدا بالعربية للخبر التالي، ولا تكتب شيئا غير العنوان.\n\n{article}"
logger = logging.getLogger(__name__)


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)
    if args.seed < 0:
        raise InputError("--seed cannot be negative")
    if "{article}" not in args.prompt:
        raise InputError("--prompt must hold {article}, where the article goes")
    if args.html:
        _check_report_path(args.html, args.overwrite)
    rows = _read_data(args)
    # Files come first, so that a fault in one shows before any model has run.
    headlines = [read_predictions(Path(file), rows) for file in args.predictions]
    models, bases = _with_bases(args.model or ([] if args.predictions else ["starter"]))
    headlines += [_run_model(model, rows, args) for model in models]
    names = _distinct_names([*args.predictions, *models])

    systems = measure_systems(rows, dict(zip(names, headlines, strict=True)))
    comparison = compare(rows, systems, args.seed, bases)
    if args.json:
        print(json.dumps(asdict(comparison), ensure_ascii=False, indent=2))
    else:
        print(format_comparison(comparison))
    if args.html:
        plotted, maps = example_rows(len(rows), args.seed)[:EXAMPLES_PLOTTED], {}
        for name, model in zip(names[len(args.predictions) :], models, strict=True):
            if not is_decoder_only(model):
                from ..inference.attention import attention_maps  # brings in torch

                pairs = [(rows[row].article, systems[name].headlines[row]) for row in plotted]
                maps[name] = dict(zip(plotted, attention_maps(model, pairs), strict=True))
        page = render_report(comparison, rows, systems, args.data, maps)
        with atomic_file(args.html) as file:
            file.write_text(page, encoding="utf-8", errors="backslashreplace")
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
        help="starter (the default), starter-tiny, a folder, an adapter or a Hub id; may be repeated",
    )
    add(
        "--predictions",
        action="append",
        default=[],
        metavar="FILE",
        help="a .txt with a line for each row, or a table from generate; may be repeated",
    )
    add("--prompt", default=PROMPT, metavar="TEXT", help="for decoder-only models; it holds {article}")
    add("--split", choices=("train", "validation", "test"), help="of a prepared folder (default: test)")
    add("--json", action="store_true", help="print JSON instead of tables")
    add("--html", type=Path, metavar="FILE", help="also write a report with examples side by side")
    add("--overwrite", action="store_true", help="replace the report if it exists")
    add("--seed", type=int, default=0, help="for intervals, paired tests and examples (default: 0)")
    add_device_option(parser)
    add_read_options(parser)
    return parser


def _check_report_path(path: Path, overwrite: bool) -> None:
    # No input has these endings, so the report can never replace one.
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"{path}: --html takes a file whose name ends in .html")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists; pass --overwrite to replace it")


def _read_data(args: argparse.Namespace) -> list[Row]:
    rows = list(read_split(args.data, args.split, ReadOptions.of(args)))
    empty = sum(not split_words(row.headline) for row in rows)
    if empty == len(rows):
        raise InputError(f"{args.data} has no headlines to score against")
    if empty:
        logger.warning("%d of %d rows have no headline; they stay in, and match nothing", empty, len(rows))
    return rows


def _with_bases(asked: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The models to run, each fine-tuned one after its base, and the base of each."""
    as_typed = {Path(model_path(model)).resolve(): model for model in asked}
    models, bases = list(asked), {}
    for model in asked:
        if base := base_of(model):
            bases[model] = base = as_typed.setdefault(Path(model_path(base)).resolve(), base)
            if base not in models[: models.index(model)]:
                models = [other for other in models if other != base]
                models.insert(models.index(model), base)
    return models, bases


def _run_model(model: str, rows: Sequence[Row], args: argparse.Namespace) -> list[str]:
    """The imports may bring in torch, which scoring a file does not need."""
    logger.info("Writing %d headlines with %s", len(rows), model)
    if is_decoder_only(model):
        from ..inference.prompting import prompted_headlines

        return prompted_headlines(model, [row.article for row in rows], args.prompt, args.device)
    from ..inference.converted import load_headliner

    return [headline for _, headline in headlines_for(load_headliner(model, args.device), rows)]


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
