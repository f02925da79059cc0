"""Choose a corpus's validation and test rows from the days that are set aside for them."""

from hashlib import sha256

import numpy as np

from ...writing.arabic import normalize
from ..storage import Pair
from ..stories import Stories
from .layouts import Fields

MOST_ROWS = 1000
MIN_ARTICLE_WORDS = 25
HEADLINE_WORDS = range(3, 21)


def hold_out(splits: dict[str, list[Fields]]) -> dict[str, list[Fields]]:
    """Training keeps every row. A later row stays if it is whole and tells no earlier row's story."""
    rows = [(name, row) for name, split in splits.items() for row in split]
    leads = [Pair(normalize(row["article"][:1000]), normalize(row["headline"]), "", "") for _, row in rows]
    retold = Stories.of(leads).repeats_earlier(np.arange(len(rows)))
    chosen = {"train": splits["train"]}
    for split in ("validation", "test"):
        new = [row for (name, row), old in zip(rows, retold, strict=True) if name == split and not old]
        # A hash orders them alike on every machine and in every version of Python.
        chosen[split] = sorted(filter(_is_whole, new), key=lambda row: sha256(row["url"].encode()).digest())
        del chosen[split][MOST_ROWS:]
    return chosen


def _is_whole(row: Fields) -> bool:
    return len(row["article"].split()) >= MIN_ARTICLE_WORDS and len(row["headline"].split()) in HEADLINE_WORDS
