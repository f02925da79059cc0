"""Write rows with their additions: into a copy of their own file where that can be, or as a new table."""

import logging
import pickle
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any

from .file_errors import FileError
from .files import OpenFile, open_files
from .formats.delimited import add_to_csv, csv_rows, never_a_formula, write_csv
from .formats.json_records import add_to_json
from .formats.new_workbook import SheetRow, write_xlsx
from .formats.ods import add_to_ods
from .formats.records import Added, Cells, Layout, NewCells, NewColumns, as_text, to_json
from .formats.workbooks import NumberedRows, Sheet, open_sheets
from .formats.xlsx_columns import add_to_xlsx
from .reading import Row

logger = logging.getLogger(__name__)

_USUAL_DELIMITERS = {(",", ".csv"), (";", ".csv"), ("\t", ".tsv")}


class HeldRows:
    """A late row may bring a new column, so the rows wait on disk until all have come."""

    def __init__(self, results: Iterable[tuple[Row, Added]], scratch: IO[bytes]) -> None:
        self.scratch, self.count = scratch, 0
        self.layouts: dict[Layout, None] = {}
        self.own_names: dict[str, None] = {}
        keys: Cells = {}
        cells: Cells = {}
        for row, added in results:
            self.layouts[row.layout] = None
            self.own_names |= dict.fromkeys(row.fields)
            keys |= added.keys
            cells |= added.cells
            # JSON has no NaN, which is the one value that differs from itself.
            fields = {name: value if value == value else None for name, value in row.fields.items()}
            pickle.dump(
                (Row("", "", "", "", fields, layout=row.layout, position=row.position), added), scratch
            )
            self.count += 1
        self.key_names, self.cell_names = free_names(keys, self.own_names), free_names(cells, self.own_names)

    def __iter__(self) -> Iterator[tuple[Row, Added]]:
        self.scratch.seek(0)
        return (pickle.load(self.scratch) for _ in range(self.count))

    def keys(self, added: Added) -> Cells:
        return {self.key_names[name]: value for name, value in added.keys.items()}

    def cells(self, added: Added) -> NewCells:
        return NewCells([added.cells.get(name) for name in self.cell_names], added.marked)

    def new_columns(self) -> list[NewColumns]:
        header = NewCells(list(self.cell_names.values()))
        tables = {layout: {layout.header or 0: header} for layout in self.layouts}
        for row, added in self:
            tables[row.layout][row.position] = self.cells(added)
        return [NewColumns(layout, rows) for layout, rows in tables.items()]


