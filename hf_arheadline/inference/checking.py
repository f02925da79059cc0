"""Test anyone's headline against its article. The answer is advice for an editor, not a proof."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypedDict

from ..errors import InputError
from ..writing.cleaning import clean_article, clean_headline
from ..writing.facts import Problem, describe, find_problems
from ..writing.messages import LANGUAGES

SCORE_LEFT_BY_A_PROBLEM = 0.25


class Checked(TypedDict):
    problems: list[dict[str, str]]  # each has `kind`, `words` and `message`
    check_score: float  # from 0 to 1; higher is sounder


def check(
    article: str, headline: str, model: str | None = None, language: str = "en", device: str | None = None
) -> Checked:
    """What the headline says that the article does not. `language` is that of the messages: en or ar.

    This is advice for an editor: a headline without problems may still be false.
    """
    return next(check_all([(article, headline)], model, language, device))


def check_all(
    pairs: Iterable[tuple[str, str]],
    model: str | None = None,
    language: str = "en",
    device: str | None = None,
) -> Iterator[Checked]:
    """`check` for each pair of a raw article and its headline, lazily and in order."""
    if language not in LANGUAGES:
        raise InputError(f"language must be one of {', '.join(LANGUAGES)}")
    cleaned = lru_cache(1)(clean_article)  # an article's headlines come together
    for article, headline in pairs:
        if not (isinstance(article, str) and isinstance(headline, str)):
            raise InputError("the article and the headline must be text")
        yield _checked(find_problems(cleaned(article), clean_headline(headline), language), language)


def _checked(
    problems: list[Problem], language: str, probability: float = 1.0, doubtful_words: Sequence[str] = ()
) -> Checked:
    """Join the rules' problems with a judge's `probability` that the headline is sound, and its doubts."""
    is_unchecked = any(problem.kind == "input" for problem in problems)
    score = 0.0 if is_unchecked else probability * SCORE_LEFT_BY_A_PROBLEM ** len(problems)
    if doubtful_words and not problems:
        problems = [describe("doubt", language, words) for words in doubtful_words]
    return {"problems": [problem._asdict() for problem in problems], "check_score": round(score, 3)}
