"""The headline copies a phrase of the article, but for one word, which names something else."""

from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..meanings import Word
from .naming import has_other_spelling
from .roles import is_named

LEAST_SUPPORT = 1.0  # for the article's word to stand where the headline's does
_AFFIX_LETTERS = set("اويةمت")


def check_substitutions(pair: Alignment) -> Iterator[Finding]:
    """Only names, people and listed things count: any other new word is as often a fair paraphrase."""
    article, headline = pair.article, pair.headline
    for index, word in enumerate(headline.words):
        if pair.matches[index] or word.place or not (word.is_definite and is_named(word)):
            continue
        slots = [
            at for at in _slots(pair, index) if at not in pair.used and _may_stand_for(word, article[at])
        ]
        rival = pair.best(index, [at for at in slots if pair.support(index, at) >= LEAST_SUPPORT])
        if rival is not None and not has_other_spelling(article, word):
            yield Finding("other detail", *headline.phrase(index), article.phrase(rival))


def _slots(pair: Alignment, index: int) -> list[int]:
    """The places that follow the headline's previous word in the article, past the same particle if any."""
    before = pair.headline[index - 1]
    if before.part != "particle":
        return [at + 1 for at in pair.article.find(before.keys)]
    places = pair.article.find(pair.headline[index - 2].keys)
    return [at + 2 for at in places if pair.article[at + 1].bare == before.bare]


def _may_stand_for(word: Word, other: Word) -> bool:
    """Whether it has the word's form, and another root."""
    is_alike = other.is_definite and other.clitics == word.clitics
    return is_alike and len(set(word.bare) & set(other.bare) - _AFFIX_LETTERS) < 2
