"""Bytes to lines of text, strictly: a byte that does not fit is an error, never a wrong letter."""

import io
import logging
import re
from collections.abc import Generator, Iterable

from .file_errors import FileError, over_limit
from .files import OpenFile

logger = logging.getLogger(__name__)

_ARABIC_IN_UTF8 = re.compile(rb"(?:[\xd8\xd9][\x80-\xbf]){3}")
_CANDIDATES = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1256", "iso8859_6"]


def detect_encoding(file: OpenFile) -> str:
    file.stream.seek(0)
    encoding = guess_encoding(file.stream.read(1 << 18))
    if encoding is None:
        raise FileError(f"{file.name}: cannot tell its encoding; name it with --encoding", "encoding")
    if not encoding.startswith("utf"):
        logger.warning("%s: reading it as %s; --encoding names another", file.name, encoding)
    return encoding


def guess_encoding(sample: bytes) -> str | None:
    # Any bytes are valid Windows-1256, so damaged UTF-8 must not be left to the detector.
    if _ARABIC_IN_UTF8.search(sample) or (sample.isascii() and b"\0" not in sample):
        return "utf_8"
    from charset_normalizer import from_bytes

    match = from_bytes(sample, cp_isolation=_CANDIDATES).best()
    return match.encoding if match else None


def unknown_encoding(encoding: str) -> FileError:
    return FileError(f"unknown encoding {encoding!r}; try utf-8, utf-16 or windows-1256", "encoding")


def read_lines(
    file: OpenFile, encoding: str, longest: int, as_saved: bool = False
) -> Generator[str, None, None]:
    """Yield the file's lines from its start. A line over `longest` comes in pieces.

    Lines end in LF and have no byte-order mark, unless they are wanted `as_saved`.
    """
    file.stream.seek(0)
    try:
        text = io.TextIOWrapper(file.stream, encoding, newline="" if as_saved else None)  # type: ignore[type-var]
    except LookupError as error:
        raise unknown_encoding(encoding) from error
    number = 1
    try:
        while line := text.readline(longest):
            number += line.endswith("\n")
            yield line if as_saved else line.removeprefix("\ufeff")
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            number += error.object[: error.start].count(b"\n")
        raise FileError(
            f"{file.name}, line {number}: not valid {encoding}; mend it, or name another --encoding",
            "encoding",
        ) from error
    finally:
        if not file.stream.closed:
            text.detach()  # the file may be read again


def joined(pieces: Iterable[str], limit: int, name: str, what: str) -> str:
    """The whole text. Reading stops as soon as it is over the `limit` for `what` it is."""
    text = io.StringIO()
    for piece in pieces:
        text.write(piece)
        if text.tell() > limit:
            raise over_limit(name, limit, f"characters for {what}")
    return text.getvalue()
