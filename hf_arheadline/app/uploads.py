"""An uploaded file to rows, and back with its headlines. Nothing of it stays on disk between the two."""

import io
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from ..corpus.columns import by_dotted_path
from ..corpus.file_errors import FileError
from ..corpus.files import SUFFIXES
from ..corpus.formats.workbooks import describe_skipped
from ..corpus.output_tables import free_names
from ..corpus.reading import ReadOptions, Row, read_rows
from ..corpus.unusable import why_unusable
from ..corpus.writing import HEADLINE_COLUMN, SAME_KIND_SUFFIXES, Headlines, describe_loss, write_headlines
from ..errors import InputError
from .limits import MAX_CHARACTERS, MAX_FILE_ROWS, MAX_UNPACKED_BYTES
from .refusals import Refusal

MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "xlsm": "application/vnd.ms-excel.sheet.macroEnabled.12",
    "ods": "application/vnd.oasis.opendocument.spreadsheet",
    "csv": "text/csv",  # in the upload's own encoding
    "tsv": "text/tab-separated-values",
    "json": "application/json",
    "jsonl": "application/jsonl",
    "parquet": "application/vnd.apache.parquet",
    "txt": "text/plain; charset=utf-8",
}
KINDS = [suffix[1:] for suffix in SUFFIXES if suffix != ".gz"]


def check_kinds(name: str, output: str | None) -> None:
    if (kind := _kind(name)) not in KINDS:
        endings = ", ".join(f".{kind}" for kind in KINDS)
        raise Refusal(
            415, "file_kind", f"name must end in one of {endings}", cause="unknown_kind", kinds=KINDS
        )
    outputs = [other for other in MEDIA_TYPES if other == kind or f".{other}" not in SAME_KIND_SUFFIXES]
    if output not in (None, *outputs):
        raise Refusal(422, "invalid", f"output must be one of {', '.join(outputs)}")


@dataclass(frozen=True)
class Upload:
    content: bytes
    name: str  # the client's, which serves in messages only
    output: str  # the kind that comes back
    rows: list[Row]

    @classmethod
    def read(cls, content: bytes, name: str, output: str | None, options: ReadOptions) -> "Upload":
        check_kinds(name, output)
        with _saved(content, name) as path:
            try:
                rows = _rows(path, name, options)
            except (Refusal, InputError):
                raise
            except Exception as error:  # a damaged file raises whatever its parser trips over
                raise FileError(f"{name}: not a readable {_kind(name)} file") from error
            if not any(row.article.strip() for row in rows):
                raise FileError(f"{name}: holds no article", "no_article")
        return cls(content, name, output or _own_output(_kind(name), rows), rows)

    @property
    def article_column(self) -> str | None:
        tables = (row for row in self.rows if row.layout.kind != "document")
        return next((row.columns["article"] for row in tables if "article" in row.columns), None)

    @property
    def columns(self) -> list[str]:
        """Those that hold text, and so could be the article."""
        cells = (cell for row in self.rows[:100] for cell in by_dotted_path(row.fields).items())
        names = dict.fromkeys(name for name, value in cells if isinstance(value, str) and value.strip())
        return list(names)[:100] if self.article_column else []

    @property
    def places(self) -> list[str]:
        has_sheets = len({row.layout.sheet for row in self.rows}) > 1
        return [
            row.place if has_sheets else row.place.removeprefix(f"{row.layout.sheet}!") for row in self.rows
        ]

    @property
    def notices(self) -> list[dict[str, Any]]:
        """What the user should know before the headlines are written."""
        notices: list[dict[str, Any]] = []
        if sheets := list(self.rows[0].layout.skipped_sheets):
            message = describe_skipped(sheets)
            notices.append({"code": "sheets_skipped", "message": message, "sheets": sheets})
        files = list(dict.fromkeys(row.layout.file for row in self.rows))
        if loss := describe_loss(files, f".{self.output}"):
            notices.append({"code": "values_only", "message": loss})
        [column] = free_names([HEADLINE_COLUMN], {name for row in self.rows for name in row.fields}).values()
        if column != HEADLINE_COLUMN and self.output != "txt":
            message = f"the file's own {HEADLINE_COLUMN} is kept; the new headlines are in {column}"
            notices.append({"code": "column_kept", "message": message, "column": column})
        return notices

    @property
    def download_name(self) -> str:
        return f"{PureWindowsPath(self.name).stem}-headlines.{self.output}"

    def with_headlines(self, results: Sequence[Headlines]) -> bytes:
        """`results` has each row's result, or its list of suggestions."""
        with _saved(self.content, self.name) as path:
            rows = (_renamed(row, self.name, str(path)) for row in self.rows)
            write_headlines(
                zip(rows, results, strict=True), output := path.with_name(f"headlines.{self.output}")
            )
            return output.read_bytes()


