"""An uploaded file to rows, and rows with headlines to a file. Neither outlives its request."""

import io
import sys
import tempfile
import zipfile
from pathlib import Path, PureWindowsPath

from ..corpus.reading import ReadOptions, Row, read_rows
from ..corpus.writing import Results, write_headlines
from ..errors import InputError
from .limits import MAX_CHARACTERS, MAX_FILE_ROWS, MAX_UNPACKED_BYTES
from .refusals import Refusal

MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "jsonl": "application/jsonl",
    "txt": "text/plain; charset=utf-8",
}
# Each kind that is read, and the kind that it comes back as unless the client chooses.
KINDS = {"xlsx": "xlsx", "csv": "csv", "tsv": "csv", "json": "jsonl", "jsonl": "jsonl", "txt": "txt"}


def file_kinds(name: str, output: str | None) -> tuple[str, str]:
    kind = PureWindowsPath(name).suffix.lower()[1:]
    if kind not in KINDS:
        raise Refusal(415, "file_kind", f"name must end in one of {', '.join(f'.{kind}' for kind in KINDS)}")
    if output not in (None, *MEDIA_TYPES):
        raise Refusal(422, "invalid", f"output must be one of {', '.join(MEDIA_TYPES)}")
    return kind, output or KINDS[kind]


def read_upload(content: bytes, name: str, kind: str, article_column: str | None) -> list[Row]:
    """The client's `name` serves in messages only, and the server's own path never shows."""
    with tempfile.TemporaryDirectory(prefix="arheadline-") as folder:
        path = Path(folder, f"upload.{kind}")
        path.write_bytes(content)
        try:
            if kind == "xlsx":
                with zipfile.ZipFile(io.BytesIO(content)) as book:
                    _check_size(sum(member.file_size for member in book.infolist()), name)
            rows = _rows(path, name, ReadOptions(article_column=article_column))
        except Refusal:
            raise
        except InputError as error:
            reason = str(error).replace(str(path), name).replace("--article_column", "article_column")
            raise Refusal(422, "bad_file", reason) from error
        except Exception as error:  # a damaged workbook raises whatever its parser trips over
            raise Refusal(422, "bad_file", f"{name}: not a readable {kind} file") from error
    if not any(row.article.strip() for row in rows):
        raise Refusal(422, "bad_file", f"{name}: holds no article")
    return rows


def write_download(results: Results, kind: str) -> bytes:
    with tempfile.TemporaryDirectory(prefix="arheadline-") as folder:
        path = Path(folder, f"headlines.{kind}")
        try:
            write_headlines(results, path)
        except InputError as error:
            raise Refusal(422, "bad_file", str(error)) from error
        return path.read_bytes()


def _rows(path: Path, name: str, options: ReadOptions) -> list[Row]:
    rows: list[Row] = []
    columns: set[str] = set()
    size = 0
    for row in read_rows([str(path)], options, need_headline=False):
        if len(rows) == MAX_FILE_ROWS:
            raise Refusal(413, "file_too_large", f"{name}: over the limit of {MAX_FILE_ROWS:,} rows")
        if row.fields.get("file") == str(path):
            row.fields["file"] = name
        row.article = row.article[:MAX_CHARACTERS]  # the row's own cell stays whole
        rows.append(row)
        columns.update(row.fields)
        size += sum(map(sys.getsizeof, row.fields.values()))
        _check_size(size + 100 * len(rows) * len(columns), name)  # the table that goes back has every cell
    return rows


def _check_size(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise Refusal(413, "file_too_large", f"{name}: unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
