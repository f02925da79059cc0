"""Write headlines for a stream of rows, holding one batch at a time."""

import logging
from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

from tqdm import tqdm

from ..corpus.reading import Row

logger = logging.getLogger(__name__)


def headlines_for(pipeline: Any, rows: Iterable[Row], **settings: Any) -> Iterator[tuple[Row, str]]:
    """Yield every row, in order. `settings` are those of the pipeline's call."""
    ahead, behind = tee(tqdm(rows, "Writing", unit=" articles", leave=False, delay=2, disable=None))
    results = pipeline((row.article for row in ahead), **settings)
    for number, (result, row) in enumerate(zip(results, behind, strict=True), 1):
        if not (headline := result[0]["summary_text"]):
            logger.warning("Row %d has no Arabic text, so its headline is empty", number)
        yield row, headline
