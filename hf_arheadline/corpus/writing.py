"""Write one headline, or several suggestions, for every row, as the rows come."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from .disk import naming_full_disk
from .files import list_files
from .reading import Row
from .spreadsheets import Cells, to_json, write_csv, write_xlsx

HEADLINE_COLUMN = "generated_headline"
OUTPUT_SUFFIXES = (".txt", ".jsonl", ".csv", ".xlsx")
Suggestion = Mapping[str, Any]  # summary_text, score and new_words
Headlines = str | Sequence[Suggestion]  # best first
Results = Iterable[tuple[Row, Headlines]]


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
        with naming_full_disk("standard output"):
            _print(results)
        return
    _check_suffix(output)
    target = output.resolve()
    partial = target.with_name(f".arheadline-{os.getpid()}.partial")
    try:
        with naming_full_disk(output):
            target.parent.mkdir(parents=True, exist_ok=True)
            _write_file(results, partial, output.suffix.lower())
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _check_suffix(output: Path) -> None:
    if output.suffix.lower() not in OUTPUT_SUFFIXES:
        raise InputError(f"{output}: the output must end in one of {', '.join(OUTPUT_SUFFIXES)}")


def _write_file(results: Results, path: Path, suffix: str) -> None:
    if suffix in (".csv", ".xlsx"):
        write = write_csv if suffix == ".csv" else write_xlsx
        write(_table_rows(results), path, [HEADLINE_COLUMN])
        return
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        (_write_lines if suffix == ".txt" else _write_json_lines)(results, file)


def _write_lines(results: Results, file: IO[str]) -> None:
    for _, headlines in results:
        print(_line(_texts(headlines)), file=file)


def _print(results: Results) -> None:
    for _, headlines in results:
        for one in () if isinstance(headlines, str) else headlines:
            print(_line([one["summary_text"], f"{one['score']:.2f}", " ".join(one["new_words"])]))
        print(_line([headlines]) if isinstance(headlines, str) else "", flush=True)


def _line(cells: list[str]) -> str:
    return "\t".join(" ".join(text.replace("\t", " ").splitlines()) for text in cells)


def _write_json_lines(results: Results, file: IO[str]) -> None:
    for row, headlines in results:
        added: Cells = {HEADLINE_COLUMN: _texts(headlines)[0]}
        if not isinstance(headlines, str):
            added["suggestions"] = [dict(suggestion) for suggestion in headlines]
        print(to_json(_own_fields(row) | added), file=file)


def _table_rows(results: Results) -> Iterator[tuple[Cells, Cells]]:
    for row, headlines in results:
        added: Cells = {HEADLINE_COLUMN: _texts(headlines)[0]}
        for rank, suggestion in enumerate(() if isinstance(headlines, str) else headlines, 1):
            number = f"_{rank}" if rank > 1 else ""
            added[f"{HEADLINE_COLUMN}{number}"] = suggestion["summary_text"]
            added[f"generated_score{number}"] = suggestion["score"]
            added[f"generated_new_words{number}"] = " ".join(suggestion["new_words"])
        yield _own_fields(row), added


def _texts(headlines: Headlines) -> list[str]:
    if isinstance(headlines, str):
        return [headlines]
    return [suggestion["summary_text"] for suggestion in headlines] or [""]


def _own_fields(row: Row) -> Cells:
    # JSON has no NaN, which is the one value that differs from itself.
    return {name: value if value == value else None for name, value in row.fields.items()}
