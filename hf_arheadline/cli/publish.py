"""`arheadline publish`: upload a model to the Hub, or write what would be uploaded."""

import argparse
from itertools import islice
from pathlib import Path

from ..corpus.disk import temporary_folder
from ..corpus.known.catalog import CORPORA
from ..corpus.reading import ReadOptions, Row
from ..errors import InputError
from ..evaluation.rows import read_split
from ..publishing.card import CardOptions
from .options import add_read_options

EXAMPLES = 3


def main(argv: list[str]) -> None:
    args = _parser().parse_intermixed_args(argv)
    if args.repo_id is None and args.export is None:
        raise InputError("name a repository to upload to, or a folder with --export")
    test_rows, examples = _rows(args.test_data, args), _rows(args.examples, args, EXAMPLES)
    options = CardOptions(
        args.repo_id, args.license, tuple(args.trained_on), args.test_data, test_rows, examples
    )

    # These bring in torch, which takes seconds: the faults above show without that wait.
    from ..publishing.export import export, exporting_to
    from ..publishing.hub import Repository, check_repo_id, local_folder

    if args.repo_id is not None:
        check_repo_id(args.repo_id)
    repository = None if args.export else Repository(args.repo_id, args.public, branch=args.revision)
    source = local_folder(args.model)
    if repository is None:
        with exporting_to(args.export, source, args.overwrite) as folder:
            export(source, folder, options)
        print(f"Exported {args.export}")
        return
    with temporary_folder("the model") as folder:
        export(source, folder, options)  # first, so that a refusal leaves no empty repository
        repository.publish(folder)
    print(f"Published {repository.url}")


def _rows(data: str | None, args: argparse.Namespace, most: int | None = None) -> tuple[Row, ...]:
    """With `most`, only so many articles, which need no headlines."""
    if data is None:
        return ()
    rows = tuple(islice(read_split(data, None, ReadOptions.of(args), need_headline=not most), most))
    if not any((row.article if most else row.headline).strip() for row in rows):
        raise InputError(f"{data} has no {'articles' if most else 'headlines to score against'}")
    return rows


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arheadline publish",
        description="Upload a model with its code and a card, so that it runs with transformers alone.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "model", metavar="MODEL", help="a folder, a checkpoint, an adapter, a Hub id, starter or starter-tiny"
    )
    add("repo_id", nargs="?", metavar="REPO_ID", help="such as my-name/my-model")
    add("--public", action="store_true", help="make a new repository public (default: private)")
    add("--revision", metavar="BRANCH", help="made if it is new (default: main)")
    add("--export", type=Path, metavar="DIR", help="write what would be uploaded, and upload nothing")
    add("--overwrite", action="store_true", help="replace an earlier export")

    add = parser.add_argument_group("the card").add_argument
    add("--license", type=str.lower, metavar="NAME", help="default: the data's where it binds, else none")
    add(
        "--trained_on",
        action="append",
        default=[],
        choices=CORPORA,
        help="credit a corpus that was not recognised; may be repeated",
    )
    add(
        "--test_data", metavar="DATA", help="score the model on these rows, or a prepared folder's test split"
    )
    add("--examples", metavar="DATA", help=f"show the first {EXAMPLES} articles with the model's headlines")
    add_read_options(parser)
    return parser
