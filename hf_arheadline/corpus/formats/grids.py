"""Find the header and the records in rows of cells, whether they come from CSV or from a sheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat, takewhile
from typing import Any, NamedTuple

from ..columns import ReadOptions, find_columns, require_columns
from ..file_errors import FileError
from .records import HEADER_SEARCH_ROWS, Layout, Record, Table


class GridRow(NamedTuple):
    where: str
    cells: Sequence[Any]
    position: int


def header_index(rows: Sequence[Sequence[Any]], options: ReadOptions) -> int:
    """The header is the first row that names the article and headline, and then the most other roles."""

    def fit(index: int) -> tuple[int, ...]:
        roles = find_columns(map(str, cells := rows[index]), options).keys()
        is_wide = 0 if _is_fence(cells) else min(_filled(cells), 2)  # a title of one cell may stand above it
        return len(roles & {"article", "headline"}), len(roles), is_wide

    return max(range(len(rows)), key=fit)


def table_under_header(rows: Iterator[GridRow], layout: Layout, options: ReadOptions) -> Table:
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    if not any(_filled(row.cells) for row in top):
        return Table(layout, ())
    index = header_index([row.cells for row in top], options)
    where, header, position = top[index]
    # A name that is merged over two rows is saved in the upper one.
    upper = top[index - 1].cells if index and _filled(top[index - 1].cells) > 1 else ()
    known = [name if find_columns([str(name)], options) else "" for name in upper]
    names = _distinct_names(
        [above if own == "" else own for own, above in zip(header, chain(known, repeat("")), strict=False)]
    )
    require_columns(names, find_columns(names, options), options, False, where)
    # The header comes again where exports were joined, or on each printed page.
    body: Iterator[GridRow] = (row for row in chain(top[index + 1 :], rows) if row.cells != header)
    if any(_is_fence(row.cells) for row in top[:index]):
        body = _up_to_fence(body)
    return Table(replace(layout, header=position, width=len(names)), _records(body, names, layout.kind))


def _records(body: Iterator[GridRow], names: list[str], kind: str) -> Iterator[Record]:
    blanks: list[Record] = []
    for where, cells, position in body:
        beside = {
            f"column_{n}": cell for n, cell in enumerate(cells[len(names) :], len(names) + 1) if cell != ""
        }
        if kind == "csv" and _filled(list(beside.values())):  # most likely a comma without quotes
            advice = "put a cell that holds the separator in quotes"
            raise FileError(
                f"{where}: {len(cells)} cells under a header of {len(names)}; {advice}", "uneven_row"
            )
        fields = dict(zip(names, [*cells, *[""] * (len(names) - len(cells))], strict=False))
        if _filled(cells[: len(names)]) and not _is_markdown_rule(cells):
            yield from blanks
            blanks.clear()
            yield Record(where, fields | beside, position)
        elif len(names) == 1:  # in a table of one column, a blank row between others is an empty article
            blanks.append(Record(where, {names[0]: ""}, position))


def _up_to_fence(rows: Iterator[GridRow]) -> Iterator[GridRow]:
    """A table that was copied with its Markdown fence ends where that closes."""
    yield from takewhile(lambda row: not _is_fence(row.cells), rows)
    for where, cells, _ in rows:
        if _filled(cells):
            raise FileError(f"{where}: text after the ``` that closes the table; remove it")


def _is_fence(cells: Sequence[Any]) -> bool:
    return len(cells) == 1 and bool(re.fullmatch(r"(```+|~~~+)\w*", str(cells[0]).strip()))


def _is_markdown_rule(cells: Sequence[Any]) -> bool:
    return len(cells) > 1 and all(re.fullmatch(r" *(:?---+:?)? *", str(cell)) for cell in cells)


def _distinct_names(header: Sequence[Any]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = str(cell).strip() or f"column_{number}"
        while name in names:
            name += f"_{number}"
        names[name] = None
    return list(names)


def _filled(cells: Sequence[Any]) -> int:
    return sum(bool(str(cell).strip()) for cell in cells)
