"""Write one headline for every row, as the rows come."""

import csv
import json
import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .files import list_files
from .reading import Row

HEADLINE_COLUMN = "generated_headline"
Results = Iterable[tuple[Row, str]]


def check_output(output: Path | None, inputs: Sequence[str], overwrite: bool) -> None:
    """Refuse an output that cannot be written or would replace something, before any work is done."""
    if output is None:
        return
    _check_suffix(output)
    if not output.exists():
        return
    if output.is_dir():
        raise InputError(f"{output} is a folder; --output takes a file")
    paths = [Path(source) for source in inputs if source != "-" and Path(source).exists()]
    if any(output.samefile(file) for path in paths for file in list_files(path)):
        raise InputError(f"{output} is also an input; choose another output")
    if not overwrite:
        raise InputError(f"{output} exists; pass --overwrite to replace it")


def write_headlines(results: Results, output: Path | None) -> None:
    """Write to standard output, or to a file that appears only once it is whole."""
    if output is None:
        _write_lines(results, sys.stdout)
        return
    _check_suffix(output)
    suffix = output.suffix.lower()
    target = output.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".arheadline-{os.getpid()}.partial")
    encoding = "utf-8-sig" if suffix == ".csv" else "utf-8"  # Excel needs the mark to show Arabic
    try:
        with partial.open("w", encoding=encoding, errors="backslashreplace", newline="") as file:
            _WRITERS[suffix](results, file)
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _check_suffix(output: Path) -> None:
    if output.suffix.lower() not in _WRITERS:
        raise InputError(f"{output}: the output must end in one of {', '.join(_WRITERS)}")


def _write_lines(results: Results, file: IO[str]) -> None:
    for _, headline in results:
        print(" ".join(headline.splitlines()), file=file, flush=file is sys.stdout)


def _write_json_lines(results: Results, file: IO[str]) -> None:
    for row, headline in results:
        # JSON has no NaN, which is the one value that differs from itself.
        fields = {name: value if value == value else None for name, value in row.fields.items()}
        print(_to_json({**fields, HEADLINE_COLUMN: headline}), file=file)


def _write_csv(results: Results, file: IO[str]) -> None:
    # A late row may bring a new column, so rows wait on disk until the header is known.
    names: dict[str, None] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="backslashreplace", newline="\n") as waiting:
        for row, headline in results:
            names.update(dict.fromkeys(row.fields))
            _write_json_lines([(row, headline)], waiting)
        header = [*(name for name in names if name != HEADLINE_COLUMN), HEADLINE_COLUMN]
        writer = csv.writer(file)
        writer.writerow(map(_csv_cell, header))
        waiting.seek(0)
        for fields in map(json.loads, waiting):
            writer.writerow(_csv_cell(fields.get(name)) for name in header)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        return _to_json(value)
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        is_number = value.lstrip("+-").replace(".", "", 1).isdecimal()
        return value if is_number else f"'{value}"  # a spreadsheet would run it as a formula
    return value


def _to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


_WRITERS = {".txt": _write_lines, ".jsonl": _write_json_lines, ".csv": _write_csv}
