"""Read the sheets of xlsx, xls and ods workbooks."""

import io
import logging
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from ..columns import ReadOptions, find_columns
from ..file_errors import FileError, over_limit
from ..files import OpenFile
from ..limits import MAX_SHEET_ROWS
from . import ods
from .grids import GridRow, header_index, table_under_header
from .office import open_package
from .records import HEADER_SEARCH_ROWS, Layout, Table

logger = logging.getLogger(__name__)

NumberedRows = Iterator[tuple[int, list[Any]]]  # each row's position and cells; empty rows may be left out


class Sheet(NamedTuple):
    name: str
    is_visible: bool
    rows: Callable[[], NumberedRows]


def workbook_tables(file: OpenFile, kind: str, options: ReadOptions, need_headline: bool) -> Iterator[Table]:
    """Read the sheet that `options.table` names, or every visible sheet that has the columns needed."""
    with open_sheets(file, kind) as sheets:
        names = [sheet.name for sheet in sheets]
        skipped: tuple[str, ...] = ()
        if options.table in names:
            chosen = [sheets[names.index(options.table)]]
        elif options.table is not None:
            message = f"{file.name}: no sheet named {options.table!r} (found: {', '.join(names)})"
            raise FileError(message, "several_tables", tables=names)
        else:
            filled = [sheet for sheet in sheets if any(cells for _, cells in sheet.rows())]
            visible = [sheet for sheet in filled if sheet.is_visible]
            roles = {"article", "headline"} if need_headline else {"article"}
            # Where none has them, the first is read, so that its columns are listed in the error.
            chosen = [sheet for sheet in visible if _has_columns(sheet, roles, options)] or visible[:1]
            skipped = tuple(sheet.name for sheet in filled if sheet not in chosen)
        for sheet in chosen:
            layout = Layout(kind, sheet=sheet.name, skipped_sheets=skipped)
            yield table_under_header(_grid(sheet, file), layout, options)
        if skipped:
            logger.warning("%s: %s", file.name, describe_skipped(skipped))


def describe_skipped(sheets: Sequence[str]) -> str:
    return f"passing over the sheets that are hidden or have no column of articles: {', '.join(sheets)}"


@contextmanager
def open_sheets(file: OpenFile, kind: str) -> Iterator[list[Sheet]]:
    if kind == "xls":
        yield _xls_sheets(file)
        return
    with open_package(file) as package:
        yield _xlsx_sheets(file) if kind == "xlsx" else _ods_sheets(package, file)


def _grid(sheet: Sheet, file: OpenFile) -> Iterator[GridRow]:
    for position, cells in sheet.rows():
        yield GridRow(f"{file.name}, sheet {sheet.name}, row {position + 1}", cells, position)


def _has_columns(sheet: Sheet, roles: set[str], options: ReadOptions) -> bool:
    top = [cells for _, cells in islice(sheet.rows(), HEADER_SEARCH_ROWS)]
    return roles <= find_columns(map(str, top[header_index(top, options)]), options).keys()


def _trimmed(cells: list[Any]) -> list[Any]:
    while cells and cells[-1] == "":
        cells.pop()
    return cells


def _xlsx_sheets(file: OpenFile) -> list[Sheet]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    def rows(sheet: Any) -> NumberedRows:
        sheet.reset_dimensions()  # some writers declare too few rows
        with open_package(file):  # names the damage that is found only now
            for position, row in enumerate(sheet.iter_rows(values_only=True)):
                if position >= MAX_SHEET_ROWS:
                    raise over_limit(file.name, MAX_SHEET_ROWS, "rows")
                cells = [
                    "" if cell is None else unescape(cell) if isinstance(cell, str) else cell for cell in row
                ]
                yield position, _trimmed(cells)

    book = openpyxl.load_workbook(file.stream, read_only=True, data_only=True, keep_links=False)
    return [
        Sheet(sheet.title, sheet.sheet_state == "visible", partial(rows, sheet)) for sheet in book.worksheets
    ]


def _xls_sheets(file: OpenFile) -> list[Sheet]:
    import xlrd

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_900_000:  # up to the year 9839
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "")
        if cell.ctype == xlrd.XL_CELL_NUMBER and cell.value.is_integer():
            return int(cell.value)
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def rows(sheet: Any) -> NumberedRows:
        return enumerate(_trimmed([value(cell) for cell in row]) for row in sheet.get_rows())

    file.stream.seek(0)
    try:
        book = xlrd.open_workbook(file_contents=file.stream.read(), ragged_rows=True, logfile=io.StringIO())
    except Exception as error:  # xlrd raises whatever it trips over
        message = f"{file.name}: not a readable workbook ({error}); it is damaged or has a password"
        raise FileError(message) from error
    return [Sheet(sheet.name, not sheet.visibility, partial(rows, sheet)) for sheet in book.sheets()]


def _ods_sheets(package: zipfile.ZipFile, file: OpenFile) -> list[Sheet]:
    def rows(table: Any) -> NumberedRows:
        with open_package(file):  # names the damage that is found only now
            yield from ods.rows_of(table, file.name)

    return [
        Sheet(name, is_visible, partial(rows, table))
        for name, is_visible, table in ods.sheets_of(package, file)
    ]
