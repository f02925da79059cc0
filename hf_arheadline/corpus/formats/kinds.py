"""Tell what a file holds, by its name and its first lines, and hand it to that format's reader.

Readers are imported only when they are needed, so that one article starts quickly.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict
from itertools import islice

from ..columns import ReadOptions, find_columns
from ..decoding import detect_encoding, joined, read_lines
from ..file_errors import FileError
from ..files import (
    JSON_SUFFIXES,
    MARKDOWN_SUFFIXES,
    PAGE_SUFFIXES,
    SQLITE_SUFFIXES,
    STANDARD_INPUT,
    SUFFIXES,
    WORKBOOK_SUFFIXES,
    XML_SUFFIXES,
    OpenFile,
)
from ..limits import MAX_ARTICLE_CHARACTERS
from .delimited import csv_table
from .documents import text_stories
from .json_records import json_records
from .records import HEADER_SEARCH_ROWS, Cells, Layout, Record, Table
from .unpublished import published

_PIECE = 1 << 16  # characters read at a time where lines do not matter
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_NOT_TEXT = (_ZIP, _OLD_OFFICE, b"%PDF", b"{\\rtf", b"\x1f\x8b", b"PAR1", b"SQLite format")
_PAGE_OPENING = re.compile(rb"(?is)(\xef\xbb\xbf)?(\s|<!--.*?-->|<\?xml.*?>)*+<(!doctype html|html)")
_JSON_OPENING = re.compile(r'\s*(```\w*\s*)?((\[\s*)*\{\s*"|\[\s*"[^"]*"\s*[,\]])')
_KINDS_OF_TEXT = {
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys(JSON_SUFFIXES, "json"),
    **dict.fromkeys(XML_SUFFIXES, "xml"),
    **dict.fromkeys(MARKDOWN_SUFFIXES, "markdown"),
}


def tables_in(file: OpenFile, options: ReadOptions, need_headline: bool) -> Iterator[Table]:
    if file.suffix not in SUFFIXES:
        message = f"{file.name}: unknown kind of file; the kinds read are {', '.join(SUFFIXES)}"
        raise FileError(message, "unknown_kind")
    opening = file.stream.read(2000)
    if file.suffix in WORKBOOK_SUFFIXES and (
        file.suffix != ".xls" or opening.startswith((_ZIP, _OLD_OFFICE))
    ):
        from .workbooks import workbook_tables

        kind = "xls" if opening.startswith(_OLD_OFFICE) else "ods" if file.suffix == ".ods" else "xlsx"
        yield from workbook_tables(file, kind, options, need_headline)
    elif file.suffix == ".parquet":
        from .parquet import parquet_records

        yield Table(Layout("parquet"), parquet_records(file))
    elif file.suffix in SQLITE_SUFFIXES:
        from .sqlite import sqlite_records

        yield Table(Layout("sqlite"), published(sqlite_records(file, options), file.name, None))
    elif file.suffix == ".docx":
        from .word import word_stories

        yield _documents(file, word_stories(file, need_headline))
    elif file.suffix in PAGE_SUFFIXES or (file.suffix == ".txt" and _PAGE_OPENING.match(opening)):
        yield _documents(file, [_page_story(file, options)])
    elif opening.startswith(_NOT_TEXT):
        message = f"{file.name}: not text; give the file its own ending, or save it as .docx, .xlsx or .txt"
        raise FileError(message, "unknown_kind")
    else:
        yield _text_table(file, options, need_headline)


def _text_table(file: OpenFile, options: ReadOptions, need_headline: bool) -> Table:
    encoding = options.encoding or detect_encoding(file)
    kind = _KINDS_OF_TEXT.get(file.suffix) or _kind_of_text(file, encoding, options)
    if file.suffix == ".xls" and kind != "csv":  # some sites export tabs or HTML under this name
        raise FileError(f"{file.name}: not a workbook; open it in a spreadsheet and save it as .xlsx")
    if kind == "csv":
        return csv_table(file, encoding, options)
    if kind == "json":
        records = json_records(file, encoding, options)
    elif kind == "xml":
        from .xml_records import xml_records

        records = xml_records(file, encoding, options)
    else:
        return _documents(file, _stories_in_text(file, kind, encoding, need_headline))
    return Table(Layout(kind, encoding=encoding), published(records, file.name, options.table))


def _stories_in_text(file: OpenFile, kind: str, encoding: str, need_headline: bool) -> list[Cells]:
    text = joined(read_lines(file, encoding, _PIECE), MAX_ARTICLE_CHARACTERS, file.name, "an article")
    if kind == "text":
        return text_stories(text, file.name, need_headline)
    from .markdown import markdown_stories

    return markdown_stories(text, file.name, need_headline)


def _kind_of_text(file: OpenFile, encoding: str, options: ReadOptions) -> str:
    """Text without a telling name is a story, unless it opens as JSON, with tags or with a table's header."""
    with closing(read_lines(file, encoding, _PIECE)) as pieces:
        lines = [line for line in islice(pieces, HEADER_SEARCH_ROWS) if line.strip()]
    if _JSON_OPENING.match(top := "".join(lines).lstrip()):
        return "json"
    if top.startswith("<"):
        from lxml.html.defs import tags

        # A story that was copied from a page has only HTML's tags, and no title or body of its own.
        own_tags = {tag.lower() for tag in re.findall(r"<([A-Za-z]\w*)[\s>]", top)} - (tags - {"title"})
        return "xml" if own_tags else "text"
    return "csv" if len(lines) > 1 and _has_header(lines, options) else "text"


def _has_header(lines: list[str], options: ReadOptions) -> bool:
    first, second = (line.strip() for line in lines[:2])
    for line in lines:
        cells = re.split("[\t,;|]", line)
        if len(cells) > 1 and max(map(len, cells)) < 40 and "article" in find_columns(cells, options):
            return True
    if "\t" in first and "\t" in second and max(map(len, first.split("\t"))) < 40:
        return True
    # Names with spaces between them. «الخبر» alone is also a city.
    columns = find_columns(first.split(), options)
    return "article" in columns and (
        len(columns) == len(first.split()) > 1 or bool(re.fullmatch(r'[\w ."]{1,200}', first, re.ASCII))
    )


def _page_story(file: OpenFile, options: ReadOptions) -> Cells:
    from ..pages.article import UnreadablePage, find_article, read_page

    try:
        return asdict(find_article(read_page(file, options.encoding)))
    except UnreadablePage as error:
        raise FileError(f"{file.name}: {error}", "no_article") from error


def _documents(file: OpenFile, stories: Iterable[Cells]) -> Table:
    origin = {} if file.name == STANDARD_INPUT else {"file": file.name}
    return Table(
        Layout("document"), [Record(file.name, origin | story, index) for index, story in enumerate(stories)]
    )
