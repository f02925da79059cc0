"""Write headlines for a stream of rows, holding one batch at a time."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from typing import Any

from ..corpus.reading import Row
from ..corpus.unusable import REASONS, why_unusable

logger = logging.getLogger(__name__)


def results_for(pipeline: Any, rows: Iterable[Row], **settings: Any) -> Iterator[tuple[Row, Any]]:
    """Yield every row, in order, with its result, or with the list of them that `num_suggestions` asks for.

    `settings` are those of the pipeline's call.
    """
    ahead, behind = tee(_with_progress(iter(rows)))
    results = pipeline(("" if why_unusable(row.article) else row.article for row in ahead), **settings)
    for number, (result, row) in enumerate(zip(results, behind, strict=True), 1):
        if not result[0]["summary_text"]:
            reason = REASONS.get(why_unusable(row.article) or "", "has no Arabic text")
            logger.warning("Row %d %s, so its headline is empty (%s)", number, reason, row.where)
        yield row, result if settings.get("num_suggestions") else result[0]


def headlines_for(pipeline: Any, rows: Iterable[Row], **settings: Any) -> Iterator[tuple[Row, str]]:
    """Yield every row with the text of its headline."""
    return ((row, result["summary_text"]) for row, result in results_for(pipeline, rows, **settings))


def naming_weak_rows(results: Iterable[tuple[Row, Any]]) -> Iterator[tuple[Row, Any]]:
    """Pass `results` on, and at their end say which rows are doubtful or missed a control."""
    places = defaultdict(list)
    for row, result in results:
        best = result[0] if isinstance(result, list) else result
        if best.get("doubtful"):
            places["Doubtful headline, to be checked against its article"].append(row.place)
        for control in best.get("unmet", ()):
            places[f"The headline does not meet --{control}"].append(row.place)
        yield row, result
    for fault, found in places.items():
        logger.warning("%s, at: %s", fault, ", ".join(found))


def _with_progress(rows: Iterator[Row]) -> Iterator[Row]:
    """One article is written before tqdm would have been imported."""
    yield from islice(rows, 1)
    for second in rows:
        from tqdm import tqdm

        yield second
        yield from tqdm(rows, "Writing", unit=" articles", initial=2, leave=False, delay=2, disable=None)
