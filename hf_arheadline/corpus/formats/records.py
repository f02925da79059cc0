"""What every reader yields, and what is given back to add a column."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..columns import ReadOptions

HEADER_SEARCH_ROWS = 20
MARK_COLOUR = "FFE699"  # a pale amber, behind a cell that needs a second look
Cells = dict[str, Any]


@dataclass(frozen=True)
class Layout:
    """How a table lies in its file: enough to find it again and add a column."""

    kind: str = ""  # csv, json, parquet, xlsx, xls, ods, xml, sqlite or document
    source: str = ""  # the input as the user named it
    file: str = ""  # the name of one of its files
    options: ReadOptions = ReadOptions()
    encoding: str = ""
    delimiter: str = ""
    sheet: str = ""
    skipped_sheets: tuple[str, ...] = ()
    header: int | None = None  # the position of the header, for rows and columns under one
    width: int = 0  # up to the header's last name


class Record(NamedTuple):
    where: str  # for messages
    fields: Cells
    position: int = 0  # among the rows of its sheet or file, from 0, counting those that are passed over


class Table(NamedTuple):
    layout: Layout
    records: Iterable[Record]


class Added(NamedTuple):
    """What one row gains, in each form that an output may take."""

    keys: Cells  # for JSON and Parquet
    cells: Cells  # for a table
    line: str = ""  # for a text file
    marked: bool = False  # in a workbook, the first of the cells is coloured


class NewCells(NamedTuple):
    values: Sequence[Any]
    marked: bool = False


class NewColumns(NamedTuple):
    """The columns to add to one table."""

    layout: Layout
    rows: Mapping[int, NewCells]  # by position; the header's row holds their names

    @property
    def width(self) -> int:
        return len(next(iter(self.rows.values())).values)


def to_json(value: Any, **settings: Any) -> str:
    return json.dumps(value, **{"ensure_ascii": False, "default": str, **settings})


def as_text(value: Any) -> str:
    """A value as a cell shows it, without the lone surrogates that JSON may hold."""
    text = "" if value is None else to_json(value) if isinstance(value, dict | list) else str(value)
    return text.encode(errors="backslashreplace").decode()
