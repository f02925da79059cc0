"""`arheadline generate`: write a headline for every article."""

import argparse
import sys
from dataclasses import fields
from itertools import chain, islice
from pathlib import Path

from .. import STARTER
from ..corpus.reading import ReadOptions, read_rows
from ..corpus.writing import check_output, write_headlines
from ..errors import InputError
from ..writing.controls import MOST_SUGGESTIONS, STYLES, Controls
from .options import add_device_option, add_read_options, between


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)
    if args.input is None and sys.stdin.isatty():
        raise InputError("name a file of articles, or send one to standard input")
    inputs = [args.input or "-"]
    controls = {field.name: getattr(args, field.name) for field in fields(Controls)}
    try:
        Controls(**controls)
    except ValueError as error:
        raise InputError(str(error)) from error
    if args.num_beams and (args.num_suggestions or 1) > args.num_beams:
        raise InputError(
            f"{args.num_suggestions} suggestions need at least as many beams; leave out --num_beams"
        )
    check_output(args.output, inputs, args.overwrite)
    rows = read_rows(inputs, ReadOptions.of(args), need_headline=False)
    rows = chain(list(islice(rows, 1)), rows)  # a file that cannot be read shows before the model loads

    # Some models bring in torch, which takes seconds: the faults above show without that wait.
    from ..inference.batches import naming_weak_rows, results_for
    from ..inference.converted import load_headliner

    names = (
        "batch_size",
        "num_beams",
        "length_penalty",
        "num_suggestions",
        "headline_set",
        "judge",
        *controls,
    )
    settings = {name: value for name in names if (value := getattr(args, name)) is not None}
    results = results_for(load_headliner(args.model, args.device), rows, **settings)
    write_headlines(naming_weak_rows(results), args.output)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arheadline generate", description="Write a headline for every article."
    )
    add = parser.add_argument
    add(
        "input",
        nargs="?",
        metavar="INPUT",
        help="a table, an article, an archive or a folder (default: standard input)",
    )
    add("--model", default=STARTER, help="a folder, an adapter or a Hub id (default: the starter model)")
    add(
        "--output",
        type=Path,
        metavar="FILE",
        help="the input's own kind, or .txt, .jsonl, .json, .csv, .tsv or .xlsx (default: standard output)",
    )
    add("--overwrite", action="store_true", help="replace the output if it exists")
    add_device_option(parser)
    add(
        "--batch_size",
        type=between(int, 1, 4096),
        metavar="N",
        help="articles searched together (default: 256)",
    )
    add("--num_beams", type=between(int, 1, 64), metavar="N", help="default: the model's own")
    add("--length_penalty", type=between(float, -10, 10), metavar="X", help="higher gives longer headlines")

    add = parser.add_argument_group("choice").add_argument
    add(
        "--num_suggestions",
        type=between(int, 1, MOST_SUGGESTIONS),
        metavar="N",
        help="different headlines, each with its score and its words that are not in the article",
    )
    add(
        "--headline_set",
        action="store_true",
        default=None,
        help="also a short headline for a phone's alert, and one of at most 60 characters for search",
    )
    add(
        "--judge",
        action=argparse.BooleanOptionalAction,
        help="let the learnt judge choose among the beams (default: where the model has one)",
    )
    add("--max_words", type=int, metavar="N", help="a whole headline of at most so many words")
    add("--max_characters", type=int, metavar="N", help="a whole headline of at most so many characters")
    add("--style", choices=STYLES, help="a quotation is «speaker: words»")
    add("--opening", metavar="TEXT", help="the words to start with")
    add("--required_word", metavar="WORD", help="a word or name that must appear")
    add_read_options(parser)
    return parser
