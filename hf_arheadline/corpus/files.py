"""Turn paths, folders, archives and standard input into open files."""

import gzip
import logging
import os
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePath
from typing import IO

from ..errors import InputError
from .disk import naming_full_tmpdir, temporary_folder
from .file_errors import FileError
from .limits import MAX_EXPANSION, max_unpacked_bytes

logger = logging.getLogger(__name__)

MANIFEST = "arheadline.json"  # marks a prepared folder
STANDARD_INPUT = "standard input"
PAGE_SUFFIXES = (".html", ".htm")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".ninjs")
XML_SUFFIXES = (".xml", ".wxr", ".rss", ".atom", ".nitf", ".newsml")
SQLITE_SUFFIXES = (".sqlite", ".sqlite3", ".db")
MARKDOWN_SUFFIXES = (".md", ".markdown")
ARCHIVE_SUFFIXES = (".gz", ".zip")
SUFFIXES = (
    *(".csv", ".tsv", *WORKBOOK_SUFFIXES, *JSON_SUFFIXES, ".parquet", *XML_SUFFIXES, *SQLITE_SUFFIXES),
    *(".txt", *MARKDOWN_SUFFIXES, ".docx", *PAGE_SUFFIXES, *ARCHIVE_SUFFIXES),
)
_HIDDEN = re.compile(r"(^|[/\\])(\.(?![./])|~\$|__MACOSX|Thumbs\.db$)")
_ABOUT_THE_FOLDER = re.compile(r"(?i)(readme|licen[cs]e|changelog|notes|sitemap|robots|اقرأني|ملاحظات)\.")
# zipfile raises RuntimeError for a password or an unknown method.
_ARCHIVE_FAULTS = (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


@dataclass
class OpenFile:
    name: str  # for messages
    suffix: str  # in lower case
    stream: IO[bytes]  # seekable


def open_files(source: str, kinds: tuple[str, ...] = SUFFIXES) -> Iterator[OpenFile]:
    """Yield each file of `source` in order. A file is closed when the next is asked for."""
    if source == "-":
        (copy := _copy_of(sys.stdin.buffer)).seek(0)
        yield OpenFile(STANDARD_INPUT, ".txt", copy)
        return
    for path in list_files(Path(source), kinds):
        with path.open("rb") as stream:
            name = os.fsencode(path).decode(errors="backslashreplace")  # Arabic even in an ASCII locale
            file = OpenFile(name, path.suffix.lower(), stream)
            if file.suffix in ARCHIVE_SUFFIXES:
                yield from _unpack(file, max_unpacked_bytes(path.stat().st_size), kinds)
            else:
                yield file


def list_files(path: Path, kinds: tuple[str, ...] = SUFFIXES) -> list[Path]:
    if not path.is_dir():
        return [path]
    if (path / MANIFEST).exists():
        raise InputError(f"{path} is a prepared folder; name one of its splits, such as {path}/train.parquet")
    names = [str(file.relative_to(path)) for file in path.rglob("*") if file.is_file()]
    # A corpus that was prepared into the folder of its own inputs is not more input.
    prepared = [PurePath(name).parent for name in names if PurePath(name).name == MANIFEST]
    names = [name for name in names if PurePath(name).parent not in prepared]
    return [path / name for name in _choose_data_files(names, str(path), kinds)]


def check_expansion(archive: zipfile.ZipFile, limit: int, name: str) -> None:
    # zipfile never returns more of a member than the size that it declares.
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise expands_too_far(name)


@lru_cache(maxsize=1)
def _copy_of(standard_input: IO[bytes]) -> IO[bytes]:
    """The copy stays open, because a table is read again when its column is added."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    with naming_full_tmpdir(STANDARD_INPUT):
        shutil.copyfileobj(standard_input, copy)
        copy.flush()
    return copy


def _choose_data_files(names: list[str], where: str, kinds: tuple[str, ...]) -> list[str]:
    visible = [name for name in names if not _HIDDEN.search(name)]
    # A browser saves the frames and scripts of x.html in x_files.
    parts = {f"{name.rpartition('.')[0]}_files" for name in visible if name.lower().endswith(PAGE_SUFFIXES)}
    visible = [name for name in visible if parts.isdisjoint(map(str, PurePath(name).parents))]
    chosen = [name for name in visible if name.lower().removesuffix(".gz").endswith(kinds)]
    chosen = [name for name in chosen if not _ABOUT_THE_FOLDER.match(PurePath(name).name)] or chosen
    if not chosen:
        raise FileError(f"{where}: holds no data file ({', '.join(kinds)})", "no_article")
    if skipped := sorted(set(visible) - set(chosen)):
        logger.warning("%s: skipping %d other file(s), such as %s", where, len(skipped), skipped[0])
    return sorted(chosen, key=lambda name: (re.sub(r"\d+", lambda run: run[0].zfill(20), name), name))


def _unpack(file: OpenFile, limit: int, kinds: tuple[str, ...]) -> Iterator[OpenFile]:
    try:
        if file.suffix == ".gz":
            yield from _copy_out(gzip.GzipFile(fileobj=file.stream), file.name, file.name[:-3], limit)
            return
        archive = zipfile.ZipFile(file.stream)
        check_expansion(archive, limit, file.name)
        members = [member.filename for member in archive.infolist() if not member.is_dir()]
        for member in _choose_data_files(members, file.name, kinds):
            yield from _copy_out(archive.open(member), f"{file.name}/{member}", member, limit)
    except _ARCHIVE_FAULTS as error:
        raise FileError(f"{file.name}: cannot be unpacked ({error})") from error


def _copy_out(packed: IO[bytes] | gzip.GzipFile, name: str, inner: str, limit: int) -> Iterator[OpenFile]:
    """Unpack to disk, because workbooks and databases are read out of order."""
    if inner.lower().endswith(ARCHIVE_SUFFIXES):
        raise FileError(
            f"{name}: an archive inside an archive is not read; unpack the outer one", "unknown_kind"
        )
    with packed, temporary_folder(name) as folder, (folder / "copy").open("w+b") as copy:
        while chunk := packed.read(1 << 20):
            copy.write(chunk)
            if copy.tell() > limit:
                raise expands_too_far(name)
        copy.seek(0)
        yield OpenFile(name, PurePath(inner).suffix.lower(), copy)


def expands_too_far(name: str) -> FileError:
    message = f"{name}: unpacks to more than {MAX_EXPANSION} times its size, which is the limit"
    return FileError(message, "too_large")
