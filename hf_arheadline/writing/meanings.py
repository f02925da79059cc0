"""What the word lists say of a word: its classes, its senses, and the senses that exclude them."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from .gazetteer import PLACES, Place
from .word_forms import MOST_REMEMBERED_WORDS, analyse
from .word_lists.alternatives import CONVERSES, DETAILS, NAMES, OPPOSITES, PORTFOLIOS, STAGES, SYNONYMS, UNITS
from .word_lists.classes import CLASSES, PLAIN_WORDS
from .words import fold, word_set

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


_CLASSES: dict[str, set[str]] = defaultdict(set)
_SENSES: dict[str, set[Sense]] = defaultdict(set)
for _name, _words in CLASSES.items():
    for _word in fold(_words).split():
        _CLASSES[_word].add(_name)
for _kind, _groups in _GROUPS.items():
    for _group in _groups:
        for _alternative, _words in enumerate(fold(_group).split("|")):
            for _word in _words.split():
                _SENSES[_word].add(Sense(_kind, _group, _alternative))
_PHRASES = {entry for entry in (*_CLASSES, *_SENSES, *PLACES) if "_" in entry}
PHRASE_STARTS = {phrase.partition("_")[0] for phrase in _PHRASES}


@lru_cache(MOST_REMEMBERED_WORDS)
def read_word(token: str) -> Word:
    if not token[0].isalnum():
        return _with_meanings(Word(frozenset(), "sign", token), {token})
    word = Word(*analyse(token))
    names = {word.bare, *word.forms, *(form.rstrip("24") for form in word.forms)}
    if word.bare in _PLAIN_WORDS:
        return _with_meanings(word, set())
    if word.is_definite:
        names.add("ال" + word.bare)
    return _with_meanings(word, names | {fold(token)})


def read_phrase(first: Word, second: Word) -> tuple[Word, Word] | None:
    """The two words with the meaning that they have together, if they have one."""
    if (phrase := f"{first.bare}_{second.bare}") not in _PHRASES:
        return None
    if place := PLACES.get(phrase):
        named = {"forms": frozenset([place.name]), "part": "place", "place": place}
        first, second = first._replace(**named), second._replace(**named)  # type: ignore[arg-type]
    return _with_meanings(first, {phrase}), _with_meanings(second, {phrase})


def _with_meanings(word: Word, names: set[str]) -> Word:
    classes = frozenset([one for name in names if name in _CLASSES for one in _CLASSES[name]])
    senses = frozenset([one for name in names if name in _SENSES for one in _SENSES[name]])
    keys: set[object] = {*word.forms, *(classes & OUTCOMES)}
    if senses:
        keys.update(sense for sense in senses if sense.kind != "portfolio")
    if word.place and word.place.kind == "capital":
        keys.add(word.place.country)
    return Word(*word[:6], classes, senses, frozenset(() if word.part == "particle" else keys))
