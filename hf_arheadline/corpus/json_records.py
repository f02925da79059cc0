"""Records from a JSON array or from JSON Lines, one at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..errors import InputError
from .columns import ReadOptions, find_columns
from .limits import MAX_NESTING, MAX_RECORD_CHARACTERS
from .tables import Record

_BETWEEN_ROWS = re.compile(r"(?:[\s,]++|```\w*)*+")  # with the fence of a Markdown block


def json_records(lines: Iterator[str], name: str, options: ReadOptions) -> Iterator[Record]:
    for line, value in _values(lines, name):
        where = f"{name}, line {line}"
        if not isinstance(value, dict):
            raise InputError(f"{where}: a row must be a JSON object, not {json.dumps(value)[:30]}")
        _check_nesting(value, where)
        lists = [item for item in value.values() if _is_list_of_objects(item)]
        if len(lists) == 1 and "article" not in find_columns(value, options):  # as in {"data": [...]}
            yield from ((f"{name}, row {number}", row) for number, row in enumerate(lists[0], 1))
        else:
            yield where, value


def _values(lines: Iterator[str], name: str) -> Iterator[tuple[int, Any]]:
    """Yield each top-level value, or each item of a top-level array, with the line that it starts on."""
    decoder = json.JSONDecoder(strict=False)
    text, start, line, in_array = "", 0, 1, False

    def advance(end: int) -> None:
        nonlocal start, line
        start, line = end, line + text.count("\n", start, end)

    def read_more() -> bool:
        nonlocal text, start
        pieces, size = [text[start:]], 0
        while size <= max(len(pieces[0]), 1 << 16) and (piece := next(lines, None)) is not None:
            pieces.append(piece)
            size += len(piece)
        text, start = "".join(pieces), 0
        return size > 0

    while start < len(text) or read_more():
        advance(_BETWEEN_ROWS.match(text, start).end())  # type: ignore[union-attr]
        if text.startswith("]" if in_array else "[", start):
            in_array = not in_array
            advance(start + 1)
        elif start < len(text):
            try:
                value, end = decoder.raw_decode(text, start)
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or error.pos > len(text) - 12
                if cut_short and len(text) - start > MAX_RECORD_CHARACTERS:
                    limit = f"{MAX_RECORD_CHARACTERS:,} characters"
                    raise InputError(f"{name}, line {line}: a JSON value over the limit of {limit}") from None
                if not (cut_short and read_more()):
                    raise InputError(f"{name}, line {line}: not valid JSON ({error.msg})") from None
            except RecursionError:
                raise _too_deep(f"{name}, line {line}") from None
            except ValueError as error:  # an integer of thousands of digits
                raise InputError(f"{name}, line {line}: {error}") from None
            else:
                yield line, value
                advance(end)
    if in_array:
        raise InputError(f"{name}, line {line}: the file ends before its JSON array does")


def _is_list_of_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _check_nesting(row: dict[str, Any], where: str) -> None:
    level: list[Any] = [row]
    for _ in range(MAX_NESTING):
        children = (item.values() if isinstance(item, dict) else item for item in level)
        level = [child for group in children for child in group if isinstance(child, dict | list)]
        if not level:
            return
    raise _too_deep(where)


def _too_deep(where: str) -> InputError:
    return InputError(f"{where}: nested deeper than the limit of {MAX_NESTING} levels")
