"""Add columns to the user's own xlsx workbook by editing its XML.

Loading and saving it with openpyxl would drop charts, shapes and the saved values of formulas.
"""

import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from lxml import etree
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from ..file_errors import over_limit
from ..files import OpenFile
from ..limits import MAX_COLUMNS
from .office import Element, check_tags, copy_package, first_free_column, open_package, parse_part, serialize
from .records import MARK_COLOUR, NewColumns, as_text

_COLUMN_WIDTH = "60"  # in characters: a headline fits
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def add_to_xlsx(file: OpenFile, tables: Sequence[NewColumns], path: Path) -> None:
    with open_package(file) as package:
        book = _Workbook(package, file.name)
        for new in tables:
            book.add_columns(new)
        copy_package(package, book.changed, path)


def check_editable(file: OpenFile) -> None:
    with open_package(file) as package:
        for part in filter(None, _Workbook(package, file.name).sheets.values()):
            check_tags(package, part, file.name)


class _Workbook:
    def __init__(self, package: zipfile.ZipFile, name: str) -> None:
        self.package, self.name = package, name
        self.changed: dict[str, bytes] = {}
        [part] = self._related("", "officeDocument").values()
        parts = self._related(part, "worksheet")
        self.sheets = {
            sheet.get("name"): parts.get(sheet.xpath("string(@*[local-name()='id'])"))
            for sheet in self._parse(part).iterfind("{*}sheets/{*}sheet")
        }
        self.styles = next(iter(self._related(part, "styles").values()), None)
        self.marked_style: str | None = None

    def add_columns(self, new: NewColumns) -> None:
        sheet = self._parse(part := str(self.sheets[new.layout.sheet]))
        rows = _numbered_rows(sheet, [position + 1 for position in new.rows])
        header = min(new.rows) + 1
        used = _used_columns(sheet, (row for number, row in rows.items() if number >= header), header)
        first = first_free_column(new.layout.width + 1, new.width, used.__contains__)
        if (last := first + new.width - 1) > MAX_COLUMNS:
            raise over_limit(f"{self.name}, sheet {new.layout.sheet}", MAX_COLUMNS, "columns")
        header_style = _cell_at(rows[header], header, new.layout.width).get("s")
        for position, (values, marked) in new.rows.items():
            for column, value in enumerate(values, first):
                _fill(cell := _cell_at(rows[position + 1], position + 1, column), value)
                if (
                    style := self._marked()
                    if marked and column == first
                    else position + 1 == header and header_style
                ):
                    cell.set("s", style)
        for column in range(first, last + 1):
            _show_column(sheet, column)
        for dimension in sheet.iterfind("{*}dimension"):
            dimension.set("ref", f"A1:{get_column_letter(max(last, *used))}{max(rows)}")
        # A filter or a table that left our columns out would sort the articles away from their headlines.
        for area in sheet.iterfind("{*}autoFilter"):
            _widen(area, header, first, last)
        for table_part in self._related(part, "table").values():
            self._widen_table(table_part, header, first, new.rows[header - 1].values)
        self.changed[part] = serialize(sheet)

    def _widen_table(self, part: str, header: int, first: int, names: Sequence[str]) -> None:
        table = self._parse(part)
        if table.get("tableType", "worksheet") != "worksheet":  # a query decides its columns
            return
        if _widen(table, header, first, last := first + len(names) - 1):
            for area in table.iterfind("{*}autoFilter"):
                _widen(area, header, first, last)
            columns = table.find("{*}tableColumns")
            for number, name in enumerate(names, max(int(column.get("id")) for column in columns) + 1):
                _append(columns, "tableColumn", id=str(number), name=name)
            columns.set("count", str(len(columns)))
            self.changed[part] = serialize(table)

    def _marked(self) -> str | None:
        """The index of the cell format with our colour, which is added on first use."""
        if self.styles and not self.marked_style:
            styles = self._parse(self.styles)
            fills, formats = styles.find("{*}fills"), styles.find("{*}cellXfs")
            pattern = _append(_append(fills, "fill"), "patternFill", patternType="solid")
            _append(pattern, "fgColor", rgb=f"FF{MARK_COLOUR}")
            _append(
                formats,
                "xf",
                numFmtId="0",
                fontId="0",
                fillId=str(len(fills) - 1),
                borderId="0",
                applyFill="1",
            )
            for group in (fills, formats):
                group.set("count", str(len(group)))
            self.marked_style, self.changed[self.styles] = str(len(formats) - 1), serialize(styles)
        return self.marked_style

    def _related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that `part` refers to, by their ids."""
        folder, name = posixpath.split(part)
        if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in self.package.namelist():
            return {}
        return {
            link.get("Id"): posixpath.normpath(posixpath.join(folder, link.get("Target"))).lstrip("/")
            for link in self._parse(listing)
            if link.get("Type").endswith(f"/{kind}")
        }

    def _parse(self, part: str) -> Element:
        return parse_part(self.package, part, self.name)


def _append(parent: Element, tag: str, **attributes: str) -> Element:
    return etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, tag), attributes)


def _numbered_rows(sheet: Element, needed: Iterable[int]) -> dict[int, Element]:
    """The sheet's rows by number, with those made that are `needed` but were not stored, being empty."""
    data, rows, number = sheet.find("{*}sheetData"), {}, 0
    for row in data:
        number = int(row.get("r", number + 1))  # a row without a number follows the one before
        row.set("r", str(number))
        rows[number] = row
    if missing := set(needed) - rows.keys():
        rows |= {number: _append(data, "row", r=str(number)) for number in missing}
        data[:] = [rows[number] for number in sorted(rows)]
    return rows


