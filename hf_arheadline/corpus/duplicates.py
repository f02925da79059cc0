"""Find rows that add nothing to an earlier row."""

from collections.abc import Iterator

import numpy as np

from .storage import Pair, words_of
from .stories import LEAD_WORDS, Stories, hash_runs

NEAR_COPY = 0.75  # the share of runs that makes a copy under a reworded headline
SIMILAR_HEADLINE = 0.5  # shared words over all words
MAX_COMPARISONS = 3  # for each row, so that a much-used template costs no more than other text


def duplicates(stories: Stories, rows: np.ndarray) -> Iterator[tuple[int, str]]:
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
        close = np.flatnonzero(shared > np.where(same_headline, 0.5, NEAR_COPY) * sizes[row])
        closest = others[close[np.argsort(-shared[close], kind="stable")[:MAX_COMPARISONS]]]
        pair = stories.pairs[row]
        for other in map(stories.pairs.__getitem__, closest):
            if pair.article == other.article:
                yield row, "exact duplicate"
                break
            if _is_near_copy(pair, other):
                yield row, "near duplicate"
                break


def _is_near_copy(pair: Pair, other: Pair) -> bool:
    headline, other_headline = set(words_of(pair.headline)), set(words_of(other.headline))
    if len(headline & other_headline) < SIMILAR_HEADLINE * len(headline | other_headline):
        return False  # a wire story under another editor's headline is one more lesson
    words, other_words = words_of(pair.article), words_of(other.article)
    new_words = set(words[:LEAD_WORDS]).difference(other_words)
    if new_words & (headline - other_headline) or any(map(str.isdecimal, new_words)):
        return False  # the same template, with other names or figures
    runs = hash_runs(words)
    return headline == other_headline or len(runs & hash_runs(other_words)) >= NEAR_COPY * len(runs)
