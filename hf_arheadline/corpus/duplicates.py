"""Find rows that add nothing to an earlier row."""

from collections.abc import Iterator

import numpy as np

from .storage import Pair, PairsOnDisk, words_of
from .stories import Stories, hash_runs, lead_words

NEAR_COPY = 0.9  # the share of runs that makes a copy even under another headline
MAX_COMPARISONS = 3  # for each row, so that a much-used template costs no more than other text


def duplicates(pairs: PairsOnDisk, stories: Stories, rows: np.ndarray) -> Iterator[tuple[int, str]]:
    """Yield each row that copies one before it in `rows`, with the kind of copy."""
    headline_holders, run_holders = stories.first_holders(rows)
    seen = (run_holders < np.arange(len(rows))[:, None]).sum(axis=1)
    sizes = np.count_nonzero(stories.runs, axis=1)
    for position in np.flatnonzero(2 * seen > sizes[rows]):
        row = rows[position]
        earlier = {*run_holders[position].tolist(), headline_holders[position]} - {position}
        others = rows[sorted(earlier)]
        shared = np.isin(stories.runs[others], stories.runs[row, : sizes[row]]).sum(axis=1)
        same_headline = stories.headlines[others] == stories.headlines[row]
        close = np.flatnonzero(shared > np.where(same_headline, 0.5, 0.75) * sizes[row])
        closest = others[close[np.argsort(-shared[close], kind="stable")[:MAX_COMPARISONS]]]
        pair = pairs[row]
        for other in map(pairs.__getitem__, closest):
            if pair.article == other.article:
                yield row, "exact duplicate"
                break
            if _is_near_copy(pair, other):
                yield row, "near duplicate"
                break


def _is_near_copy(pair: Pair, other: Pair) -> bool:
    """A report on the same template with other figures or names is a different story."""
    headline, other_headline = words_of(pair.headline), words_of(other.headline)
    new_words = set(lead_words(pair.article)) - set(words := words_of(other.article))
    if new_words & set(headline) - set(other_headline) or any(map(str.isdecimal, new_words)):
        return False
    if headline == other_headline:
        return True
    runs, other_runs = hash_runs(words_of(pair.article)), hash_runs(words)
    return len(runs & other_runs) >= NEAR_COPY * len(runs)
