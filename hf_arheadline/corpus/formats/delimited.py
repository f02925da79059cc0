"""CSV, TSV and other text with separators: read it, and add columns while every other character stays."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from ..columns import ReadOptions, find_columns
from ..decoding import read_lines
from ..file_errors import FileError, over_limit
from ..files import OpenFile
from ..limits import MAX_COLUMNS, MAX_RECORD_CHARACTERS
from .grids import GridRow, header_index, table_under_header
from .records import HEADER_SEARCH_ROWS, Layout, NewColumns, Table, as_text

logger = logging.getLogger(__name__)

_FORMULA = re.compile(r"\s*(?![+-]\d[\d.,]*%?\Z)[=+\-@]")  # a signed number is not one


def csv_table(file: OpenFile, encoding: str, options: ReadOptions) -> Table:
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    with closing(read_lines(file, encoding, MAX_RECORD_CHARACTERS)) as lines:
        top = [line[:10_000] for line in islice(lines, HEADER_SEARCH_ROWS)] or [""]
    layout = Layout("csv", encoding=encoding, delimiter=_delimiter(top, file.suffix, options))
    return table_under_header((row for row, _ in csv_rows(file, layout)), layout, options)


def csv_rows(file: OpenFile, layout: Layout) -> Iterator[tuple[GridRow, str]]:
    """Yield each row with its text as it was saved."""
    saved: list[str] = []

    def lines() -> Iterator[str]:
        for number, line in enumerate(read_lines(file, layout.encoding, MAX_RECORD_CHARACTERS, True), 1):
            if len(line) >= MAX_RECORD_CHARACTERS - 1:
                raise over_limit(f"{file.name}, line {number}", MAX_RECORD_CHARACTERS, "characters")
            saved.append(line)
            yield re.sub(r"\r\n?", "\n", line.removeprefix("\ufeff"))

    delimiter = layout.delimiter
    reader = csv.reader(lines(), delimiter=delimiter[0], skipinitialspace=delimiter[-1] == " ", strict=True)
    where = f"{file.name}, line 1"
    try:
        for position, cells in enumerate(reader):
            if len(cells) > MAX_COLUMNS:
                raise over_limit(where, MAX_COLUMNS, "columns")
            yield GridRow(where, cells, position), "".join(saved)
            saved.clear()
            where = f"{file.name}, line {reader.line_num + 1}"
    except csv.Error as error:
        advice = 'a cell that holds " must be in quotes, with its own quotes doubled'
        raise FileError(f"{where}: {error}; {advice}") from error


def add_to_csv(file: OpenFile, tables: Sequence[NewColumns], path: Path) -> None:
    [new] = tables
    width = max(len(row.cells) for row, _ in csv_rows(file, new.layout) if row.position in new.rows)
    delimiter = new.layout.delimiter[0]
    endings = {position: _joined(cells.values, delimiter) for position, cells in new.rows.items()}
    encoding = _encoding_for("".join(endings.values()), new.layout.encoding, file.name)
    with path.open("w", encoding=encoding, newline="") as output:
        for (_, cells, position), saved in csv_rows(file, new.layout):
            text = saved.rstrip("\r\n")
            if position in endings:
                output.write(text + delimiter * (width - max(len(cells), 1)) + endings[position])
            else:  # a title or a blank row that was as wide as the table stays so
                output.write(text + delimiter * new.width * (len(cells) == width > 1))
            output.write(saved[len(text) :])


def write_csv(rows: Iterable[Sequence[str]], path: Path) -> None:
    # Excel needs the byte-order mark to show Arabic.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",").writerows(rows)


def never_a_formula(value: Any) -> str:
    """CSV has no types, so text that a spreadsheet would run gets the apostrophe that marks text there."""
    text = as_text(value)
    return f"'{text}" if isinstance(value, str) and _FORMULA.match(text) else text


def _delimiter(top: list[str], suffix: str, options: ReadOptions) -> str:
    """The one that gives the best header. A space follows it where the header is like `article, headline`."""

    def header(mark: str) -> list[str]:
        rows = [next(csv.reader([line], delimiter=mark), []) for line in top]
        return rows[header_index(rows, options)]

    headers = {mark: header(mark) for mark in (",;\t|؛" if suffix == ".csv" else "\t,;|؛")}
    if len(max(headers.values(), key=len)) < 2 and "article" not in find_columns(headers[","], options):
        headers[" "] = max(headers[","], default="").split()
    mark = max(headers, key=lambda mark: (len(find_columns(headers[mark], options)), len(headers[mark])))
    return f"{mark} " if any(name.startswith(" ") for name in headers[mark][1:]) else mark


def _joined(values: Sequence[Any], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerow(["", *map(never_a_formula, values)])
    return text.getvalue().removesuffix("\r\n")


def _encoding_for(text: str, encoding: str, name: str) -> str:
    try:
        text.encode(encoding)
    except UnicodeEncodeError as error:
        logger.warning("%s: %s has no %r, so the output is in UTF-8", name, encoding, text[error.start])
        return "utf-8-sig"
    return encoding
