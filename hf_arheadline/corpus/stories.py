"""Tell which rows tell the same story, by their headlines and their runs of 5 words."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .storage import Pair, PairsOnDisk, words_of

LEAD_WORDS = 80
RUN_WORDS = 5
PUNCTUATION = '.,،:؛!؟"«»“”()-'
_RUN_WEIGHTS = 1021 ** np.arange(RUN_WORDS, dtype=np.int64)
MAX_HOLDERS = 20  # of one run; a footer under every article must not make the work grow with their square


def lead_words(article: str) -> list[str]:
    return words_of(article[: 10 * LEAD_WORDS])[:LEAD_WORDS]


def hash_runs(words: list[str]) -> set[int]:
    # Python's hashes differ between processes. They are only ever compared for equality, so results do not.
    return set(map(hash, zip(*(words[start:] for start in range(RUN_WORDS)), strict=False)))


@dataclass(frozen=True)
class Stories:
    pairs: PairsOnDisk | list[Pair]
    headlines: np.ndarray  # (rows,) hashes
    runs: np.ndarray  # (rows, LEAD_WORDS) distinct hashes of a lead's runs, then zeros

    @classmethod
    def of(cls, pairs: PairsOnDisk | list[Pair]) -> "Stories":
        stories = cls(pairs, np.zeros(len(pairs), np.int64), np.zeros((len(pairs), LEAD_WORDS), np.int64))
        for row, pair in enumerate(pairs):
            runs = list(hash_runs(lead_words(pair.article)))
            stories.runs[row, : len(runs)] = runs
            stories.headlines[row] = hash(tuple(words_of(pair.headline))) if pair.headline else row
        return stories

    def first_holders(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each headline and each run of `rows`, the first position in `rows` that holds it."""
        runs = self.runs[rows]
        holders = _first_positions(runs.ravel()).reshape(runs.shape) // LEAD_WORDS
        own = np.arange(len(rows), dtype=np.int32)[:, None]
        return _first_positions(self.headlines[rows]), np.where(runs == 0, own, holders)

    def repeats_earlier(self, rows: np.ndarray) -> np.ndarray:
        """Whether a row's headline, or more than half of its lead's runs, stand earlier in `rows`."""
        headline_holders, run_holders = self.first_holders(rows)
        own = np.arange(len(rows))
        seen = (run_holders < own[:, None]).sum(axis=1)
        return (headline_holders < own) | (2 * seen > np.count_nonzero(self.runs, axis=1)[rows])

    def shares_lead(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Whether a row shares with one of `others` its headline, or most runs of the shorter lead."""
        leads, other_leads = (
            (self.runs[row][self.runs[row] != 0] for row in part) for part in (rows, others)
        )
        return np.isin(self.headlines[rows], self.headlines[others]) | _overlaps(leads, list(other_leads))

    def shares_text(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Whether a row shares with one of `others` most runs of the shorter article, whatever the leads."""
        return _overlaps(map(self._all_runs, rows), list(map(self._all_runs, others)))

    def _all_runs(self, row: int) -> np.ndarray:
        """This sees every word of a corpus, so it avoids the slower `words_of` and `hash_runs`."""
        text = self.pairs[row].article
        for sign in PUNCTUATION:
            text = text.replace(sign, " ")
        words = np.fromiter(map(hash, text.split()), np.int64)
        if len(words) < RUN_WORDS:
            return words[:0]
        runs = np.sort(np.convolve(words, _RUN_WEIGHTS, "valid"))  # weighted sums, modulo 2**64
        return runs[np.append(True, runs[1:] != runs[:-1])]


def _overlaps(texts: Iterable[np.ndarray], others: list[np.ndarray]) -> np.ndarray:
    """Whether each text, given as its runs, shares over half of the shorter's runs with one of `others`."""
    sizes = np.array([len(runs) for runs in others], int)
    index = np.concatenate([np.zeros(0, np.int64), *others])
    order = np.argsort(index, kind="stable")
    index, holders = index[order], np.repeat(np.arange(len(others)), sizes)[order]

    def overlaps(runs: np.ndarray) -> bool:
        starts, ends = index.searchsorted(runs), index.searchsorted(runs, "right")
        if not (is_held := starts < ends).any():
            return False
        places = starts[is_held, None] + np.arange(MAX_HOLDERS)  # (runs that are held, holders)
        found, shared = np.unique(holders[places[places < ends[is_held, None]]], return_counts=True)
        return bool((2 * shared > np.minimum(sizes[found], len(runs))).any())

    return np.fromiter(map(overlaps, texts), bool)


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