def _kind(name: str) -> str:
    return PureWindowsPath(name).suffix.lower()[1:]


def _own_output(kind: str, rows: list[Row]) -> str:
    """The user's own format, if it takes a column. Else text for one story, and a workbook for more."""
    layout = rows[0].layout
    if layout.kind == "csv" and kind not in ("csv", "tsv"):
        return "tsv" if layout.delimiter == "\t" else "csv"
    if layout.kind == "json" and kind not in ("json", "zip"):
        return "jsonl"
    if layout.kind == "document" and len(rows) == 1:
        return "txt"
    return kind if kind in MEDIA_TYPES and kind != "txt" else "xlsx"


@contextmanager
def _saved(content: bytes, name: str) -> Iterator[Path]:
    """Yield the upload as a file, and turn its faults into refusals that never show the server's own path."""
    with tempfile.TemporaryDirectory(prefix="arheadline-") as folder:
        path = Path(folder, f"upload.{_kind(name)}")
        path.write_bytes(content)
        try:
            yield path
        except InputError as error:
            reason = str(error).replace(str(path), name).replace(folder, "").replace(" --", " ")
            cause, choices = (error.cause, error.choices) if isinstance(error, FileError) else ("damaged", {})
            status, code = (413, "file_too_large") if cause == "too_large" else (422, "bad_file")
            raise Refusal(status, code, reason, cause=cause, **choices) from error


def _rows(path: Path, name: str, options: ReadOptions) -> list[Row]:
    with path.open("rb") as file:
        _check_unpacked(file, name)
    rows: list[Row] = []
    columns: set[str] = set()
    size = 0
    for row in read_rows([str(path)], options, need_headline=False):
        if len(rows) == MAX_FILE_ROWS:
            raise FileError(f"{name}: over the limit of {MAX_FILE_ROWS:,} rows", "too_large")
        if row.layout.kind == "document":
            row.fields["file"] = row.fields["file"].replace(str(path), name)
        # The row's own cell stays whole.
        row.article = "" if why_unusable(row.article) else row.article[:MAX_CHARACTERS]
        rows.append(_renamed(row, str(path), name))
        columns.update(row.fields)
        size += sum(map(sys.getsizeof, row.fields.values()))
        _check_size(size + 100 * len(rows) * len(columns), name)  # the table that goes back has every cell
    return rows


def _check_unpacked(file: IO[bytes], name: str, depth: int = 1) -> None:
    """Workbooks and Word files are zip archives, and may come inside one."""
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            _check_size(sum(member.file_size for member in archive.infolist()), name)
            for member in archive.infolist() if depth else ():
                _check_unpacked(io.BytesIO(archive.read(member)), name, depth - 1)


def _renamed(row: Row, old: str, new: str) -> Row:
    return replace(row, layout=replace(row.layout, source=new, file=row.layout.file.replace(old, new, 1)))


def _check_size(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise FileError(f"{name}: unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB", "too_large")
