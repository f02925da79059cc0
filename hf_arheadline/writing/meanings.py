"""What the word lists say of a word: its classes, its senses, and the senses that exclude them."""

from collections import defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

from .gazetteer import PLACES, Place
from .word_forms import VERB_FORMS, Analysis, analyse
from .word_lists.alternatives import CONVERSES, DETAILS, NAMES, OPPOSITES, PORTFOLIOS, STAGES, SYNONYMS, UNITS
from .word_lists.classes import CLASSES, PLAIN_WORDS
from .words import fold, word_set

MOST_REMEMBERED_WORDS = 100_000
OUTCOMES = frozenset(["dead", "injured", "arrested", "missing", "rescued", "displaced"])
_PLAIN_WORDS = word_set(PLAIN_WORDS)
_GROUPS = {
    "converse": CONVERSES,
    "opposite": OPPOSITES,
    "stage": STAGES,
    "name": NAMES,
    "unit": UNITS,
    "detail": DETAILS,
    "portfolio": [PORTFOLIOS],
    "synonym": SYNONYMS,
}


class Sense(NamedTuple):
    kind: str  # a key of _GROUPS
    group: str  # as it is listed
    alternative: int


class Word(NamedTuple):
    """A word's `Analysis` with its meanings. Two words match if they share one of their `keys`."""

    forms: frozenset[str]
    part: str
    bare: str
    clitics: str = ""
    is_definite: bool = False
    place: Place | None = None
    classes: frozenset[str] = frozenset()
    senses: frozenset[Sense] = frozenset()
    keys: frozenset[object] = frozenset()

    @property
    def is_verb(self) -> bool:
        return self.part in ("past", "present")

    @property
    def may_be_verb(self) -> bool:
        return self.is_verb or self.part == "noun or past"

    @property
    def is_action(self) -> bool:
        """Whether it is a verb or a verb's noun."""
        return self.part != "unknown" and any(form[0] == "ي" and form != self.bare for form in self.forms)


def _entries(words: str) -> list[str]:
    """A verb that is listed without its form stands for all that are spelt so."""
    return [word + form for word in words.split() for form in (VERB_FORMS if word[0] == "ي" else ("",))]


_CLASSES: dict[str, list[str]] = defaultdict(list)
for _name, _words in CLASSES.items():
    for _word in _entries(fold(_words)):
        _CLASSES[_word].append(_name)
_SENSES: dict[str, list[Sense]] = defaultdict(list)
for _kind, _groups in _GROUPS.items():
    for _group in _groups:
        for _alternative, _words in enumerate(fold(_group).split("|")):
            for _word in _entries(_words):
                _SENSES[_word].append(Sense(_kind, _group, _alternative))
_LISTED = {*_CLASSES, *_SENSES}
_NOTHING: frozenset[Any] = frozenset()
_PHRASES = {entry for entry in (*_LISTED, *PLACES) if "_" in entry}
PHRASE_STARTS = {phrase.partition("_")[0] for phrase in _PHRASES}


@lru_cache(MOST_REMEMBERED_WORDS)
def read_word(token: str) -> Word:
    if not token[0].isalnum():
        return _with_meanings(Analysis(frozenset(), "sign", token), {token})
    word = analyse(token)
    written = word.clitics + "ال" * word.is_definite + word.bare
    if word.bare in _PLAIN_WORDS or written.removeprefix("و") in _PLAIN_WORDS:
        return _with_meanings(word, set())
    return _with_meanings(word, {word.bare, written, written[len(word.clitics) :], *word.forms})


def read_phrase(first: Word, second: Word) -> list[Word] | None:
    """The two words with the meaning that they have together, if they have one."""
    if (phrase := f"{first.bare}_{second.bare}") not in _PHRASES:
        return None
    words = [Analysis._make(word[: len(Analysis._fields)]) for word in (first, second)]
    if place := PLACES.get(phrase):
        words = [word._replace(forms=frozenset([place.name]), part="place", place=place) for word in words]
    return [_with_meanings(word, {phrase}) for word in words]


def _with_meanings(word: Analysis, names: set[str]) -> Word:
    """`names` are those that the lists may have it under."""
    keys: frozenset[object] = _NOTHING if word.part == "particle" else word.forms
    if word.place and word.place.kind == "capital":
        keys |= {word.place.country}
    if not (listed := names & _LISTED):
        return Word(*word, _NOTHING, _NOTHING, keys)
    classes = frozenset([one for name in listed for one in _CLASSES.get(name, ())])
    senses = frozenset([one for name in listed for one in _SENSES.get(name, ())])
    if word.part != "particle":
        keys = keys.union(classes & OUTCOMES, [sense for sense in senses if sense.kind != "portfolio"])
    return Word(*word, classes, senses, keys)
