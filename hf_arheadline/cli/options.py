"""Flags that every command which reads articles shares."""

import argparse


def add_read_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading", "the usual column names and encodings need no flag")
    for role in ("article", "headline", "date", "source"):
        group.add_argument(f"--{role}_column", metavar="NAME", help=f"the column that holds the {role}")
    group.add_argument("--encoding", metavar="NAME", help="the encoding of text files, such as windows-1256")
