"""`arheadline generate`: write a headline for every article."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from ..corpus.reading import ReadOptions, read_rows
from ..corpus.writing import check_output, write_headlines
from ..errors import InputError
from .options import add_read_options


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)
    if args.input is None and sys.stdin.isatty():
        raise InputError("name a file of articles, or send one to standard input")
    inputs = [args.input or "-"]
    check_output(args.output, inputs, args.overwrite)
    rows = read_rows(inputs, ReadOptions.of(args), need_headline=False)

    # These bring in torch, which takes seconds: the faults above show without that wait.
    from ..inference.batches import headlines_for
    from ..inference.loading import load_pipeline

    names = ("batch_size", "num_beams", "length_penalty")
    settings = {name: value for name in names if (value := getattr(args, name)) is not None}
    write_headlines(headlines_for(load_pipeline(args.model), rows, **settings), args.output)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arheadline generate", description="Write a headline for every article."
    )
    add = parser.add_argument
    add(
        "input",
        nargs="?",
        metavar="INPUT",
        help="a table, a .txt article or a folder (default: standard input)",
    )
    add("--model", required=True, help="a model's folder or Hub id")
    add("--output", type=Path, metavar="FILE", help=".txt, .jsonl or .csv (default: standard output)")
    add("--overwrite", action="store_true", help="replace the output if it exists")
    add(
        "--batch_size",
        type=_between(int, 1, 4096),
        metavar="N",
        help="articles searched together (default: 256)",
    )
    add("--num_beams", type=_between(int, 1, 64), metavar="N", help="default: the model's own")
    add("--length_penalty", type=_between(float, -10, 10), metavar="X", help="higher gives longer headlines")
    add_read_options(parser)
    return parser


def _between(kind: type, low: int, high: int) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}")
        return kind(text)

    return number
