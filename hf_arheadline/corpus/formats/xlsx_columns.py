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
from .office import Element, copy_package, first_free_column, open_package, parse_part, serialize
from .records import MARK_COLOUR, NewColumns, as_text

_COLUMN_WIDTH = "60"  # in characters: a headline fits
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def add_to_xlsx(file: OpenFile, tables: Sequence[NewColumns], path: Path) -> None:
    with open_package(file) as package:
        book = _Workbook(package, file.name)
        for new in tables:
            book.add_columns(new)
        copy_package(package, book.changed, path)


class _Workbook:
    def __init__(self, package: zipfile.ZipFile, name: str) -> None:
        self.package, self.name = package, name
        self.changed: dict[str, Iterable[bytes]] = {}
        [part] = self._related("", "officeDocument").values()
        parts = self._related(part, "worksheet")
        self.sheets = {
            sheet.get("name"): parts.get(sheet.xpath("string(@*[local-name()='id'])"))
            for sheet in self._parse(part).iterfind("{*}sheets/{*}sheet")
        }
        self.styles = next(iter(self._related(part, "styles").values()), None)
        self.marked_style: str | None = None

    def add_columns(self, new: NewColumns) -> None:
        """The rows stream twice: to find free columns, and to be written."""
        part, header = str(self.sheets[new.layout.sheet]), min(new.rows) + 1
        used: set[int] = set()
        for number, row in self._rows(part):
            used.update(column for column, cell in _numbered_cells(row) if len(cell) and number >= header)
            sheet = row.getroottree().getroot()  # in the end, all of it but its rows
        for merged in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
            left, _, right, bottom = range_boundaries(merged.get("ref"))
            used.update(range(left, right + 1) if bottom >= header else ())
        first = first_free_column(new.layout.width + 1, new.width, used.__contains__)
        if (last := first + new.width - 1) > MAX_COLUMNS:
            raise over_limit(f"{self.name}, sheet {new.layout.sheet}", MAX_COLUMNS, "columns")
        for column in range(first, last + 1):
            _show_column(sheet, column)
        for dimension in sheet.iterfind("{*}dimension"):
            dimension.set("ref", f"A1:{get_column_letter(max(last, *used))}{number}")
        # A filter or a table that left our columns out would sort the articles away from their headlines.
        for area in sheet.iterfind("{*}autoFilter"):
            _widen(area, header, first, last)
        for table_part in self._related(part, "table").values():
            self._widen_table(table_part, header, first, new.rows[header - 1].values)
        mark = self._marked() if any(cells.marked for cells in new.rows.values()) else None
        self.changed[part] = _serialize_with_rows(sheet, _with_cells(self._rows(part), new, first, mark))

    def _rows(self, part: str) -> Iterator[tuple[int, Element]]:
        """Yield each row with its number, and then take it out of the tree. Rows not stored are made."""
        number = 0
        with self.package.open(part) as stream:
            for _, row in etree.iterparse(stream, tag="{*}row", resolve_entities=False):
                if etree.QName(parent := row.getparent()).localname == "sheetData":  # not a shape's anchor
                    previous, number = number, int(row.get("r", number + 1))
                    for gap in range(previous + 1, number):
                        yield gap, parent.makeelement(row.tag, nsmap=row.nsmap)
                    yield number, row
                    row.clear()
                    parent.remove(row)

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
            self.changed[part] = [serialize(table)]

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
            self.marked_style, self.changed[self.styles] = str(len(formats) - 1), [serialize(styles)]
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


def _with_cells(
    rows: Iterable[tuple[int, Element]], new: NewColumns, first: int, mark: str | None
) -> Iterator[Element]:
    for number, row in rows:
        values, is_marked = new.rows.get(number - 1, ((), False))
        for column, value in enumerate(values, first):
            _fill(cell := _cell_at(row, number, column), value)
            if number - 1 == new.layout.header:
                cell.set("s", _cell_at(row, number, new.layout.width).get("s", "0"))  # as its neighbour
            elif is_marked and column == first and mark:
                cell.set("s", mark)
        if len(row) or row.attrib:
            row.set("r", str(number))
            yield row


def _serialize_with_rows(sheet: Element, rows: Iterable[Element]) -> Iterator[bytes]:
    sheet.find("{*}sheetData").append(place := etree.ProcessingInstruction("rows", "here"))
    before, _, after = serialize(sheet).partition(etree.tostring(place))
    yield before
    # lxml repeats the sheet's namespaces on each row that it writes alone.
    repeated = [
        f' xmlns{f":{prefix}" if prefix else ""}="{uri}"'.encode() for prefix, uri in sheet.nsmap.items()
    ]
    for row in rows:
        text = etree.tostring(row, encoding="utf-8", with_tail=False)
        for declaration in repeated:
            text = text.replace(declaration, b"", 1)
        yield text
    yield after


def _numbered_cells(row: Element) -> Iterator[tuple[int, Element]]:
    column = 0
    for cell in row.iterfind("{*}c"):
        letters = cell.get("r", "").rstrip("0123456789")
        yield (column := column_index_from_string(letters) if letters else column + 1), cell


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
