"""Test anyone's headline against its article. The answer is advice for an editor, not a proof."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TypedDict

from ..bundled import bundled_name, model_path
from ..errors import InputError
from ..writing.alignment import Alignment
from ..writing.cleaning import clean_article, clean_headline
from ..writing.facts import Problem, describe, find_problems
from ..writing.interfaces import Article, Judge
from ..writing.messages import LANGUAGES
from ..writing.passages import Passage, read_article
from .checkpoints import check_model
from .converted import open_converted
from .word_judge import Viewer, closest_sentences, doubt_of

SCORE_LEFT_BY_A_PROBLEM = 0.25
LIKELY_FALSE = 0.92  # with the rules, this flags under 8% of held-out true headlines


class Checked(TypedDict):
    problems: list[dict[str, str]]  # each has `kind`, `words` and `message`
    check_score: float  # from 0 to 1; higher is sounder


def check(
    article: str, headline: str, model: str | None = None, language: str = "en", device: str | None = None
) -> Checked:
    """What the headline says that the article does not. `language` is that of the messages: en or ar.

    This is advice for an editor: a headline without problems may still be false. The judge runs on the
    CPU, whatever the `device`.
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
    own_judge = _own_judge(model)
    read = lru_cache(1)(_read)  # an article's headlines come together
    for article, headline in pairs:
        if not (isinstance(article, str) and isinstance(headline, str)):
            raise InputError("the article and the headline must be text")
        text, viewer = read(article)
        problems, score = _problems_and_score(text, clean_headline(headline), language, viewer, own_judge)
        yield {"problems": [problem._asdict() for problem in problems], "check_score": round(score, 3)}


def _problems_and_score(
    article: str, headline: str, language: str, viewer: Viewer, own_judge: Judge | None
) -> tuple[list[Problem], float]:
    """Both texts are cleaned ones. The word judge names a problem only where no rule has."""
    problems = find_problems(article, headline, language)
    if any(problem.kind == "input" for problem in problems):
        return problems, 0.0
    pair = Alignment(read_article(article), Passage(headline))
    view = viewer(pair)
    doubt, verdict = doubt_of(pair, view), view.verdict
    if own_judge:
        (verdict,) = own_judge(Article([], list(closest_sentences(pair))), [headline])
    score = verdict.usable * (1 - doubt.false) * SCORE_LEFT_BY_A_PROBLEM ** len(problems)
    if doubt.false >= LIKELY_FALSE and not problems:
        problems = [describe("doubt", language, pair.headline.quote(*pair.headline.phrase(doubt.word)))]
    return problems, score


def _read(article: str) -> tuple[str, Viewer]:
    return clean_article(article), Viewer()


@lru_cache(2)
def _own_judge(model: str | None) -> Judge | None:
    """A model without a judge of its own, or without a folder here, leaves the work to the starter's."""
    if model is None or bundled_name(model):
        return None
    check_model(model)
    headliner = open_converted(Path(model_path(model)))
    return headliner.judge if headliner else None
