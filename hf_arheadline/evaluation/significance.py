"""How much of a figure, or of a gap between two systems, is the luck of the sample."""

from collections.abc import Callable

import numpy as np

from .metrics import RowStatistics

RESAMPLES = 1000
RESAMPLES_AT_ONCE = 50  # bounds the memory of a (resamples, rows) array on a large test set
TIE = 1e-9  # sums that are equal on paper differ in their last bits

Samples = dict[str, np.ndarray]  # each metric's value in every resample, (RESAMPLES,)


def bootstrap(system: RowStatistics, seed: int) -> Samples:
    """Draw rows with replacement. A seed draws the same rows for every system, so samples are paired."""
    random = np.random.default_rng(seed)
    rows = len(system)

    def draw() -> Samples:
        times_drawn = random.multinomial(rows, np.full(rows, 1 / rows), RESAMPLES_AT_ONCE)
        return system.weighted(times_drawn.astype(float))

    return _gather(draw)


def interval(samples: np.ndarray) -> list[float]:
    """The middle 95% of the samples."""
    return [round(float(bound), 2) for bound in np.percentile(samples, [2.5, 97.5])]


def paired_test(first: RowStatistics, second: RowStatistics, seed: int) -> dict[str, tuple[float, float]]:
    """Each metric's gap (first minus second) and its two-sided p-value, by approximate randomisation.

    If the systems are alike, swapping their headlines in a random half of the rows gives a gap as
    wide as the real one. Unlike a bootstrap test, this stays honest on a handful of rows.
    """
    random = np.random.default_rng(seed)
    stacked = {name: np.concatenate([rows, second.by_metric[name]]) for name, rows in first.by_metric.items()}
    both = RowStatistics([*first.headlines, *second.headlines], stacked)

    def gaps(swapped: np.ndarray) -> Samples:  # (samples, rows) of 0 and 1
        one_side = np.hstack([1.0 - swapped, swapped])  # (samples, 2 * rows)
        one, other = both.weighted(one_side), both.weighted(1.0 - one_side)
        return {name: one[name] - other[name] for name in one}

    by_chance = _gather(lambda: gaps(random.integers(2, size=(RESAMPLES_AT_ONCE, len(first)))))
    results = {}
    for name, (gap,) in gaps(np.zeros((1, len(first)))).items():
        as_wide = int(np.sum(np.abs(by_chance[name]) >= abs(gap) - TIE))
        results[name] = (float(gap), (as_wide + 1) / (RESAMPLES + 1))  # the real split counts too
    return results


def _gather(draw: Callable[[], Samples]) -> Samples:
    batches = [draw() for _ in range(RESAMPLES // RESAMPLES_AT_ONCE)]
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
