"""The rows of a corpus while it is being prepared."""

import pickle
import re
from array import array
from collections.abc import Iterator
from typing import IO, NamedTuple

_WORD = re.compile(r"[^\W_]+")


class Pair(NamedTuple):
    article: str
    headline: str
    source: str
    date: str


class PairsOnDisk:
    """A list of pairs whose text stays in a scratch file. Append them all first, then read."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets = array("q", [0])

    def append(self, pair: Pair) -> None:
        self._offsets.append(self._offsets[-1] + self._file.write(pickle.dumps(tuple(pair))))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: int) -> Pair:
        self._file.seek(self._offsets[row])
        return Pair(*pickle.loads(self._file.read(self._offsets[row + 1] - self._offsets[row])))

    def __iter__(self) -> Iterator[Pair]:
        return map(self.__getitem__, range(len(self)))


def words_of(text: str) -> list[str]:
    """The words by which cleaned texts are compared: no case and no punctuation."""
    return _WORD.findall(text.lower())
