"""Notice swapped article and headline columns, before most rows are dropped for their lengths."""

from collections import deque
from collections.abc import Iterator

from ..errors import InputError
from .reading import Row

USUAL_HEADLINE_WORDS = 15
ROWS_JUDGED = 100  # at a time


def refusing_swapped_columns(rows: Iterator[Row], name: str) -> Iterator[Row]:
    """Stop where most of a run of rows have an article for a headline, as one file of a folder may."""
    latest: deque[bool] = deque(maxlen=ROWS_JUDGED)
    for row in rows:
        article, headline = row.article.count(" ") + 1, row.headline.count(" ") + 1
        if row.article.strip() and row.headline.strip():
            latest.append(headline > max(1.5 * article, USUAL_HEADLINE_WORDS))
        if len(latest) == ROWS_JUDGED and 2 * sum(latest) > ROWS_JUDGED:
            break
        yield row
    if 2 * sum(latest) > len(latest):
        raise InputError(
            f"{name}: the article and headline columns look swapped: in {sum(latest)} of {len(latest)} rows "
            "the headline is much longer than its article. "
            "Name them with --article_column and --headline_column"
        )
