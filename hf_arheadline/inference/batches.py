"""Write headlines for a stream of rows, holding one batch at a time."""

import logging
from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

from tqdm import tqdm

from ..corpus.reading import Row

logger = logging.getLogger(__name__)


def headlines_for(pipeline: Any, rows: Iterable[Row], **settings: Any) -> Iterator[tuple[Row, Any]]:
    """Yield every row, in order, with its headline, or with the list that `num_suggestions` asks for.

    `settings` are those of the pipeline's call.
    """
    ahead, behind = tee(tqdm(rows, "Writing", unit=" articles", leave=False, delay=2, disable=None))
    results = pipeline((row.article for row in ahead), **settings)
    for number, (result, row) in enumerate(zip(results, behind, strict=True), 1):
        if not (headline := result[0]["summary_text"]):
            logger.warning("Row %d has no Arabic text, so its headline is empty", number)
        yield row, result if settings.get("num_suggestions") else headline
