"""The one answer to whether a word is a form of another: the same noun or verb, however inflected.

Each word is given the keys of its dictionary forms, and two words are forms of each other if they share one.
A reading counts only if it leads to a known stem, so «فوزية» is no form of «فوز».
"""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from .gazetteer import Place, place_named
from .word_lists.grammar import (
    FOURTH_FORM_NOUNS,
    HAMZA_PLURALS,
    IRREGULAR,
    JOINING_PARTICLES,
    LOOKALIKE_NAMES,
    MORE_NOUNS,
    MORE_VERBS,
    PARTICLES,
    PAST_TENSES,
    PLURALS,
    VERBAL_NOUNS,
)
from .word_lists.numerals import NUMERALS
from .word_lists.stems import NOUNS, VERBS
from .word_patterns import Patterns
from .words import fold, western_digits

VERB_FORMS = ("", "2", "4")

_IRREGULAR: dict[str, list[str]] = defaultdict(list)
for _key, *_others in map(str.split, IRREGULAR.split("|")):
    for _other in _others:
        _IRREGULAR[_other].append(_key)
_VERBS = MORE_VERBS.union(VERBS.split())
_NOUNS = MORE_NOUNS.union(NOUNS.split(), NUMERALS, re.findall(r"\b[^\Wي]\w+", IRREGULAR))
_PAST_TENSES, _VERBAL_NOUNS, _PLURALS = map(Patterns, (PAST_TENSES, VERBAL_NOUNS, PLURALS))
_FOURTH_FORM_NOUNS, _HAMZA_PLURALS = map(Patterns, (FOURTH_FORM_NOUNS, HAMZA_PLURALS))

_PRONOUN = re.compile("(?<=..)(?:ها|هما?|هن|نا|كم|ه)$")
# What a noun's ending may stand for in the singular.
_NOUN_ENDINGS = {
    **dict.fromkeys(["ون", "ين", "ان", "ا", "ي", "و", "ة"], ("",)),
    **dict.fromkeys(["تين", "تان", "تي", "تا"], ("ة",)),
    "ات": ("", "ة"),
}
_PAST_ENDING = re.compile("(?<=..)(?:تا?|وا?|نا)$")
_PRESENT_ENDING = re.compile("(?<=...)(?:ون|وا?|ان?|ن)$")
_RARE_ENDING = re.compile("(?<=....)(?:ات|ون|ين|ية|ة)$|(?<=.....)[اي]$")
_FEMININE_ADJECTIVE = re.compile("(?:م...+|.ا..|..ي.|...+ي)ة")
_NISBA = re.compile("(..+)ية?")


class Analysis(NamedTuple):
    forms: frozenset[str]
    part: str  # noun, past, present, noun or past, particle, number, place, or unknown (as most names are)
    bare: str  # folded, without clitics and «ال»
    clitics: str = ""  # «و», «ب» and the like
    is_definite: bool = False
    place: Place | None = None


def is_form_of(word: str, other: str) -> bool:
    return not analyse(word).forms.isdisjoint(analyse(other).forms)


def analyse(word: str) -> Analysis:
    """Take the reading that strips the fewest clitics. `word` is one word or number, without diacritics."""
    if word[0].isdecimal():
        return Analysis(frozenset([digits := western_digits(word)]), "number", digits)
    readings = _without_clitics(folded := fold(word))
    for clitics, rest in readings:
        may_join = clitics in "وف" or rest in JOINING_PARTICLES
        if rest in PARTICLES and may_join and not (clitics and folded in _NOUNS):
            return Analysis(frozenset([rest]), "particle", rest, clitics)
    for clitics, rest in readings:
        if rest in LOOKALIKE_NAMES:
            return Analysis(frozenset([rest]), "unknown", rest, clitics)
        if analysis := _as_known(word, clitics, rest):
            return analysis
    return _as_rare(readings)


def _without_clitics(word: str) -> list[tuple[str, str]]:
    readings = [("", word)]
    if word[0] in "وف" and len(word) > 2:
        readings.append((word[0], word[1:]))
    clitics, rest = readings[-1]
    if len(rest) > 2 and (rest[0] in "بلك" or (rest[0] == "س" and rest[1] in "يتن")):
        # «للعب» is «ل» before «العب» or «اللعب».
        articles = ("ا", "ال", "") if rest[:2] == "لل" else ("",)
        readings += [(clitics + rest[0], article + rest[1:]) for article in articles]
    return readings


def _as_known(word: str, clitics: str, rest: str) -> Analysis | None:
    has_hamza = word[len(clitics)] in "أإآ"  # «ألمان» has no article
    is_definite = rest[:2] == "ال" and len(rest) > 3 and not has_hamza and rest not in NUMERALS
    bare, hamza = rest[2:] if is_definite else rest, "إ" if "إ" in word else "أ" if "أ" in word else ""
    if place := place_named(rest):
        return Analysis(frozenset([place.name]), "place", bare, clitics, is_definite, place)
    if is_definite and (nouns := _noun_forms(bare, hamza)):
        return Analysis(frozenset([bare, *nouns]), "noun", bare, clitics, True)
    nouns = set() if "س" in clitics else _noun_forms(rest, hamza)
    present = past = set[str]()
    if rest[-1] != "ة":
        may_be_present = rest[0] in ("يت" if nouns else "يتن") and not clitics.endswith(("ب", "ك"))
        present = _present_forms(rest) if may_be_present else present
        past = _past_forms(rest) if clitics in "وف" else past
    if not (nouns or present or past):
        return None
    part = "present" if present else "noun or past" if nouns and past else "noun" if nouns else "past"
    return Analysis(frozenset([rest, *nouns, *present, *past]), part, rest, clitics)