def _numbered_cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = 0
    for cell in row.iterfind("{*}c"):
        letters = cell.get("r", "").rstrip("0123456789")
        yield (column := column_index_from_string(letters) if letters else column + 1), cell


def _used_columns(sheet: Element, rows: Iterable[Element], header: int) -> set[int]:
    used = {column for row in rows for column, cell in _numbered_cells(row) if len(cell)}
    for merged in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
        left, _, right, bottom = range_boundaries(merged.get("ref"))
        used.update(range(left, right + 1) if bottom >= header else ())
    return used


def _cell_at(row: Element, number: int, column: int) -> Element:
    before = [(other, cell) for other, cell in _numbered_cells(row) if other <= column]
    if before and before[-1][0] == column:
        return before[-1][1]
    row.attrib.pop("spans", None)  # an optional hint at the row's last column
    row.insert(len(before), cell := _append(row, "c", r=f"{get_column_letter(column)}{number}"))
    return cell


def _fill(cell: Element, value: Any) -> None:
    if isinstance(value, float):
        cell.set("t", "n")
        _append(cell, "v").text = str(value)
    elif text := as_text(value):
        cell.set("t", "inlineStr")  # never a formula, whatever it starts with
        content = _append(_append(cell, "is"), "t")
        content.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        content.text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _show_column(sheet: Element, column: int) -> None:
    """Make a column wide and visible. One `col` element may set a whole range, which is then parted."""
    if (columns := sheet.find("{*}cols")) is None:
        sheet.find("{*}sheetData").addprevious(columns := _append(sheet, "cols"))
    for group in list(columns):
        low, high = int(group.get("min")), int(group.get("max"))
        if low <= column <= high:
            columns.remove(group)
            for start, end in ((low, column - 1), (column + 1, high)):
                if start <= end:
                    columns.append(part := deepcopy(group))
                    part.attrib.update({"min": str(start), "max": str(end)})
    _append(columns, "col", min=str(column), max=str(column), width=_COLUMN_WIDTH, customWidth="1")
    columns[:] = sorted(columns, key=lambda group: int(group.get("min")))


def _widen(area: Element, header: int, first: int, last: int) -> bool:
    """Take our columns into a range that starts at the header and ends just before them."""
    left, top, right, bottom = range_boundaries(area.get("ref", "A1"))
    if is_beside := (top, right) == (header, first - 1):
        area.set("ref", f"{get_column_letter(left)}{top}:{get_column_letter(last)}{bottom}")
    return is_beside
