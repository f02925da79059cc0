"""The one answer to whether a word is a form of another: the same noun or verb, however inflected.

Each word is given the keys of its dictionary forms, and two words are forms of each other if they share one.
A reading counts only if it leads to a known stem, so «فوزية» is no form of «فوز».
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from .gazetteer import Place, place_named
from .word_lists.grammar import (
    FOURTH_FORM_NOUNS,
    HAMZA_PLURALS,
    IRREGULAR,
    MORE_NOUNS,
    MORE_VERBS,
    PARTICLES,
    PAST_TENSES,
    PLURALS,
    VERBAL_NOUNS,
)
from .word_lists.numerals import NUMERALS
from .word_lists.stems import NOUNS, VERBS
from .words import fold, western_digits

MOST_REMEMBERED_WORDS = 100_000
VERB_FORMS = ("", "2", "4")

_IRREGULAR: dict[str, list[str]] = defaultdict(list)
for _key, *_others in map(str.split, IRREGULAR.split("|")):
    for _other in _others:
        _IRREGULAR[_other].append(_key)
_VERBS = frozenset(VERBS.split()) | MORE_VERBS
_NOUNS = MORE_NOUNS.union(NOUNS.split(), NUMERALS, re.findall(r"\b[^\Wي]\w+", IRREGULAR))

_CLITICS = re.compile("([وف]?)([بلك]|س(?=[يتن]))?")
_PRONOUN = re.compile("(?<=..)(?:ها|هما?|هن|نا|كم|ه)$")
_NOUN_ENDINGS = {
    "ات": ("", "ة"),
    "تين": "ة",
    "تان": "ة",
    "تي": "ة",
    "تا": "ة",
    "يا": "ي",
    "ية": "ي",
} | dict.fromkeys(["ون", "ين", "ان", "ا", "ي", "و", "ة"], ("",))
_PAST_ENDING = re.compile("(?<=..)(?:تا?|وا?|نا)$")
_PRESENT_ENDING = re.compile("(?<=...)(?:ون|وا?|ان?|ن)$")
_ADJECTIVE = re.compile("(م...+|.ا..|..ي.|...+ي)ة")
_NISBA = re.compile("(...+)ية?")


class _Patterns:
    """Rewrites such as «افتعال>يفتعل», which takes «ارتفاع» to «يرتفع»."""

    def __init__(self, rewrites: str) -> None:
        self.by_length = defaultdict(list)
        for source, target in (rewrite.split(">") for rewrite in rewrites.split()):
            fixed = [(place, letter) for place, letter in enumerate(source) if letter not in "فعل"]
            root = {letter: [place for place, one in enumerate(source) if one == letter] for letter in "فعل"}
            doubled = source.find("ع"), source.rfind("ع")  # as in «احتجاج»
            template = "".join(f"{{{root[one].pop(0)}}}" if one in root else one for one in target)
            self.by_length[len(source)].append((fixed, doubled, template))

    def __call__(self, stem: str) -> Iterator[str]:
        for fixed, (first, second), template in self.by_length.get(len(stem), ()):
            for place, letter in fixed:
                if stem[place] != letter:
                    break
            else:
                if stem[first] == stem[second]:
                    yield template.format(*stem)


_PAST_TENSES, _VERBAL_NOUNS, _PLURALS = map(_Patterns, (PAST_TENSES, VERBAL_NOUNS, PLURALS))
_FOURTH_FORM_NOUNS, _HAMZA_PLURALS = map(_Patterns, (FOURTH_FORM_NOUNS, HAMZA_PLURALS))


class Analysis(NamedTuple):
    forms: frozenset[str]
    part: str  # noun, past, present, noun or past, particle, number, place, or unknown (as most names are)
    bare: str  # folded, without clitics and «ال»
    clitics: str = ""  # «و», «ب» and the like
    is_definite: bool = False
    place: Place | None = None


def is_form_of(word: str, other: str) -> bool:
    return not analyse(word).forms.isdisjoint(analyse(other).forms)


@lru_cache(MOST_REMEMBERED_WORDS)
def analyse(word: str) -> Analysis:
    """Take the reading that strips the fewest clitics. `word` is one word or number, without diacritics."""
    if word[0].isdecimal():
        return Analysis(frozenset([digits := western_digits(word)]), "number", digits)
    readings = list(_without_clitics(word))
    for clitics, rest in readings:
        if (
            rest in PARTICLES
            and (not clitics or clitics + rest not in _NOUNS)
            and (clitics in "وف" or rest in ("عدم", "غير"))
        ):
            return Analysis(frozenset([rest]), "particle", rest, clitics)
    for clitics, rest in readings:
        is_definite = rest.startswith("ال") and len(rest) > 3 and not re.match(f"{clitics}[أإآ]", word)
        is_definite &= rest not in NUMERALS  # «الاف»
        bare = rest[2:] if is_definite else rest
        if place := place_named(rest):
            return Analysis(frozenset([place.name]), "place", bare, clitics, is_definite, place)
        if is_definite and (nouns := _noun_forms(bare, word)):
            return Analysis(frozenset([bare, *nouns]), "noun", bare, clitics, True)
        nouns = set() if "س" in clitics else _noun_forms(rest, word)
        present = set() if clitics[-1:] in ("ب", "ك") else _present_forms(rest, "يت" if nouns else "يتن")
        past = set() if clitics.strip("وف") else _past_forms(rest)
        if nouns or present or past:
            part = "present" if present else "noun or past" if nouns and past else "noun" if nouns else "past"
            return Analysis(frozenset([rest, *nouns, *present, *past]), part, rest, clitics)
    return _unknown(readings)


def _without_clitics(word: str) -> Iterator[tuple[str, str]]:
    word = fold(word)
    yield "", word
    conjunction, other = _CLITICS.match(word).groups("")  # type: ignore[union-attr]
    if conjunction and len(word) > 2:
        yield conjunction, word[1:]
    if other and len(rest := word[len(conjunction) + 1 :]) > 1:
        if other == "ل" and rest[0] == "ل":  # «للعب» is «ل» before «العب» or «اللعب»
            yield conjunction + other, "ا" + rest
            yield conjunction + other, "ال" + rest
        yield conjunction + other, rest


def _unknown(readings: list[tuple[str, str]]) -> Analysis:
    """A name or a rare word. Nothing tells its clitics from its first letters, so every reading counts."""
    definite = [(clitics, rest[2:]) for clitics, rest in readings if rest.startswith("ال") and len(rest) > 4]
    clitics, bare = (definite or readings)[0]
    forms = {bare, *(rest for _, rest in readings if len(rest) > 2)}
    forms.add(re.sub("(?<=....)(?:ات|ون|ين|ة)$|(?<=.....)ا$", "", bare))
    return Analysis(frozenset(forms), "unknown", bare, clitics, bool(definite))


def _noun_forms(bare: str, word: str) -> set[str]:
    forms = set()
    for noun in _singulars(bare):
        related = {noun}
        if adjective := _ADJECTIVE.fullmatch(noun):
            related.add(adjective[1])
        if nisba := _NISBA.fullmatch(noun):
            related |= {nisba[1], nisba[1] + "ة"}
        singulars = _HAMZA_PLURALS(noun) if noun[0] == "ا" and "إ" not in word else _PLURALS(noun)
        verbs = [*_VERBAL_NOUNS(noun), *(_FOURTH_FORM_NOUNS(noun) if "أ" not in word else ())]
        forms |= _with_irregular(related & _NOUNS) | _NOUNS.intersection(singulars) | _known_verbs(verbs)
    return forms


def _singulars(bare: str) -> set[str]:
    """The known nouns that the word is, with an ending or a pronoun."""
    if bare in _NOUNS:
        return {bare}
    stems, owned = set(), _PRONOUN.sub("", bare)
    if owned != bare:
        stems = {owned, re.sub("ت$", "ة", owned), re.sub("ا$", "ي", owned)} & _NOUNS
    for ending, singular_endings in _NOUN_ENDINGS.items():
        for whole in (bare, owned):
            if not stems and whole.endswith(ending) and len(whole) > len(ending) + 1:
                stems = {whole[: -len(ending)] + one for one in singular_endings} & _NOUNS
    return stems


def _present_forms(word: str, prefixes: str) -> set[str]:
    if word[0] not in prefixes:
        return set()
    whole = "ي" + word[1:]
    owned = _PRONOUN.sub("", whole)
    for stem in (whole, owned, _PRESENT_ENDING.sub("", owned)):
        weak = {stem + "ي", stem + "و"} if stem != owned or stem not in _VERBS else set()
        hollow = (
            {stem[:2] + "و" + stem[2:], stem[:2] + "ي" + stem[2:]} if len(whole) == 3 else set()
        )  # «لم يزر»
        if verbs := {stem, *weak} & _VERBS or hollow & _VERBS:
            return _with_irregular({verb + form for verb in verbs for form in VERB_FORMS})
    return set()


def _past_forms(word: str) -> set[str]:
    owned = _PRONOUN.sub("", word)
    stem = _PAST_ENDING.sub("", owned)
    # «نفت» and «دعوا» have lost their last letter, and «نفاه» spells it otherwise.
    weak = [stem + "ي", stem + "ا"] if stem != owned else [re.sub("ا$", "ي", owned)]
    for stems in ([word], [owned], [stem, *weak]):
        if verbs := _known_verbs([verb for one in stems for verb in _PAST_TENSES(one)]):
            return verbs
    return set()


def _known_verbs(keys: list[str]) -> set[str]:
    return _with_irregular({key for key in keys if key.rstrip("24") in _VERBS})


def _with_irregular(keys: set[str]) -> set[str]:
    return keys.union(*(_IRREGULAR.get(key, ()) for key in keys))
