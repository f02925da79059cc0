"""OpenDocument spreadsheets: read their rows, and add columns to the user's own file.

Equal neighbours are stored once with a count, so a sheet's million empty rows are a single element.
"""

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from lxml import etree

from ..file_errors import over_limit
from ..files import OpenFile
from ..limits import MAX_COLUMNS, MAX_DOCUMENT_TAGS, MAX_SHEET_ROWS
from .office import Element, copy_package, first_free_column, open_package, parse_part, serialize
from .records import MARK_COLOUR, NewColumns, as_text

OFFICE, TABLE, TEXT, STYLE, FORMAT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "text", "style", "xsl-fo-compatible")
)
_CONTENT = "content.xml"
_ROWS_REPEATED, _COLUMNS_REPEATED = f"{TABLE}number-rows-repeated", f"{TABLE}number-columns-repeated"
_MARKED_STYLE = "arheadline-marked"
_SPACES = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
_MOST_SPACES = 100  # in one run


def sheets_of(package: zipfile.ZipFile, file: OpenFile) -> list[tuple[str, bool, Element]]:
    """Each sheet's name, whether it is visible, and its element."""
    root = parse_part(package, _CONTENT, file.name)
    styles = root.iterfind(f".//{STYLE}table-properties[@{TABLE}display='false']")
    hidden = {style.getparent().get(f"{STYLE}name") for style in styles}
    return [
        (name, table.get(f"{TABLE}style-name") not in hidden, table) for name, table in _tables(root).items()
    ]


def rows_of(table: Element, name: str) -> Iterator[tuple[int, list[Any]]]:
    """Yield the rows that hold something."""
    size = 0
    for positions, row in _runs(table.iter(f"{TABLE}table-row"), _ROWS_REPEATED):
        cells: list[Any] = []
        for columns, cell in _runs(row, _COLUMNS_REPEATED):
            if (value := _value(cell)) != "":
                if columns.stop > MAX_COLUMNS:
                    raise over_limit(f"{name}, row {positions.start + 1}", MAX_COLUMNS, "columns")
                cells += [""] * (columns.start - len(cells)) + [value] * len(columns)
        if (size := size + len(cells) * len(positions)) > MAX_DOCUMENT_TAGS:
            raise over_limit(name, MAX_DOCUMENT_TAGS, "cells")
        if cells and positions.stop > MAX_SHEET_ROWS:
            raise over_limit(name, MAX_SHEET_ROWS, "rows")
        yield from ((position, cells) for position in (positions if cells else ()))


def add_to_ods(file: OpenFile, tables: Sequence[NewColumns], path: Path) -> None:
    with open_package(file) as package:
        root = parse_part(package, _CONTENT, file.name)
        for new in tables:
            _add_columns(_tables(root)[new.layout.sheet], new)
        if any(cells.marked for new in tables for cells in new.rows.values()):
            _add_marked_style(root)
        copy_package(package, {_CONTENT: [serialize(root)]}, path)


def _tables(root: Element) -> dict[str, Element]:
    return {table.get(f"{TABLE}name", ""): table for table in root.iterfind(f"*/*/{TABLE}table")}


def _runs(elements: Iterable[Element], repeated: str) -> Iterator[tuple[range, Element]]:
    start = 0
    for element in elements:
        yield range(start, start := start + max(int(element.get(repeated, 1)), 1)), element


def _value(cell: Element) -> Any:
    if number := cell.get(f"{OFFICE}value"):
        return int(number) if number.lstrip("-").isdecimal() else float(number)
    return cell.get(f"{OFFICE}date-value") or "\n".join(map(_text, cell.iterfind(f"{TEXT}p")))


def _text(element: Element) -> str:
    if element.tag in _SPACES:
        return _SPACES[element.tag] * min(int(element.get(f"{TEXT}c", 1)), _MOST_SPACES)
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)


def _add_columns(table: Element, new: NewColumns) -> None:
    rows = [
        run for run in _runs(table.iter(f"{TABLE}table-row"), _ROWS_REPEATED) if run[0].stop > min(new.rows)
    ]
    used = {
        columns
        for _, row in rows
        for columns, cell in _runs(row, _COLUMNS_REPEATED)
        if len(cell) or cell.get(f"{TABLE}formula") or cell.tag != f"{TABLE}table-cell"
    }
    first = first_free_column(new.layout.width, new.width, lambda column: any(column in run for run in used))
    last = max(new.rows)
    for positions, row in rows:
        for position in range(positions.start, min(positions.stop, last + 1)):
            own, row = _split(row, _ROWS_REPEATED, 1)
            values, marked = new.rows.get(position, ((), False))
            for offset, value in enumerate(values):
                _fill(_cell_at(own, first + offset), value, marked and not offset)
    columns = list(_runs(table.iter(f"{TABLE}table-column"), _COLUMNS_REPEATED))
    if columns and (missing := first + new.width - columns[-1][0].stop) > 0:
        columns[-1][1].addnext(etree.Element(f"{TABLE}table-column", {_COLUMNS_REPEATED: str(missing)}))


def _split(element: Element, repeated: str, count: int) -> tuple[Element, Element]:
    """Part a run after its first `count`. Where nothing is left, the second is None."""
    if (rest := int(element.get(repeated, 1)) - count) <= 0:
        return element, None
    element.addnext(second := deepcopy(element))
    element.set(repeated, str(count))
    second.set(repeated, str(rest))
    return element, second


def _cell_at(row: Element, column: int) -> Element:
    end = 0
    for columns, cell in _runs(row, _COLUMNS_REPEATED):
        if column < (end := columns.stop):
            if column > columns.start:
                _, cell = _split(cell, _COLUMNS_REPEATED, column - columns.start)
            return _split(cell, _COLUMNS_REPEATED, 1)[0]
    if column > end:
        etree.SubElement(row, f"{TABLE}table-cell", {_COLUMNS_REPEATED: str(column - end)})
    return etree.SubElement(row, f"{TABLE}table-cell")


def _fill(cell: Element, value: Any, marked: bool) -> None:
    if marked:
        cell.set(f"{TABLE}style-name", _MARKED_STYLE)
    if text := re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", as_text(value)):  # XML cannot hold these
        cell.set(f"{OFFICE}value-type", "float" if isinstance(value, float) else "string")
        if isinstance(value, float):
            cell.set(f"{OFFICE}value", text)
        for line in text.split("\n"):
            etree.SubElement(cell, f"{TEXT}p").text = line


def _add_marked_style(root: Element) -> None:
    if (styles := root.find(f"{OFFICE}automatic-styles")) is None:
        root.find(f"{OFFICE}body").addprevious(styles := etree.Element(f"{OFFICE}automatic-styles"))
    if styles.find(f"*[@{STYLE}name='{_MARKED_STYLE}']") is None:
        names = {f"{STYLE}name": _MARKED_STYLE, f"{STYLE}family": "table-cell"}
        style = etree.SubElement(styles, f"{STYLE}style", names)
        etree.SubElement(
            style, f"{STYLE}table-cell-properties", {f"{FORMAT}background-color": f"#{MARK_COLOUR}"}
        )
