"""`arheadline collect`: gather articles and headlines from news sites."""

import argparse
from dataclasses import fields
from pathlib import Path

from ..corpus.collecting.crawling import CollectOptions, collect
from .options import between


def main(argv: list[str]) -> None:
    args = _parser().parse_args(argv)
    options = CollectOptions(**{field.name: getattr(args, field.name) for field in fields(CollectOptions)})
    print(collect(args.inputs, args.output, options))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arheadline collect",
        description="Gather articles and their headlines from news sites, as JSON Lines that train reads.",
    )
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        metavar="URL",
        help="a site, section, article, sitemap or feed; or a file of addresses, a saved page or a folder",
    )
    add("--output", required=True, type=Path, metavar="FILE", help="a .jsonl file; a later run adds to it")
    add(
        "--allow_site", action="append", default=[], metavar="HOST", help="also follow addresses on this site"
    )
    add("--encoding", metavar="NAME", help="the encoding of the pages (default: each page's own)")
    add("--max_articles", type=between(int, 1, 10**9), metavar="N", help="stop after N new articles")
    for name, kind, low, high, text in (
        ("max_pages", int, 1, 10**9, "stop after asking for N pages"),
        ("max_depth", int, 0, 10**6, "follow at most N links from a given page"),
        ("delay", float, 0, 600, "seconds between requests to a site, unless it asks for more"),
        ("timeout", float, 0.01, 3600, "seconds for a whole reply"),
        ("retries", int, 0, 10, "further tries after a fault that may pass"),
    ):
        default, text = getattr(CollectOptions, name), f"{text} (default: %(default)s)"
        add(f"--{name}", type=between(kind, low, high), default=default, metavar="N", help=text)
    return parser
