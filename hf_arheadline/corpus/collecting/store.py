"""The output file, which is also the record of what has been collected."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from hashlib import blake2b
from pathlib import Path
from typing import IO

import portalocker
from yarl import URL

from ...errors import InputError
from ..disk import naming_full_disk
from ..limits import MAX_RECORD_CHARACTERS
from ..pages.article import Article
from .addresses import address, page_key

logger = logging.getLogger(__name__)

_MARK = {"collected_by": "arheadline"}  # it opens every line, so even half a line is known to be ours
_OPENING = json.dumps(_MARK)[:-1].encode()


class Store:
    def __init__(self, file: IO[bytes], path: Path) -> None:
        self._file, self._path = file, path
        self._pages: set[str] = set()
        self._stories: set[bytes] = set()
        self._size = 0
        self.rows = 0
        self._resume()

    def has(self, url: URL) -> bool:
        return page_key(url) in self._pages

    def add(self, article: Article) -> bool:
        """Append the article, unless its text is there already."""
        if _digest(article.article) in self._stories:
            return False
        line = (json.dumps(_MARK | asdict(article), ensure_ascii=False) + "\n").encode(errors="replace")
        with naming_full_disk(self._path, "free some space, and the same command carries on"):
            try:
                rest = line
                while rest:
                    rest = rest[self._file.write(rest) :]
            except OSError:
                self._file.truncate(self._size)
                raise
        self._note(article.url, article.article, len(line))
        return True

    def _resume(self) -> None:
        """Nothing is changed until every line has been recognised."""
        with open(self._file.fileno(), "rb", closefd=False) as lines:
            lines.seek(0)
            while line := lines.readline(MAX_RECORD_CHARACTERS):
                if not line.strip() and self.rows:
                    self._size += len(line)
                    continue
                if not (line.startswith(_OPENING) or _OPENING.startswith(line)):
                    raise InputError(
                        f"{self._path} holds lines that collect did not write; choose a new file"
                    )
                try:
                    row = json.loads(line)
                    self._note(row["url"], row["article"], len(line))
                except (ValueError, KeyError, AttributeError, TypeError) as error:
                    if line.endswith(b"\n") or lines.peek(1):
                        raise InputError(
                            f"{self._path}: row {self.rows + 1} is damaged; remove it"
                        ) from error
                    logger.info("%s: dropping a last line that was cut short", self._path)
                    self._file.truncate(self._size)
        if self._size:
            self._file.seek(-1, 2)
            if self._file.read(1) != b"\n":
                self._size += self._file.write(b"\n")

    def _note(self, url: str, text: str, size: int) -> None:
        if page := address(url):
            self._pages.add(page_key(page))
        self._stories.add(_digest(text))
        self._size += size
        self.rows += 1


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    if path.suffix.lower() != ".jsonl" or (path.exists() and not path.is_file()):
        raise InputError(f"{path}: the output must be a file whose name ends in .jsonl")
    path.parent.mkdir(parents=True, exist_ok=True)
    is_new = not path.exists()
    with path.open("a+b", buffering=0) as file:
        try:
            portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.AlreadyLocked as error:
            raise InputError(f"another collect is writing {path}") from error
        try:
            yield Store(file, path)
        finally:
            file.close()
            if is_new and not path.stat().st_size:
                path.unlink()


def _digest(text: str) -> bytes:
    return blake2b(" ".join(text.split()).encode(errors="replace"), digest_size=12).digest()
