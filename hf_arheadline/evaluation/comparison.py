"""Put systems side by side: the figures that the terminal, the JSON and the HTML report all show."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..corpus.reading import Row
from ..writing.cleaning import clean_article, clean_headline
from ..writing.facts import find_problems
from .metrics import OVERLAP_METRICS, RowStatistics, measure
from .significance import RESAMPLES, Samples, bootstrap, interval, paired_test
from .words import first_words

BASELINE_WORDS = 15
BASELINE = f"first {BASELINE_WORDS} words"
NO_SOURCE = "(no source)"
METRIC_TITLES = dict(zip(OVERLAP_METRICS, ("ROUGE-1", "ROUGE-2", "ROUGE-L", "BLEU", "chrF"), strict=True))


@dataclass(frozen=True)
class SystemResult:
    scores: dict[str, float]
    intervals: dict[str, list[float]]
    by_source: dict[str, dict[str, float]]


@dataclass(frozen=True)
class Gap:
    difference: float
    interval: list[float]
    p_value: float

    @property
    def significant(self) -> bool:
        return self.p_value < 0.05


@dataclass(frozen=True)
class PairResult:
    system: str
    against: str
    gaps: dict[str, Gap]


@dataclass(frozen=True)
class Comparison:
    """`dataclasses.asdict` of this is what `--json` prints."""

    rows: int
    seed: int
    resamples: int
    sources: dict[str, int]  # rows in each, the largest first
    systems: dict[str, SystemResult]
    pairs: list[PairResult]
    bases: dict[str, str]  # for a fine-tuned system, the system that it started from


def measure_systems(rows: Sequence[Row], headlines: Mapping[str, Sequence[str]]) -> dict[str, RowStatistics]:
    """Measure the baseline, and then each named system."""
    references, articles = [row.headline for row in rows], [row.article for row in rows]
    systems = {
        BASELINE: [first_words(clean_headline(text), BASELINE_WORDS) for text in articles],
        **headlines,
    }
    measured, cleaned = {}, list(map(clean_article, articles))
    for name, predictions in systems.items():
        measured[name] = measure(predictions, references, articles)
        found = map(find_problems, cleaned, map(clean_headline, predictions))
        measured[name].by_metric["problems_pct"] = np.array([100.0 * bool(problems) for problems in found])
    return measured


def compare(
    rows: Sequence[Row],
    systems: Mapping[str, RowStatistics],
    seed: int = 0,
    bases: Mapping[str, str] | None = None,
) -> Comparison:
    sources = _rows_by_source(rows)
    samples = {name: bootstrap(system, seed) for name, system in systems.items()}
    results = {
        name: SystemResult(
            scores=system.totals(),
            intervals={metric: interval(values) for metric, values in samples[name].items()},
            by_source={source: system.select(members).totals() for source, members in sources.items()},
        )
        for name, system in systems.items()
    }
    pairs = []
    for earlier, later in combinations(systems, 2):
        tests = paired_test(systems[later], systems[earlier], seed)
        pairs.append(PairResult(later, earlier, _gaps(tests, samples[later], samples[earlier])))
    sizes = {source: len(members) for source, members in sources.items()}
    return Comparison(len(rows), seed, RESAMPLES, sizes, results, pairs, dict(bases or {}))


def _gaps(tests: dict[str, tuple[float, float]], first: Samples, second: Samples) -> dict[str, Gap]:
    return {
        metric: Gap(round(difference, 2), interval(first[metric] - second[metric]), round(p_value, 4))
        for metric, (difference, p_value) in tests.items()
        if metric in OVERLAP_METRICS
    }


def _rows_by_source(rows: Sequence[Row]) -> dict[str, list[int]]:
    """Row numbers by source, the largest source first. Empty when the data names no source."""
    if not any(row.source for row in rows):
        return {}
    groups = defaultdict(list)
    for number, row in enumerate(rows):
        groups[row.source or NO_SOURCE].append(number)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))