def _as_rare(readings: list[tuple[str, str]]) -> Analysis:
    """The rare noun of a known verb, or else a name, whose clitics nothing tells from its first letters."""
    definite = [(clitics, rest[2:]) for clitics, rest in readings if rest[:2] == "ال" and len(rest) > 4]
    for clitics, bare in definite or readings:
        stem = _RARE_ENDING.sub("", bare)
        is_long = len(stem) > (3 if definite else 4)
        if is_long and (verbs := _known_verbs(_VERBAL_NOUNS(stem) + _FOURTH_FORM_NOUNS(stem))):
            return Analysis(frozenset([bare, stem, *verbs]), "noun", bare, clitics, bool(definite))
    clitics, bare = (definite or readings)[0]
    forms = {bare, _RARE_ENDING.sub("", bare), *(rest for _, rest in readings if len(rest) > 2)}
    return Analysis(frozenset(forms), "unknown", bare, clitics, bool(definite))


def _noun_forms(bare: str, hamza: str) -> set[str]:
    return {form for noun in _singulars(bare) for form in _related(noun, hamza)}


def _singulars(bare: str) -> set[str]:
    """The known nouns that the word is, with an ending or a pronoun."""
    if bare in _NOUNS:
        return {bare}
    owned = _PRONOUN.sub("", bare)
    if owned != bare and (
        nouns := {owned, owned[:-1] + {"ت": "ة", "ا": "ي"}.get(owned[-1], owned[-1])} & _NOUNS
    ):
        return nouns
    for length in (2, 3, 1):
        for whole in (bare, owned):
            endings = _NOUN_ENDINGS.get(whole[-length:]) if len(whole) > length + 1 else None
            if endings and (nouns := {whole[:-length] + ending for ending in endings} & _NOUNS):
                return nouns
    return set()


@cache  # of known nouns only
def _related(noun: str, hamza: str) -> set[str]:
    """The noun with its masculine, its singular, the noun that it is the adjective of, and its verb."""
    if noun in NUMERALS:
        return _with_irregular({noun, noun.removesuffix("ة"), noun.removesuffix("ا")})
    related = {noun}
    if _FEMININE_ADJECTIVE.fullmatch(noun):
        related.add(noun[:-1])
    if nisba := _NISBA.fullmatch(noun):
        related |= {nisba[1] + "ة", nisba[1] if len(nisba[1]) > 2 else noun}
    singulars = _PLURALS(noun) + (_HAMZA_PLURALS(noun) if hamza != "إ" else [])
    verbs = _VERBAL_NOUNS(noun.removesuffix("ة") if noun[0] == "م" and noun[2:3] != "ا" else noun)
    verbs += _FOURTH_FORM_NOUNS(noun) if hamza != "أ" else []
    return _with_irregular(related & _NOUNS) | _NOUNS.intersection(singulars) | _known_verbs(verbs)


def _present_forms(word: str) -> set[str]:
    whole = "ي" + word[1:]
    owned = _PRONOUN.sub("", whole)
    hollow = {whole[:2] + letter + whole[2:] for letter in "وي" if len(whole) == 3}  # «لم يزر»
    for stem in (whole, owned, _PRESENT_ENDING.sub("", owned)):
        weak = {stem + "ي", stem + "و"} if stem != owned or stem not in _VERBS else set()
        if verbs := {stem, *weak} & _VERBS or hollow & _VERBS:
            return _with_irregular({verb + form for verb in verbs for form in VERB_FORMS})
    return set()


def _past_forms(word: str) -> set[str]:
    if verbs := _known_verbs(_PAST_TENSES(word)):
        return verbs
    owned = _PRONOUN.sub("", word)
    if owned != word and (verbs := _known_verbs(_PAST_TENSES(owned))):
        return verbs
    # «نفت» and «دعوا» have lost their last letter, and «نفاه» spells it otherwise.
    if (stem := _PAST_ENDING.sub("", owned)) != owned:
        return _known_verbs(_PAST_TENSES(stem) + _PAST_TENSES(stem + "ي") + _PAST_TENSES(stem + "ا"))
    return (
        _known_verbs(_PAST_TENSES(owned[:-1] + "ي") + _PAST_TENSES(owned[:-1])) if owned[-1] == "ا" else set()
    )


def _known_verbs(keys: list[str]) -> set[str]:
    known = {key for key in keys if key.rstrip("24") in _VERBS}
    return _with_irregular(known) if known else known


def _with_irregular(keys: set[str]) -> set[str]:
    return keys.union(*[_IRREGULAR[key] for key in keys if key in _IRREGULAR])
