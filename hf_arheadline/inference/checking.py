"""Test anyone's headline against its article. The answer is advice for an editor, not a proof."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TypedDict

from ..bundled import bundled_name, model_path
from ..errors import InputError
from ..writing.cleaning import clean_article, clean_headline, split_sentences
from ..writing.facts import describe, find_problems
from ..writing.guards import overlap
from ..writing.interfaces import Article, Judge, Verdict
from ..writing.messages import LANGUAGES
from .checkpoints import check_model
from .converted import bundled_judge, open_converted

SCORE_LEFT_BY_A_PROBLEM = 0.25
LIKELY_FALSE = 0.9  # chosen on model-written pairs of a true and a falsified headline
SENTENCES_OF_A_PASSAGE = 6  # more than the judge reads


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
    judge = _judge_of(model)
    read = lru_cache(1)(_Story)  # an article's headlines come together
    for article, headline in pairs:
        if not (isinstance(article, str) and isinstance(headline, str)):
            raise InputError("the article and the headline must be text")
        story, headline, score = read(article), clean_headline(headline), 0.0
        problems = find_problems(story.text, headline, language)
        if not any(problem.kind == "input" for problem in problems):
            verdicts = (judge(passage, [headline])[0] for passage in story.passages_for(headline))
            verdict = min(verdicts, key=lambda verdict: verdict.false)
            score = verdict.usable * SCORE_LEFT_BY_A_PROBLEM ** len(problems)
            if verdict.false >= LIKELY_FALSE and not problems:
                problems = [describe("doubt", language, _most_doubted(headline, verdict))]
        yield {"problems": [problem._asdict() for problem in problems], "check_score": round(score, 3)}


class _Story:
    """A judge reads only a few sentences, and an editor's headline may come from anywhere."""

    def __init__(self, article: str) -> None:
        self.text = clean_article(article)
        self.sentences = list(split_sentences(self.text)) or [self.text]
        self.lead = self._from(0)

    def passages_for(self, headline: str) -> list[Article]:
        """The lead, and the passage from the sentence that is most like the headline."""
        likeness = [overlap(headline, sentence) for sentence in self.sentences]
        nearest = likeness.index(max(likeness))
        return [self.lead, self._from(nearest)] if nearest else [self.lead]

    def _from(self, first: int) -> Article:
        return Article([], self.sentences[first : first + SENTENCES_OF_A_PASSAGE])


def _most_doubted(headline: str, verdict: Verdict) -> str:
    return headline.split()[verdict.wrong_words.index(max(verdict.wrong_words))]


@lru_cache(2)
def _judge_of(model: str | None) -> Judge:
    """A model without a judge of its own, or without a folder here, leaves the work to the starter's."""
    if model is None or bundled_name(model):
        return bundled_judge()
    check_model(model)
    headliner = open_converted(Path(model_path(model)))
    return (headliner and headliner.judge) or bundled_judge()
