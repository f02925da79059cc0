"""`arheadline check`: test every row's headline against its article."""

import argparse
import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path

from ..corpus.disk import naming_full_disk
from ..corpus.reading import ReadOptions, Row, read_rows
from ..corpus.writing import Added, check_output, write_rows
from ..inference.checking import Checked, check_all
from ..writing.messages import LANGUAGES
from .options import add_device_option, add_read_options

logger = logging.getLogger(__name__)

ADVICE = "This is advice for an editor: a headline without problems may still be false."


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)
    check_output(args.output, [args.input], args.overwrite)
    rows, to_check = tee(read_rows([args.input], ReadOptions.of(args)))
    checks = check_all(
        ((row.article, row.headline) for row in to_check), args.model, args.language, args.device
    )
    counts: Counter[bool] = Counter()

    def results() -> Iterator[tuple[Row, Added]]:
        for row, checked in zip(rows, checks, strict=True):
            counts[bool(checked["problems"])] += 1
            yield row, _added(checked)

    if args.output:
        write_rows(results(), args.output)
    else:
        _print(results())
    logger.info("Headlines with problems: %d of %d. %s", counts[True], counts.total(), ADVICE)


def _added(checked: Checked) -> Added:
    messages, score = " ".join(problem["message"] for problem in checked["problems"]), checked["check_score"]
    cells = {"problems": messages, "check_score": score}
    return Added(keys=dict(checked), cells=cells, line=f"{score:.2f}\t{messages}", marked=bool(messages))


def _print(results: Iterable[tuple[Row, Added]]) -> None:
    with naming_full_disk("standard output"):
        for row, added in results:
            print(row.place, " ".join(row.headline.split()), added.line, sep="\t", flush=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arheadline check", description=f"Test every row's headline against its article. {ADVICE}"
    )
    add = parser.add_argument
    add("input", metavar="INPUT", help="a table of articles and headlines, a folder, or - for standard input")
    add("--model", help="the model whose judge gives check_score (default: the starter)")
    add("--output", type=Path, metavar="FILE", help=".jsonl, .csv, .xlsx or .txt (default: standard output)")
    add("--overwrite", action="store_true", help="replace the output if it exists")
    add("--language", choices=LANGUAGES, default="en", help="of the messages (default: en)")
    add_device_option(parser)
    add_read_options(parser)
    return parser
