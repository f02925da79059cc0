"""Flags that several commands share."""

import argparse
from collections.abc import Callable


def add_read_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading", "the usual column names and encodings need no flag")
    for role in ("article", "headline", "date", "source"):
        help = f"the column or dotted path that holds the {role}"
        group.add_argument(f"--{role}_column", metavar="NAME", help=help)
    group.add_argument(
        "--table", metavar="NAME", help="a database's table, a workbook's sheet or a type of WordPress post"
    )
    group.add_argument("--encoding", metavar="NAME", help="the encoding of text files, such as windows-1256")


def add_device_option(parser: argparse.ArgumentParser) -> None:
    """`args.device` is for `load_pipeline`, and None unless the user chose."""
    parser.add_argument("--device", choices=("cpu", "cuda", "mps"), help="default: a GPU if there is one")


def between(kind: type, low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            raise argparse.ArgumentTypeError(f"must be from {low} to {high}")
        return kind(text)

    return number
