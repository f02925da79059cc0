"""`arheadline paper`: train the paper's systems on the same data and budget, and write the table."""

import argparse
import json
import logging
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from itertools import islice, repeat
from pathlib import Path

from ..corpus.folder import is_prepared, prepared_input
from ..corpus.preparing import SplitOptions, prepare
from ..corpus.reading import ReadOptions, read_rows
from ..errors import InputError
from ..paper.systems import articles_a_second, run_system
from ..paper.table import figures, markdown
from ..provenance.records import read_json, write_json
from ..training.recipe import parse_recipe
from .options import add_read_options, between

SYSTEMS = ("seq2seq", "attention", "copynet", "bpe", "transformer-small", "pointer")
SAMPLES = 3
logger = logging.getLogger(__name__)


def main(argv: list[str]) -> None:
    args, flags = _parser().parse_known_args(argv)
    folder, names = args.output_dir, [Path(system).stem for system in args.systems]
    if len({*names, "data"}) <= len(names):
        raise InputError("the systems need different names, and none can be called data")
    data = prepared_input(args.train_data, args.validation_data) or folder / "data"
    for system in args.systems:  # a wrong key shows now, and not after hours
        parse_recipe([system, f"--train_data={data}", f"--output_dir={folder}", *flags])
    rows = list(read_rows(args.test_data, ReadOptions.of(args)))
    samples = list(islice(read_rows([args.sample_data]) if args.sample_data else rows, SAMPLES))

    _claim(folder, {"train_data": args.train_data, "validation_data": args.validation_data, "flags": flags})
    if not is_prepared(data):
        splits = SplitOptions(test_size=0)
        logger.info(prepare(args.train_data, data, ReadOptions.of(args), splits, args.validation_data))
    articles, flags = [row.article for row in (*rows, *samples)], [f"--train_data={data}", *flags]
    work = (args.systems, [folder / name for name in names], repeat(flags), repeat(articles))
    with ProcessPoolExecutor(args.jobs, multiprocessing.get_context("spawn")) as pool:
        records = dict(zip(names, (pool.map if args.jobs > 1 else map)(run_system, *work), strict=True))
    for name, record in records.items():  # only now, when no training competes for the cores
        record["articles_a_second"] = articles_a_second(folder / name, articles)

    results = figures(rows, records)
    table = markdown(results, samples, records)
    (folder / "results.json").write_text(json.dumps(results, indent=2) + "\n")
    (folder / "table.md").write_text(table, "utf-8", "backslashreplace")
    print(table, end="")


def _claim(folder: Path, command: dict[str, list[str]]) -> None:
    """Systems that were trained by different calls must have had the same data and budget."""
    saved = folder / "command.json"
    if saved.exists():
        for name, before in read_json(saved).items():
            if before != command.get(name):
                raise InputError(f"cannot resume {folder}: {name} was {' '.join(before) or 'not given'}")
    elif folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} holds other files. Name another --output_dir")
    else:
        write_json(saved, command)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arheadline paper",
        description="Train the paper's systems and write its table. The same command resumes.",
        epilog="Any other flag is a key of `train` for every system, such as the budget: --max_minutes 40.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--train_data", nargs="+", required=True, metavar="PATH", help="as for train")
    add("--validation_data", nargs="+", default=[], metavar="PATH", help="as for train")
    add("--test_data", nargs="+", required=True, metavar="PATH", help="the rows to score")
    add("--sample_data", metavar="PATH", help="its first rows are shown (default: the test rows)")
    add("--output_dir", type=Path, required=True, metavar="DIR")
    add("--systems", nargs="+", default=SYSTEMS, metavar="RECIPE", help=f"default: {' '.join(SYSTEMS)}")
    add("--jobs", type=between(int, 1, 64), default=1, metavar="N", help="systems that train at once")
    add_read_options(parser)
    return parser
