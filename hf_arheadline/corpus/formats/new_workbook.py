"""Write a new xlsx workbook that shows values as they are: right to left, and text never as a formula."""

import logging
import re
from collections.abc import Iterable, Sequence
from datetime import date, time
from pathlib import Path
from typing import Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from ..disk import scratch_beside
from ..file_errors import FileError
from ..limits import MAX_COLUMNS, MAX_SHEET_ROWS
from .records import MARK_COLOUR, as_text

logger = logging.getLogger(__name__)

_CELL_CHARACTERS = 32_767  # what Excel holds
_SHEET_NAME = re.compile(r"(?!')[^\[\]:*?/\\]{1,31}(?<!')")


class SheetRow(NamedTuple):
    position: int
    cells: Sequence[Any]
    marked_column: int | None = None


def write_xlsx(sheets: Iterable[tuple[str, bool, Iterable[SheetRow]]], path: Path) -> None:
    """Each sheet comes with its name and whether it is visible."""
    with scratch_beside(path) as scratch:
        dates = {"default_date_format": "yyyy-mm-dd hh:mm:ss", "remove_timezone": True}
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True, **dates})
        mark = book.add_format({"bg_color": f"#{MARK_COLOUR}"})
        for name, is_visible, rows in sheets:
            sheet = book.add_worksheet(name if _SHEET_NAME.fullmatch(name) else None)
            sheet.right_to_left()
            if not is_visible:
                sheet.hide()
            for position, cells, marked_column in rows:
                if position >= MAX_SHEET_ROWS or len(cells) > MAX_COLUMNS:
                    raise FileError(
                        "more rows or columns than an xlsx sheet holds; write .csv or .jsonl", "too_large"
                    )
                for column, value in enumerate(cells):
                    _write_cell(sheet, position, column, value, mark if column == marked_column else None)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps


def _write_cell(sheet: Any, row: int, column: int, value: Any, style: Any) -> None:
    # Excel keeps 15 digits, so a longer number, such as an id, is written as text.
    if isinstance(value, date | time) or (isinstance(value, int | float) and abs(value) < 1e15):
        sheet.write(row, column, value, style)
    elif text := as_text(value):
        if len(text) > _CELL_CHARACTERS:
            logger.warning("Row %d: a cell is cut to Excel's limit; .csv and .jsonl keep it whole", row + 1)
        if text.startswith("<r>") and text.endswith("</r>"):
            text += " "  # XlsxWriter would take it for its own markup
        sheet.write_string(row, column, text[:_CELL_CHARACTERS], style)
