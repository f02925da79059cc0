"""What a headline says that its article does not. The writer's guards and the checker share these rules."""

from collections.abc import Iterator
from typing import NamedTuple

from .alignment import Alignment, Finding
from .arabic import has_arabic
from .messages import LANGUAGES, MESSAGES
from .passages import Passage, read_article
from .rules.counts import check_numbers, check_scores
from .rules.denials import check_assertions, check_denials, check_dropped_denials
from .rules.grounds import check_deaths, check_labels, check_outlets
from .rules.naming import check_names
from .rules.opposites import check_alternatives
from .rules.placing import check_places
from .rules.roles import check_relations, check_roles
from .rules.speakers import check_speaker
from .rules.subjects import check_quoted_subject, check_subject
from .rules.substitutions import check_substitutions
from .rules.tolls import check_lone_victims, check_victims

MOST_HEADLINE_CHARACTERS = 500

# What these find in the start of a headline, more words seldom mend.
EARLY_RULES = (check_numbers, check_deaths, check_assertions, check_labels, check_outlets)
RULES = (
    *EARLY_RULES,
    check_denials,
    check_dropped_denials,
    check_alternatives,
    check_scores,
    check_lone_victims,
    check_victims,
    check_places,
    check_names,
    check_roles,
    check_relations,
    check_speaker,
    check_subject,
    check_quoted_subject,
    check_substitutions,
)


class Problem(NamedTuple):
    kind: str
    words: str  # as they stand in the headline
    message: str


def find_problems(article: str, headline: str, language: str = "en") -> list[Problem]:
    """Both texts are cleaned ones. Where several rules object to a word, the first speaks."""
    if not has_arabic(article) or not has_arabic(headline):
        return [describe("no headline" if has_arabic(article) else "no article", language)]
    if len(headline) > MOST_HEADLINE_CHARACTERS:
        return [describe("long headline", language)]
    pair = Alignment(read_article(article), Passage(headline))
    problems: list[Problem] = []
    reported: set[int] = set()
    for reason, first, last, source in apply_rules(pair):
        if reported.isdisjoint(places := range(first, last + 1)):
            reported.update(places)
            found = pair.article.quote(*source) if source else ""
            problems.append(describe(reason, language, pair.headline.quote(first, last), found))
    return problems


def describe(reason: str, language: str, words: str = "", source: str = "") -> Problem:
    kind, *templates = MESSAGES[reason]
    return Problem(kind, words, templates[LANGUAGES.index(language)].format(words=words, source=source))


def apply_rules(pair: Alignment) -> Iterator[Finding]:
    for rule in RULES if pair.ended else EARLY_RULES:
        yield from rule(pair)
