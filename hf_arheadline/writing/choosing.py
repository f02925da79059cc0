"""Order an article's sound headlines by what the judge and the model think of them."""

from collections.abc import Iterable, Sequence

from .interfaces import Article, Headline, Judge

# Chosen on validation articles, with model-made labels.
SCORE_WEIGHT = 0.5  # of the model's own score, beside the judge's probability
CONFIDENT = 0.8  # from here on, the model's first choice stands without a look at the others
DOUBTFUL = 0.4


def judged(judge: Judge, article: Article, headlines: Sequence[Headline]) -> list[Headline]:
    verdicts = judge(article, [headline.text for headline in headlines]) if headlines else []
    return [one._replace(verdict=verdict) for one, verdict in zip(headlines, verdicts, strict=True)]


def best_first(
    judge: Judge, article: Article, headlines: Iterable[Headline], wants_all: bool
) -> list[Headline]:
    """`headlines` are in the model's order. Without `wants_all`, only the best may come back."""
    headlines = iter(headlines)
    first = judged(judge, article, [next(headlines)])
    is_settled = all(one.verdict and one.verdict.usable >= CONFIDENT for one in first)
    if is_settled and not wants_all:
        return first
    rest = judged(judge, article, list(headlines))
    return (
        first + sorted(rest, key=merit, reverse=True)
        if is_settled
        else sorted(first + rest, key=merit, reverse=True)
    )


def merit(headline: Headline) -> float:
    return headline.verdict.usable + SCORE_WEIGHT * headline.score if headline.verdict else headline.score


def is_doubtful(headline: Headline) -> bool:
    """A headline without a score is no result of a search, but a last resort."""
    if headline.verdict:
        return headline.verdict.usable < DOUBTFUL
    return bool(headline.text) and headline.score == -float("inf")
