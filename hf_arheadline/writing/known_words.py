"""The words of a model's training text, as a Bloom filter: small, and no list of anyone's words."""

import base64
import re
import zlib
from collections.abc import Iterable
from hashlib import blake2b

WORD = re.compile(r"[^\W\d_ـ]+")  # letters, without the tatweel that joins «بـ» to a number
MOST_WORDS = 100_000  # with so many, one other word in a hundred passes for known
_BITS = 1 << 20


class KnownWords:
    """Saved models hold these filters, so neither their size nor the hashes may ever change."""

    def __init__(self, saved: str | None = None) -> None:
        self.bits = bytearray(_BITS // 8)
        if saved:
            self.bits = bytearray(zlib.decompressobj().decompress(base64.b64decode(saved), _BITS // 8))

    def update(self, words: Iterable[str]) -> None:
        for word in words:
            for place in _places(word):
                self.bits[place >> 3] |= 1 << (place & 7)

    def __contains__(self, word: str) -> bool:
        return all(self.bits[place >> 3] >> (place & 7) & 1 for place in _places(word))

    def saved(self) -> str:
        return base64.b64encode(zlib.compress(self.bits)).decode()


def _places(word: str) -> list[int]:
    digest = int.from_bytes(blake2b(word.encode(), digest_size=15).digest())
    return [(digest >> shift) % _BITS for shift in range(0, 120, 20)]
