"""Write the rows of an input back with what was added to them: headlines, or anything else."""

import logging
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from .disk import atomic_file, naming_full_disk
from .files import WORKBOOK_SUFFIXES, list_files
from .formats.records import Added
from .reading import Row

__all__ = ["Added", "check_output", "write_headlines", "write_rows"]

logger = logging.getLogger(__name__)

HEADLINE_COLUMN = "generated_headline"
OUTPUT_SUFFIXES = (".txt", ".jsonl", ".json", ".csv", ".tsv", ".xlsx")
SAME_KIND_SUFFIXES = (".xlsm", ".ods", ".parquet")  # written only from one file of the same kind
Result = Mapping[str, Any]  # as the pipeline gives it
Headlines = str | Result | Sequence[Result]  # one headline, or suggestions with the best first
Results = Iterable[tuple[Row, Headlines]]


def check_output(output: Path | None, inputs: Sequence[str], overwrite: bool) -> None:
    """Before any work is done: refuse an output that cannot be written, and name what it would not keep."""
    if output is None:
        return
    paths = [Path(source) for source in inputs if source != "-" and Path(source).exists()]
    files = [file for path in paths for file in list_files(path)]
    _check_suffix(output)
    suffix, names = output.suffix.lower(), [file.name for file in files]
    if suffix in SAME_KIND_SUFFIXES and [Path(name).suffix.lower() for name in names] != [suffix]:
        raise InputError(
            f"{output}: only a {suffix} file comes back as {suffix}; write .xlsx, .csv or .jsonl"
        )
    if output.is_dir():
        raise InputError(f"{output} is a folder; --output takes a file")
    if output.exists() and any(output.samefile(file) for file in files):
        raise InputError(f"{output} is also an input; choose another output")
    if output.exists() and not overwrite:
        raise InputError(f"{output} exists; pass --overwrite to replace it")
    if loss := describe_loss(names, suffix):
        logger.warning("%s", loss)


def describe_loss(names: Sequence[str], suffix: str) -> str | None:
    """What an output ending in `suffix` cannot keep of the workbooks among the files `names`."""
    books = [name for name in names if name.lower().removesuffix(".gz").endswith(WORKBOOK_SUFFIXES)]
    if not books or suffix not in (".csv", ".tsv", *WORKBOOK_SUFFIXES):
        return None
    own = Path(books[0].lower().removesuffix(".gz")).suffix
    if len(names) == 1 and own == suffix:
        return None
    loss = f"{books[0]}: {suffix} gets its values, but no formulas, formats, links, charts or pictures"
    if len(names) > 1 or suffix != ".xlsx":
        loss += ", and only the sheets with articles, as one table"
    if len(names) > 1:
        return f"{loss}; to keep them, give one workbook at a time"
    return f"{loss}; to keep them, " + ("save it as .xlsx first" if own == ".xls" else f"write {own}")


def write_rows(results: Iterable[tuple[Row, Added]], output: Path) -> None:
    """The file appears only once it is whole. Where it can, it is the input's own file with more columns."""
    _check_suffix(output)
    with atomic_file(output) as path:
        if output.suffix.lower() == ".txt":
            with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
                file.writelines(f"{added.line}\n" for _, added in results)
            return
        from .output_tables import HeldRows, write_table

        with tempfile.TemporaryFile(dir=path.parent) as scratch:
            write_table(HeldRows(results, scratch), path)


def write_headlines(results: Results, output: Path | None) -> None:
    """Write to a file or, as the rows come, to standard output."""
    if output is not None:
        write_rows(((row, _added(headlines)) for row, headlines in results), output)
        return
    with naming_full_disk("standard output"):
        for _, headlines in results:
            if isinstance(headlines, str | Mapping):
                print(_added(headlines).line, flush=True)
                continue
            for one in headlines:
                details = (f"{one['score']:.2f}", " ".join(one["new_words"]), *_set_of(one).values())
                print(_line([one["summary_text"], *details]))
            print(flush=True)


def _check_suffix(output: Path) -> None:
    if output.suffix.lower() not in (suffixes := (*OUTPUT_SUFFIXES, *SAME_KIND_SUFFIXES)):
        raise InputError(f"{output}: the output must end in one of {', '.join(suffixes)}")


def _added(headlines: Headlines) -> Added:
    headlines = {"summary_text": headlines} if isinstance(headlines, str) else headlines
    ranked = [headlines] if isinstance(headlines, Mapping) else headlines
    best = ranked[0] if ranked else {"summary_text": ""}
    cells = {HEADLINE_COLUMN: best["summary_text"], **_set_of(best)}
    warnings = {name: best[name] for name in ("doubtful", "unmet") if best.get(name)}
    keys = cells | warnings
    if not isinstance(headlines, Mapping):
        keys["suggestions"] = [dict(suggestion) for suggestion in headlines]
        for rank, suggestion in enumerate(headlines, 1):
            number = f"_{rank}" if rank > 1 else ""
            cells[f"{HEADLINE_COLUMN}{number}"] = suggestion["summary_text"]
            cells[f"generated_score{number}"] = suggestion["score"]
            cells[f"generated_new_words{number}"] = " ".join(suggestion["new_words"])
    line = _line([*(one["summary_text"] for one in ranked), *_set_of(best).values()])
    return Added(keys, cells, line, marked=bool(warnings))


def _set_of(result: Result) -> dict[str, str]:
    """The further headlines of `headline_set`."""
    return {f"generated_{name}": result[name] for name in ("alert", "search") if name in result}


def _line(cells: list[str]) -> str:
    return "\t".join(" ".join(text.replace("\t", " ").splitlines()) for text in cells)
