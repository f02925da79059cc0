"""Test anyone's headline against its article. The answer is advice for an editor, not a proof."""

from collections.abc import Iterable, Iterator
from typing import TypedDict

from ..errors import InputError
from ..writing.cleaning import clean_article, clean_headline
from ..writing.facts import LANGUAGES, find_problems


class Checked(TypedDict):
    problems: list[dict[str, str]]  # each has `kind`, `words` and `message`
    check_score: float  # from 0 to 1; higher is sounder


def check(
    article: str, headline: str, model: str | None = None, language: str = "en", device: str | None = None
) -> Checked:
    """What the headline says that the article does not. `language` is that of the messages: en or ar."""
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
    for article, headline in pairs:
        problems = find_problems(clean_article(article), clean_headline(headline), language)
        yield {"problems": [one._asdict() for one in problems], "check_score": 0.25 ** len(problems)}
