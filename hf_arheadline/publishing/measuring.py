"""Scores for a card: those that training measured, and those of the exported model on rows given now."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..corpus.dates import parse_dates
from ..corpus.known.catalog import known_corpus, split_named
from ..corpus.reading import Row
from ..evaluation.comparison import BASELINE, measure_systems
from ..evaluation.metrics import OVERLAP_METRICS
from ..inference.batches import headlines_for
from ..provenance.origin import Origin, sole_corpus


@dataclass(frozen=True)
class Measurement:
    split: str
    corpus: str | None
    rows: int | None
    scores: dict[str, float]
    baseline: dict[str, float] | None = None


def from_training(results: dict[str, Any], origin: Origin) -> list[Measurement]:
    if not all(f"eval_{name}" in results for name in OVERLAP_METRICS):
        return []
    scores = {name: results[f"eval_{name}"] for name in OVERLAP_METRICS}
    return [Measurement("validation", origin.validation_corpus, origin.validation_rows, scores)]


def on_test_rows(pipeline: Any, data: str, rows: Sequence[Row]) -> Measurement:
    systems = measure_systems(rows, {"model": [headline for _, headline in headlines_for(pipeline, rows)]})
    marks = zip((row.source for row in rows), parse_dates([row.date for row in rows]), strict=True)
    return Measurement(
        split_named(data) if known_corpus(data) else "test",
        sole_corpus([data], marks),
        len(rows),
        systems["model"].totals(),
        systems[BASELINE].totals(),
    )
