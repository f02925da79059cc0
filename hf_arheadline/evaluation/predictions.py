"""Read a file of generated headlines, and make sure that it belongs to the rows being scored."""

import logging
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from ..corpus.columns import find_columns
from ..corpus.decoding import detect_encoding, read_lines
from ..corpus.files import OpenFile
from ..corpus.reading import ReadOptions, Row, read_rows
from ..corpus.writing import HEADLINE_COLUMN, OUTPUT_SUFFIXES, SAME_KIND_SUFFIXES
from ..errors import InputError
from .words import split_words

logger = logging.getLogger(__name__)

# The reader's messages may end by naming a flag, but those flags describe the data, not this file.
FLAG_ADVICE = re.compile(r"; [^;]*--(encoding|article_column)$")


def read_predictions(path: Path, rows: Sequence[Row]) -> list[str]:
    """One headline for each of `rows`, from a file such as `generate` writes."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    suffix = path.suffix.lower()
    if suffix not in (suffixes := (*OUTPUT_SUFFIXES, *SAME_KIND_SUFFIXES)):
        raise InputError(f"{path}: predictions must be in one of these: {', '.join(suffixes)}")
    try:
        headlines = _read_text(path) if suffix == ".txt" else _read_table(path, rows)
    except InputError as error:
        raise InputError(FLAG_ADVICE.sub("", str(error))) from error
    if len(headlines) != len(rows):
        raise InputError(
            f"{path} has {len(headlines):,} headline(s), but the data has {len(rows):,} row(s); "
            "give one for every row, in order (an empty line counts as a headline)"
        )
    return headlines


def _read_text(path: Path) -> list[str]:
    with path.open("rb") as stream:
        file = OpenFile(str(path), ".txt", stream)
        lines = read_lines(file, detect_encoding(file), sys.maxsize)
        # Of suggestions, which tabs separate, the first.
        return [line.removesuffix("\n").lstrip("\t").partition("\t")[0] for line in lines]


def _read_table(path: Path, rows: Sequence[Row]) -> list[str]:
    # The article is the one column that the reader insists on, so the headline is read in its place.
    table = list(read_rows([str(path)], ReadOptions(article_column=HEADLINE_COLUMN), need_headline=False))
    if len(table) == len(rows) and (strays := sum(map(_is_for_another_article, table, rows))):
        logger.warning("%s: %d row(s) hold another article than the data does; check the order", path, strays)
    column = HEADLINE_COLUMN  # beside an earlier one, `generate` adds to the name
    while table and f"{column}_new" in table[0].fields:
        column += "_new"
    if column == HEADLINE_COLUMN:
        return [entry.article for entry in table]
    logger.info("%s: scoring the column %s", path, column)
    return [str(entry.fields.get(column) or "") for entry in table]


def _is_for_another_article(entry: Row, row: Row) -> bool:
    column = find_columns(entry.fields, ReadOptions()).get("article")
    article = entry.fields[column] if column else None
    return isinstance(article, str) and split_words(article)[:20] != split_words(row.article)[:20]
