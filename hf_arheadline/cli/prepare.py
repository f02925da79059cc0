"""`arheadline prepare`: clean, de-duplicate and split a corpus."""

import argparse
from pathlib import Path

from ..corpus.preparing import SplitOptions, prepare
from ..corpus.reading import ReadOptions
from .options import add_read_options


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="arheadline prepare",
        description="Clean, de-duplicate and split articles and their headlines, and describe the corpus.",
    )
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a table, archive, folder or Hub data set; or saudinewsnet, ant or xlsum",
    )
    parser.add_argument("--output", required=True, type=Path, metavar="DIR", help="the folder to write")
    parser.add_argument("--overwrite", action="store_true", help="replace a folder that was prepared before")
    parser.add_argument(
        "--keep_unlabeled", action="store_true", help="keep articles that have no headline, for denoising"
    )
    splits = parser.add_argument_group("splits", "by date where there is one, and seeded otherwise")
    size_help = "a share or a number of rows (default: 5%%, at most 1,000 rows)"
    validation = splits.add_mutually_exclusive_group()
    validation.add_argument("--validation_size", type=float, metavar="SIZE", help=size_help)
    validation.add_argument(
        "--validation_data", nargs="+", default=[], metavar="INPUT", help="your own validation rows"
    )
    splits.add_argument("--test_size", type=float, metavar="SIZE", help=size_help)
    splits.add_argument("--seed", type=int, default=SplitOptions.seed, help="default: %(default)s")
    add_read_options(parser)
    args = parser.parse_args(argv)

    options = SplitOptions(args.validation_size, args.test_size, args.seed)
    report = prepare(
        args.inputs,
        args.output,
        ReadOptions.of(args),
        options,
        args.validation_data,
        args.overwrite,
        keep_unlabeled=args.keep_unlabeled,
    )
    print(report)
