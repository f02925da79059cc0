"""Choose the validation and test rows, so that no story stands in two splits."""

import logging
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from .stories import Stories

logger = logging.getLogger(__name__)

DEFAULT_SHARE = 0.05
DEFAULT_ROWS = (2, 1000)  # at least, at most
SEARCH = 3  # a split of n rows is sought among the last 3n, which bounds what a template can cost


@dataclass(frozen=True)
class SplitOptions:
    """A size is a share below 1 or a number of rows. Left out, it is 5% of the rows, from 2 to 1,000."""

    validation_size: float | None = None
    test_size: float | None = None
    seed: int = 42

    def __post_init__(self) -> None:
        for name, size in (("validation_size", self.validation_size), ("test_size", self.test_size)):
            if size is not None and not (0 <= size < 1 or (size >= 1 and float(size).is_integer())):
                raise InputError(f"{name} must be a share below 1 or a whole number of rows, not {size}")
        if self.seed < 0:
            raise InputError(f"seed must not be negative, but is {self.seed}")


def has_dates(dates: list[str], rows: np.ndarray) -> bool:
    known = [dates[row] for row in rows if dates[row]]
    return 2 * len(known) >= len(rows) and len(set(known)) > 1


def order_rows(stories: Stories, rows: np.ndarray, dates: list[str] | None, seed: int) -> np.ndarray:
    """Put last the rows to hold out: the latest, or without dates a seeded choice."""
    rows = np.random.default_rng(seed).permutation(np.sort(rows))
    if dates is not None:
        return np.array(sorted(rows, key=dates.__getitem__))
    # Stories that are told twice go first, where training can keep every telling.
    retold = stories.repeats_earlier(rows) | stories.repeats_earlier(rows[::-1])[::-1]
    return np.concatenate([rows[retold], rows[~retold]])


def split_rows(
    stories: Stories, rows: np.ndarray, options: SplitOptions, given_validation: np.ndarray | None
) -> dict[str, np.ndarray]:
    """Cut test, then validation, from the end of `rows`. A row that would leak is in no split."""
    sizes = {"test": _row_count(options.test_size, len(rows))}
    splits = {}
    if given_validation is None:
        sizes["validation"] = _row_count(options.validation_size, len(rows))
    else:
        splits["validation"] = given_validation
        rows = rows[~stories.shares_lead(rows, given_validation)]
    if sum(sizes.values()) >= len(rows):
        raise InputError(
            f"too few rows: {len(rows)} can be used, and {sum(sizes.values())} are to be held out"
        )

    is_new = ~stories.repeats_earlier(rows) if any(sizes.values()) else np.ones(len(rows), bool)
    for name, size in sizes.items():
        start = max(1, len(rows) - SEARCH * size)
        chosen = start + np.flatnonzero(is_new[start:])
        chosen = chosen[~leaks_into(stories, rows[chosen], list(splits.values()))][::-1][:size][::-1]
        if len(chosen) < size:
            logger.warning("%s has %d of %d rows: the others retell earlier stories", name, len(chosen), size)
        if len(chosen):
            splits[name] = rows[chosen]
            rows = rows[: chosen[0]]
            is_new = is_new[: chosen[0]]
    rows = rows[~leaks_into(stories, rows, list(splits.values()))]
    if not len(rows):
        raise InputError("too few rows: every training row tells a story that is held out")
    splits["train"] = rows
    return {name: np.sort(splits[name]) for name in ("train", "validation", "test") if name in splits}


def leaks_into(stories: Stories, rows: np.ndarray, held_out: list[np.ndarray]) -> np.ndarray:
    """Whether each row tells a held-out story: as its brief, say, or as a reprint under a new lead."""
    if not held_out:
        return np.zeros(len(rows), bool)
    others = np.concatenate(held_out)
    return stories.shares_lead(rows, others) | stories.shares_text(rows, others)


def _row_count(size: float | None, rows: int) -> int:
    if size is None:
        usual = int(np.clip(round(DEFAULT_SHARE * rows), *DEFAULT_ROWS))
        return usual if 2 * usual < rows else 1  # a trial with three rows still gets every split
    return max(1, round(size * rows)) if 0 < size < 1 else int(size)
