"""Say so when a finished model has learnt nothing."""

import logging
from collections.abc import Sequence
from typing import Any

from ..modeling.articles import ArticleTokenizer
from ..search.stock_search import pad
from .families.trained import SENTINEL

ARTICLES_TRIED = 8
logger = logging.getLogger(__name__)


def check_headlines(model: Any, tokenizer: Any, rows: dict[str, list[str]]) -> None:
    """Warn of a model that has learnt nothing, which the pipeline's guards would hide."""
    articles = ArticleTokenizer.for_model(tokenizer, model.config)
    read = [articles.read([text]) for text in rows["article"]]
    ids = pad([article.ids for article in read], tokenizer.pad_token_id).to(model.device)
    written = model.eval().generate(input_ids=ids, attention_mask=(ids != tokenizer.pad_token_id).long())
    if fault := fault_of(list(map(articles.decode, written.tolist(), read))):
        logger.warning(
            "Warning: the model's headlines for %d of its training articles are %s. "
            "Train for longer, on more rows, or at another learning rate.",
            len(read),
            fault,
        )


def fault_of(headlines: Sequence[str]) -> str | None:
    half = len(headlines) / 2
    if sum(SENTINEL in headline for headline in headlines) >= half:
        return f"sentinels such as {SENTINEL}0>"
    if sum(not any(map(str.isalpha, headline)) for headline in headlines) >= half:
        return "empty"
    return f"all the same: {headlines[0]}" if len(set(headlines)) == 1 else None
