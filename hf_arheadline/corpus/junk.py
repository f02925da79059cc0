"""Rows that cannot teach a model to write headlines."""

from collections.abc import Iterator

import numpy as np

from ..writing.arabic import has_arabic
from ..writing.bylines import begins_story
from .storage import Pair, words_of
from .stories import Stories, lead_words

MIN_ARTICLE_WORDS = 8
MIN_HEADLINE_WORDS = 2
MAX_HEADLINE_WORDS = 60
MIN_RUN_IN_WORDS = 4
MAX_COLUMN_TITLE_WORDS = 4
MIN_COLUMN_TITLE_USES = 3


def junk_reason(pair: Pair) -> str | None:
    if not (pair.article and pair.headline):
        return "empty article or headline"
    if not has_arabic(pair.headline):
        return "no Arabic"
    if fault := article_fault(pair.article):
        return fault
    if not MIN_HEADLINE_WORDS <= len(words_of(pair.headline)) <= MAX_HEADLINE_WORDS:
        return f"headline under {MIN_HEADLINE_WORDS} or over {MAX_HEADLINE_WORDS} words"
    return None


def article_fault(article: str) -> str | None:
    if not has_arabic(article):
        return "no Arabic"
    return f"article under {MIN_ARTICLE_WORDS} words" if article.count(" ") + 1 < MIN_ARTICLE_WORDS else None


def without_headline(sentences: list[str], headline: str) -> list[str]:
    """Remove the headline from the top of its article. A lead that only opens with its words stays."""
    wanted, found = words_of(headline), []
    for count, sentence in enumerate(sentences[:3], 1):
        found += words_of(sentence[: 2 * len(headline) + 20])
        if found == wanted:
            return sentences[count:]
    if len(wanted) >= MIN_RUN_IN_WORDS and sentences and sentences[0].startswith(headline):
        # An export may have lost the line break. Then a dash follows, or a story that starts afresh.
        rest = sentences[0][len(headline) :]
        body = rest.lstrip(" :|-–—")
        restated = 2 * len(set(wanted).intersection(words_of(body))) >= len(wanted)
        if body != rest and (rest != f" {body}" or restated or begins_story(body)):
            return [body, *sentences[1:]]
    return sentences


def column_titles(stories: Stories, rows: np.ndarray) -> Iterator[int]:
    """Yield the rows under a short, recurring headline that says little of their own article."""
    _, group, uses = np.unique(stories.headlines[rows], return_inverse=True, return_counts=True)
    for row in rows[uses[group] >= MIN_COLUMN_TITLE_USES]:
        pair = stories.pairs[row]
        title, lead = words_of(pair.headline), " ".join(lead_words(pair.article))
        in_lead = sum(word.removeprefix("ال") in lead for word in title)
        if len(title) <= MAX_COLUMN_TITLE_WORDS and 2 * in_lead < len(title):
            yield row
