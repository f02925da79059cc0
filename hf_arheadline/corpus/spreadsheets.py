"""Write CSV and xlsx that a spreadsheet shows as they are: Arabic readable, and no cell run as a formula."""

import csv
import json
import logging
import pickle
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from pathlib import Path
from typing import Any

from ..errors import InputError

logger = logging.getLogger(__name__)

Cells = dict[str, Any]
Rows = Iterable[tuple[Cells, Cells]]  # the input's own cells, and those that are added after them
_CELL_CHARACTERS, _SHEET_ROWS, _SHEET_COLUMNS = 32_767, 1_048_576, 16_384  # what Excel holds


def write_csv(rows: Rows, path: Path, added: Sequence[str]) -> None:
    # Excel needs the byte-order mark to show Arabic.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        csv.writer(file).writerows(map(_csv_cell, cells) for cells in _table(rows, added, path.parent))


def write_xlsx(rows: Rows, path: Path, added: Sequence[str]) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with tempfile.TemporaryDirectory(prefix=".arheadline-", dir=path.parent) as scratch:
        dates = {"default_date_format": "yyyy-mm-dd hh:mm:ss", "remove_timezone": True}
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True, **dates})
        sheet = book.add_worksheet()
        sheet.right_to_left()
        for number, cells in enumerate(_table(rows, added, path.parent)):
            if number >= _SHEET_ROWS or len(cells) > _SHEET_COLUMNS:
                raise InputError("more rows or columns than an xlsx sheet holds; write .csv or .jsonl")
            for column, value in enumerate(cells):
                _write_xlsx_cell(sheet, number, column, value)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _table(rows: Rows, added: Sequence[str], folder: Path) -> Iterator[list[Any]]:
    """Yield the header, then the rows. A late row may bring a new column, so they wait on disk."""
    first: dict[str, None] = {}
    last = dict.fromkeys(added)
    count = 0
    with tempfile.TemporaryFile(dir=folder) as waiting:
        for own, new in rows:
            first.update(dict.fromkeys(own))
            last.update(dict.fromkeys(new))
            pickle.dump((own, new), waiting)
            count += 1
        first = {name: None for name in first if name not in last}
        yield [*first, *last]
        waiting.seek(0)
        for own, new in (pickle.load(waiting) for _ in range(count)):
            yield [*map(own.get, first), *map(new.get, last)]


def _csv_cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        return to_json(value)
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        is_number = value.lstrip("+-").replace(".", "", 1).isdecimal()
        return value if is_number else f"'{value}"  # a spreadsheet would run it as a formula
    return value


def _write_xlsx_cell(sheet: Any, row: int, column: int, value: Any) -> None:
    # Excel keeps 15 digits, so a longer number, such as an id, is written as text.
    if isinstance(value, date | time) or (isinstance(value, int | float) and abs(value) < 1e15):
        sheet.write(row, column, value)
    elif value is not None and value != "":
        text = to_json(value) if isinstance(value, dict | list) else str(value)
        text = text.encode(errors="backslashreplace").decode()
        if len(text) > _CELL_CHARACTERS:
            logger.warning("Row %d: a cell is cut to Excel's limit; .csv and .jsonl keep it whole", row)
        if text.startswith("<r>") and text.endswith("</r>"):
            text += " "  # XlsxWriter would take it for its own markup
        sheet.write_string(row, column, text[:_CELL_CHARACTERS])
