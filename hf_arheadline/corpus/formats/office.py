"""The zip archives of XML parts that xlsx, ods and docx files are."""

import errno
import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from lxml import etree

from ...errors import InputError
from ..file_errors import FileError, over_limit
from ..files import OpenFile, check_expansion
from ..limits import MAX_DOCUMENT_TAGS, max_unpacked_bytes

Element = Any  # lxml has no type hints of its own
# What zipfile, lxml and openpyxl raise for a part that is missing or not what it should be.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    SyntaxError,
    LookupError,
    AttributeError,
    ValueError,
    TypeError,
)


@contextmanager
def open_package(file: OpenFile) -> Iterator[zipfile.ZipFile]:
    try:
        limit = max_unpacked_bytes(file.stream.seek(0, io.SEEK_END))
        with zipfile.ZipFile(file.stream) as package:
            check_expansion(package, limit, file.name)
            yield package
    except (*_DAMAGE, OSError) as error:
        # A damaged offset gives EINVAL, and the parsers' own OSErrors have no number. A full disk has one.
        if isinstance(error, InputError) or getattr(error, "errno", None) not in (None, errno.EINVAL):
            raise
        raise FileError(
            f"{file.name}: not a readable {file.suffix[1:]} file ({error}); it is damaged or has a password"
        ) from error


def parse_part(package: zipfile.ZipFile, part: str, name: str) -> Element:
    with package.open(part) as stream:
        if sum(piece.count(b"<") for piece in _pieces(stream)) > MAX_DOCUMENT_TAGS:
            raise over_limit(f"{name}, {part}", MAX_DOCUMENT_TAGS, "XML tags")
    with package.open(part) as stream:
        return etree.parse(stream, etree.XMLParser(resolve_entities=False, remove_comments=True)).getroot()


def serialize(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)


def copy_package(package: zipfile.ZipFile, changed: Mapping[str, Iterable[bytes]], path: Path) -> None:
    """Every part that is not `changed` is copied byte for byte: charts, pictures, macros and all."""
    with zipfile.ZipFile(path, "w") as copy:
        for part in package.infolist():
            entry = zipfile.ZipInfo(part.filename, part.date_time)
            entry.compress_type, entry.file_size = part.compress_type, part.file_size
            with package.open(part) as source, copy.open(entry, "w") as target:
                target.writelines(changed.get(part.filename) or _pieces(source))


def _pieces(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(1 << 20), b"")


def first_free_column(start: int, count: int, is_used: Callable[[int], bool]) -> int:
    """The first of `count` unused columns in a row, from `start` on."""
    while used := [column for column in range(start, start + count) if is_used(column)]:
        start = used[-1] + 1
    return start
