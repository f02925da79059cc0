"""JSON arrays and JSON Lines: read them a row at a time, and add keys while the rest of the text stays."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from ..columns import ReadOptions, by_dotted_path, find_columns
from ..decoding import read_lines
from ..file_errors import FileError, over_limit
from ..files import OpenFile
from ..limits import MAX_NESTING, MAX_RECORD_CHARACTERS
from .records import Cells, Layout, Record, to_json

_PIECE = 1 << 16  # characters read at a time
_BETWEEN_ROWS = re.compile(r"(?:[\s,\ufeff]++|```\w*)*+")  # with the fence of a Markdown block
_LIST_OF_ROWS = re.compile(r"(?i)items|articles|data|results|posts|stories|news|rows|records|entries|.*أخبار")
_PART_OF_A_ROW = re.compile(
    r"(?i)comment|repl|related|associat|image|photo|media|caption|paragraph|block|embed|link|tag|author|تعليق"
)


class _Piece(NamedTuple):
    text: str  # as it was saved
    line: int
    value: Cells | None = None  # None for what stands between values


def json_records(file: OpenFile, encoding: str, options: ReadOptions) -> Iterator[Record]:
    positions = count()
    for _, line, value in _pieces(file, encoding):
        for row in () if value is None else _rows_in(value, options) or [value]:
            position = next(positions)
            where = f"{file.name}, line {line}" if row is value else f"{file.name}, row {position + 1}"
            _refuse_columns(row, options, where)
            yield Record(where, row, position)


def add_to_json(file: OpenFile, layout: Layout, added: Mapping[int, Cells], path: Path) -> None:
    encoding, options, positions = layout.encoding, layout.options, count()
    escapes = {"ensure_ascii": not encoding.lower().startswith("utf")}
    with path.open("w", encoding=encoding, errors="backslashreplace", newline="") as output:
        for text, _, value in _pieces(file, encoding):
            if value is not None and (rows := _rows_in(value, options)) and rows[0] is not value:
                for row in rows:
                    row.update(added.get(next(positions), {}))
                text = to_json(value, indent=2 if "\n" in text else None, **escapes)
            elif value is not None and (keys := added.get(next(positions))):
                own = text[:-1].rstrip()
                indent = re.match(r"\{(\s*)", text)[1] or " "  # type: ignore[index]
                text = own + f",{indent}" * bool(value) + to_json(keys, **escapes)[1:-1] + text[len(own) :]
            output.write(text)


def _rows_in(value: Cells, options: ReadOptions) -> list[Cells]:
    """The objects that hold articles: `value` itself, or those that it wraps, as in `{"items": [...]}`."""
    flat = by_dotted_path(value)
    column = find_columns(flat, options).get("article")
    wrapped = []
    for name, inner in value.items():
        if _PART_OF_A_ROW.search(name):
            continue
        objects = [item for item in (inner if isinstance(inner, list) else [inner]) if isinstance(item, dict)]
        found = [_rows_in(item, options) for item in objects]
        if column and any(row is inner for rows in found for row in rows):
            continue  # one object with a text, such as a translation, belongs to the story beside it
        inner_rows = [by_dotted_path(row) for rows in found for row in rows]
        if inner_rows and (_LIST_OF_ROWS.fullmatch(name) or not _are_parts(inner_rows, flat, options)):
            wrapped += [row for item, rows in zip(objects, found, strict=True) for row in rows or [item]]
    return wrapped or ([value] if column else [])


def _are_parts(inner: list[Cells], outer: Cells, options: ReadOptions) -> bool:
    """Whether `inner` belongs to the story `outer`, which is otherwise a wrapper that describes itself."""
    own, theirs = find_columns(outer, options), [find_columns(row, options) for row in inner]
    have_headlines = any("headline" in columns for columns in theirs)
    if "article" not in own:  # paragraphs under their story's headline
        return "headline" in own and not have_headlines
    if have_headlines and len(inner) > 1 and "headline" not in own:
        return False
    lengths = (
        len(str(row.get(columns.get("article", "")))) for row, columns in zip(inner, theirs, strict=True)
    )
    return max(lengths) <= len(str(outer[own["article"]]))


def _refuse_columns(row: Cells, options: ReadOptions, where: str) -> None:
    """`{"article": [...], "headline": [...]}` is a table, which would pass for one story's paragraphs."""
    sizes = {len(value) if _is_column(value) else 0 for value in row.values()}
    if len(row) > 1 and len(sizes) == 1 and sizes.pop() > 1 and "article" in find_columns(row, options):
        raise FileError(f"{where}: holds columns, not rows; save it with one JSON object for each article")


def _is_column(value: Any) -> bool:
    """A list, or an object whose keys are row numbers, as pandas writes by default."""
    return isinstance(value, list) or (isinstance(value, dict) and all(map(str.isdecimal, value)))


def _pieces(file: OpenFile, encoding: str) -> Iterator[_Piece]:
    """Part the whole text into the objects that stand alone or in arrays, and what lies between them."""
    lines = read_lines(file, encoding, _PIECE, as_saved=True)
    decoder = json.JSONDecoder(strict=False)
    text, start, line, depth = "", 0, 1, 0

    def take(end: int, value: Cells | None = None) -> _Piece:
        nonlocal start, line
        piece = _Piece(text[start:end], line, value)
        start, line = end, line + piece.text.count("\n")
        return piece

    def read_more() -> bool:
        nonlocal text, start
        pieces, size = [text[start:]], 0
        while size <= max(len(pieces[0]), _PIECE) and (piece := next(lines, None)) is not None:
            pieces.append(piece)
            size += len(piece)
        text, start = "".join(pieces), 0
        return size > 0

    while start < len(text) or read_more():
        yield take(_BETWEEN_ROWS.match(text, start).end())  # type: ignore[union-attr]
        where = f"{file.name}, line {line}"
        if text.startswith(("[", "]") if depth else "[", start):
            if (depth := depth + (1 if text[start] == "[" else -1)) > MAX_NESTING:
                raise _too_deep(where)
            yield take(start + 1)
        elif start < len(text):
            try:
                value, end = decoder.raw_decode(text, start)
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or error.pos > len(text) - 12
                if cut_short and len(text) - start > MAX_RECORD_CHARACTERS:
                    raise over_limit(where, MAX_RECORD_CHARACTERS, "characters in one JSON value") from None
                if not (cut_short and read_more()):
                    raise FileError(f"{where}: not valid JSON ({error.msg})") from None
            except RecursionError:
                raise _too_deep(where) from None
            except ValueError as error:  # an integer of thousands of digits
                raise FileError(f"{where}: {error}") from None
            else:
                yield take(end, _checked(value, where))
    if depth:
        raise FileError(f"{file.name}, line {line}: the file ends before its JSON array does")


def _checked(row: Any, where: str) -> Cells:
    if not isinstance(row, dict):
        raise FileError(f"{where}: a row must be a JSON object, not {to_json(row)[:30]}")
    level: list[Any] = [row]
    for _ in range(MAX_NESTING):
        children = (item.values() if isinstance(item, dict) else item for item in level)
        if not (level := [child for group in children for child in group if isinstance(child, dict | list)]):
            return row
    raise _too_deep(where)


def _too_deep(where: str) -> FileError:
    return FileError(f"{where}: nested deeper than the limit of {MAX_NESTING} levels", "too_large")
