"""Tell which rows tell the same story, by their headlines and the 5-word runs of their first 80 words."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from .storage import Pair, PairsOnDisk, words_of

LEAD_WORDS = 80
RUN_WORDS = 5


def lead_words(article: str) -> list[str]:
    return words_of(article[: 10 * LEAD_WORDS])[:LEAD_WORDS]


def hash_runs(words: list[str]) -> set[int]:
    # Python's hashes differ between processes. They are only ever compared for equality, so results do not.
    return set(map(hash, zip(*(words[start:] for start in range(RUN_WORDS)), strict=False)))


@dataclass(frozen=True)
class Stories:
    headlines: np.ndarray  # (rows,) hashes
    runs: np.ndarray  # (rows, runs in a lead) distinct hashes, then zeros

    @classmethod
    def of(cls, pairs: PairsOnDisk | list[Pair]) -> "Stories":
        stories = cls(np.zeros(len(pairs), np.int64), np.zeros((len(pairs), LEAD_WORDS), np.int64))
        for row, pair in enumerate(pairs):
            runs = list(hash_runs(lead_words(pair.article)))
            stories.runs[row, : len(runs)] = runs
            stories.headlines[row] = hash(tuple(words_of(pair.headline)))
        return stories

    def first_holders(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each headline and each run of `rows`, the first position in `rows` that holds it."""
        runs = self.runs[rows]
        holders = _first_positions(runs.ravel()).reshape(runs.shape) // LEAD_WORDS
        own = np.arange(len(rows), dtype=np.int32)[:, None]
        return _first_positions(self.headlines[rows]), np.where(runs == 0, own, holders)

    def told_earlier(self, rows: np.ndarray) -> np.ndarray:
        """Whether a row's headline, or more than half of its runs, stand earlier in `rows`."""
        headline_holders, run_holders = self.first_holders(rows)
        own = np.arange(len(rows))
        seen = (run_holders < own[:, None]).sum(axis=1)
        return (headline_holders < own) | (2 * seen > np.count_nonzero(self.runs, axis=1)[rows])

    def told_in(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Whether a row shares with one of `others` its headline, or most runs of the shorter lead."""
        holders = defaultdict(list)
        for other in others.tolist():
            for run in filter(None, self.runs[other].tolist()):
                holders[run].append(other)
        sizes = np.count_nonzero(self.runs, axis=1)
        told = np.isin(self.headlines[rows], self.headlines[others])
        for position, row in enumerate(rows if holders else ()):
            if shared := holders.keys() & self.runs[row].tolist():
                found, counts = np.unique(
                    np.concatenate([holders[run] for run in shared]), return_counts=True
                )
                told[position] |= (2 * counts > np.minimum(sizes[found], sizes[row])).any()
        return told


def _first_positions(values: np.ndarray) -> np.ndarray:
    """For each value, where it first stands. `np.unique` needs about twice the memory for the same."""
    order = np.argsort(values).astype(np.int32)
    ordered = values[order]
    is_new = np.ones(len(values), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    del ordered
    group_firsts = np.minimum.reduceat(order, np.flatnonzero(is_new))
    positions = np.empty_like(order)
    positions[order] = group_firsts[np.cumsum(is_new, dtype=np.int32) - 1]
    return positions
