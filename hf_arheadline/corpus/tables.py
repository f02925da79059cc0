"""Records from CSV, TSV, xlsx and Parquet. Each comes with its place in the file, for messages."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice, takewhile
from typing import Any

from ..errors import InputError
from .columns import ReadOptions, find_columns, require_columns
from .decoding import read_lines
from .files import OpenFile, check_expansion, expands_too_far
from .limits import MAX_COLUMNS, MAX_RECORD_CHARACTERS, max_unpacked_bytes

Record = tuple[str, dict[str, Any]]
HEADER_SEARCH_ROWS = 20


def csv_records(file: OpenFile, encoding: str, options: ReadOptions, need_headline: bool) -> Iterator[Record]:
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    with closing(read_lines(file, encoding, MAX_RECORD_CHARACTERS)) as lines:
        top = list(islice(lines, HEADER_SEARCH_ROWS))

        def header(delimiter: str) -> list[str]:
            rows = [next(csv.reader([line[:10_000]], delimiter=delimiter), []) for line in top]
            return rows[_header_index(rows, options)] if rows else []

        headers = {mark: header(mark) for mark in (",;\t|" if file.suffix == ".csv" else "\t,;|")}
        delimiter = max(
            headers, key=lambda mark: (len(find_columns(headers[mark], options)), len(headers[mark]))
        )
        spaced = any(name.startswith(" ") for name in headers[delimiter][1:])  # as in `article, headline`
        rows = _csv_rows(chain(top, lines), delimiter, spaced, file.name)
        yield from _under_header(rows, file.name, options, need_headline)


def xlsx_records(file: OpenFile, options: ReadOptions, need_headline: bool) -> Iterator[Record]:
    """Read every visible sheet that has an article column."""
    import openpyxl

    try:
        limit = max_unpacked_bytes(file.stream.seek(0, io.SEEK_END))
        check_expansion(zipfile.ZipFile(file.stream), limit, file.name)
        book = openpyxl.load_workbook(file.stream, read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in [sheet for sheet in sheets if _has_articles(sheet, options)] or sheets[:1]:
            name = f"{file.name}, sheet {sheet.title}"
            rows = ((f"{name}, row {number}", cells) for number, cells in enumerate(_sheet_rows(sheet), 1))
            yield from _under_header(rows, name, options, need_headline)
    except InputError:
        raise
    except (zipfile.BadZipFile, KeyError, SyntaxError, ValueError) as error:
        raise InputError(f"{file.name}: not a readable xlsx workbook ({error})") from error


def parquet_records(file: OpenFile) -> Iterator[Record]:
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(file.stream, buffer_size=1 << 20, pre_buffer=False)
        unpacked = sum(
            table.metadata.row_group(group).total_byte_size for group in range(table.num_row_groups)
        )
        if unpacked > max_unpacked_bytes(file.stream.seek(0, io.SEEK_END)):
            raise expands_too_far(file.name)
        batches = table.iter_batches(batch_size=16, use_threads=False)
        for number, fields in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
            yield f"{file.name}, row {number}", fields
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{file.name}: not a readable Parquet file ({error})") from error


def _csv_rows(
    lines: Iterable[str], delimiter: str, spaced: bool, name: str
) -> Iterator[tuple[str, Sequence[Any]]]:
    reader = csv.reader(_whole_lines(lines, name), delimiter=delimiter, strict=True, skipinitialspace=spaced)
    start = 1
    try:
        for cells in reader:
            if len(cells) > MAX_COLUMNS:
                raise InputError(f"{name}, line {start}: over the limit of {MAX_COLUMNS:,} columns")
            yield f"{name}, line {start}", cells
            start = reader.line_num + 1
    except csv.Error as error:
        advice = 'a cell that holds " must be in quotes, with its own quotes doubled'
        raise InputError(f"{name}, line {start}: {error}; {advice}") from error


def _whole_lines(lines: Iterable[str], name: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if len(line) >= MAX_RECORD_CHARACTERS - 1:
            raise InputError(f"{name}, line {number}: over the limit of {MAX_RECORD_CHARACTERS:,} characters")
        yield line


def _sheet_rows(sheet: Any) -> Iterator[list[Any]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some writers declare too few rows
    for row in sheet.iter_rows(values_only=True):
        yield ["" if cell is None else unescape(cell) if isinstance(cell, str) else cell for cell in row]


def _has_articles(sheet: Any, options: ReadOptions) -> bool:
    top = islice(_sheet_rows(sheet), HEADER_SEARCH_ROWS)
    return any("article" in find_columns(map(str, cells), options) for cells in top)


def _header_index(rows: Sequence[Sequence[Any]], options: ReadOptions) -> int:
    """The header is the first row with the most known names; a title or blank rows may stand above."""
    fits = [
        (len(find_columns(map(str, cells), options)), not (_is_blank(cells) or _is_fence(cells)))
        for cells in rows
    ]
    return fits.index(max(fits))


def _under_header(
    rows: Iterator[tuple[str, Sequence[Any]]], name: str, options: ReadOptions, need_headline: bool
) -> Iterator[Record]:
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    if not top:
        return
    index = _header_index([cells for _, cells in top], options)
    where, header = top[index]
    names = _distinct_names(header)
    require_columns(names, options, need_headline, where)
    blanks: list[str] = []
    body: Iterator[tuple[str, Sequence[Any]]] = chain(top[index + 1 :], rows)
    if any(_is_fence(cells) for _, cells in top[:index]):
        body = _up_to_fence(body)
    for where, cells in body:
        if _is_blank(cells):
            # In a table of one column, a blank row between others is an empty article.
            blanks += [where] if len(names) == 1 else []
            continue
        yield from ((place, {names[0]: ""}) for place in blanks)
        blanks.clear()
        if not _is_blank(cells[len(names) :]):
            raise InputError(f"{where}: {len(cells)} cells under a header of {len(names)}")
        padded = [*cells, *[""] * (len(names) - len(cells))]
        yield where, dict(zip(names, padded, strict=False))


def _up_to_fence(rows: Iterator[tuple[str, Sequence[Any]]]) -> Iterator[tuple[str, Sequence[Any]]]:
    """A table that was copied with its Markdown fence ends where that closes."""
    yield from takewhile(lambda row: not _is_fence(row[1]), rows)
    for where, cells in rows:
        if not _is_blank(cells):
            raise InputError(f"{where}: text after the ``` that closes the table; remove it")


def _is_fence(cells: Sequence[Any]) -> bool:
    return len(cells) == 1 and bool(re.fullmatch(r"(```+|~~~+)\w*", str(cells[0]).strip()))


def _distinct_names(header: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = str(cell).strip() or f"column_{number}"
        names[f"{name}_{number}" if name in names else name] = None
    return list(names)


def _is_blank(cells: Sequence[Any]) -> bool:
    return not any(str(cell).strip() for cell in cells)