def free_names(names: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """A column that the user has is never overwritten: ours then ends in `_new`."""
    taken, free = {name.casefold() for name in taken}, {}
    for name in names:
        free[name] = name
        while free[name].casefold() in taken:
            free[name] += "_new"
    return free


def write_table(rows: HeldRows, path: Path) -> None:
    suffix = path.suffix.lower()
    names = rows.key_names if suffix in (".json", ".jsonl", ".parquet") else rows.cell_names
    for name, free in names.items():
        if name != free:
            logger.warning("The input's own %s is kept; the new one is %s", name, free)
    if len(files := {(layout.source, layout.file) for layout in rows.layouts}) == 1 and suffix != ".jsonl":
        [(source, name)] = files
        for file in open_files(source) if name else ():
            if file.name == name and _write_from_file(rows, file, path):
                return
    if suffix in (".json", ".jsonl"):
        _write_json(rows, path)
    elif rows.count and suffix in (".csv", ".tsv", ".xlsx"):
        _write_merged(rows, path)
    else:
        fault = f"cannot be written as {suffix}" if rows.count else "has no rows, so no table is written"
        raise FileError(f"the input {fault}", "unknown_kind" if rows.count else "no_article")


def _write_from_file(rows: HeldRows, file: OpenFile, path: Path) -> bool:
    """Whether the one file that the rows came from could serve as the start of the output."""
    layout, suffix = next(iter(rows.layouts)), path.suffix.lower()
    if (layout.kind, suffix) == ("json", ".json") and file.suffix not in (".jsonl", ".ndjson"):
        add_to_json(file, layout, {row.position: rows.keys(added) for row, added in rows}, path)
    elif (layout.kind, suffix) == ("parquet", ".parquet"):
        from .formats.parquet import add_to_parquet

        add_to_parquet(file, [rows.keys(added) for _, added in rows], path)
    elif layout.kind == "csv" and (
        suffix == file.suffix or (layout.delimiter[0], suffix) in _USUAL_DELIMITERS
    ):
        add_to_csv(file, rows.new_columns(), path)
    elif layout.kind in ("xlsx", "ods") and suffix == file.suffix:
        (add_to_xlsx if layout.kind == "xlsx" else add_to_ods)(file, rows.new_columns(), path)
    elif layout.kind == "csv" and suffix in (".csv", ".tsv", ".xlsx"):
        sheet = Sheet(
            "", True, lambda: ((row.position, list(row.cells)) for row, _ in csv_rows(file, layout))
        )
        _convert([sheet], rows.new_columns(), path)
    elif layout.sheet and (suffix == ".xlsx" or (suffix in (".csv", ".tsv") and len(rows.layouts) == 1)):
        with open_sheets(file, layout.kind) as sheets:
            _convert(sheets, rows.new_columns(), path)
    else:
        return False
    return True


def _convert(sheets: Sequence[Sheet], tables: Sequence[NewColumns], path: Path) -> None:
    """Copy the values to another format. Titles and blank rows stay, and in a workbook the other sheets."""
    new = {table.layout.sheet: table for table in tables}
    if path.suffix.lower() == ".xlsx":
        write_xlsx(
            [(sheet.name, sheet.is_visible, _extended(sheet, new.get(sheet.name))) for sheet in sheets], path
        )
        return
    [(sheet, table)] = [(sheet, new[sheet.name]) for sheet in sheets if sheet.name in new]
    own = table.layout.kind == "csv"
    write_csv(
        (
            [
                as_text(cell) if own and column < len(cells) - table.width else never_a_formula(cell)
                for column, cell in enumerate(cells)
            ]
            for _, cells, _ in _extended(sheet, table)
        ),
        path,
    )


def _extended(sheet: Sheet, new: NewColumns | None) -> Iterator[SheetRow]:
    if new is None:
        yield from (SheetRow(*row) for row in sheet.rows())
        return
    width = max(len(cells) for _, cells in sheet.rows())
    for position, cells in _without_gaps(sheet.rows()):
        values, marked = new.rows.get(position, NewCells([None] * new.width))
        yield SheetRow(position, [*cells, *[""] * (width - len(cells)), *values], width if marked else None)


def _without_gaps(rows: NumberedRows) -> NumberedRows:
    expected = 0
    for position, cells in rows:
        yield from ((blank, []) for blank in range(expected, position))
        yield position, cells
        expected = position + 1


def _write_merged(rows: HeldRows, path: Path) -> None:
    """One table with the columns of all the rows."""
    header = [*rows.own_names, *rows.cell_names.values()]
    if path.suffix.lower() == ".xlsx":
        body = (
            SheetRow(
                position,
                [*map(row.fields.get, rows.own_names), *rows.cells(added).values],
                len(rows.own_names) if added.marked else None,
            )
            for position, (row, added) in enumerate(rows, 1)
        )
        write_xlsx([("", True, chain([SheetRow(0, header)], body))], path)
        return

    def csv_cells(row: Row, added: Added) -> list[Any]:
        own = map(
            as_text if row.layout.kind == "csv" else never_a_formula, map(row.fields.get, rows.own_names)
        )
        return [*own, *map(never_a_formula, rows.cells(added).values)]

    write_csv(chain([list(map(never_a_formula, header))], (csv_cells(*pair) for pair in rows)), path)


def _write_json(rows: HeldRows, path: Path) -> None:
    lines = (to_json(row.fields | rows.keys(added)) for row, added in rows)
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        if path.suffix.lower() == ".jsonl":
            file.writelines(f"{line}\n" for line in lines)
        else:
            file.writelines(chain("[", (f"{',' * bool(n)}\n{line}" for n, line in enumerate(lines)), "\n]\n"))
