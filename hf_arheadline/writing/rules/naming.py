"""A name is the article's, and whole."""

import re
from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..meanings import Word
from ..passages import Passage
from ..word_lists.classes import BEFORE_A_NAME, GIVEN_NAMES, NAME_PREFIXES
from ..words import fold, word_set

MOST_NAMES_OF_A_PERSON = 5
_NAME_PREFIXES, _GIVEN_NAMES, _BEFORE_A_NAME = map(word_set, (NAME_PREFIXES, GIVEN_NAMES, BEFORE_A_NAME))
_SOUNDS = str.maketrans("غقكطثذظصشپڤ", "جججتتززسسبف", "اويءهة")  # a foreign name is spelt in many ways
_ARABIC = re.compile("[ء-ي]{3,}")
_INFLECTED = re.compile("[متي][^اوي].*(?:ات|ون|ين|ة|ان)|م[ت].*ا|.*(?:ها|هم|ات|تك|ته|وني)|[يت]ت.*")
_RARE_OBJECT = re.compile("[بل].*|ال.*|.*[اةتك]")


def check_names(pair: Alignment) -> Iterator[Finding]:
    article, headline = pair.article, pair.headline
    for index, word in enumerate(headline.words):
        if (other := _other_surname(pair, index)) is not None:
            yield Finding("other name", index - 1, index, (other - 1, other))
        elif not pair.matches[index]:
            first, last = headline.phrase(index)
            is_listed = any(sense.kind == "name" for sense in word.senses) and not any(
                pair.matches[first : last + 1]
            )
            if (is_listed or _stands_as_a_name(headline, index)) and not has_other_spelling(article, word):
                yield Finding("absent name", first, last)
        elif whole := _whole_name(pair, index):
            yield Finding("part of a name", *headline.phrase(index), whole)


def is_name_like(word: Word) -> bool:
    """A given name, or a word that is neither a common one nor inflected like one."""
    if word.is_definite:
        return word.part == "unknown" and not word.bare.endswith(("ات", "ون", "ين", "ية"))
    return word.bare in _GIVEN_NAMES or (word.part == "unknown" and not _INFLECTED.fullmatch(word.bare))


def is_name_at(text: Passage, place: int) -> bool:
    """A common word is a name too where it follows one, as in «محمود عباس» and «الرئيس ميشال عون»."""
    word, before = text[place], text[place - 1]
    follows_a_name = before.bare in _GIVEN_NAMES or (
        is_name_like(before) and "title" in text[place - 2].classes
    )
    may_follow = bool(word.keys) and not (
        word.clitics or word.classes or word.is_verb or word.part == "number"
    )
    return (is_name_like(word) and len(word.bare) > 2) or (follows_a_name and may_follow)


def _stands_as_a_name(text: Passage, place: int) -> bool:
    word, before, after = text[place], text[place - 1], text[place + 1]
    if place == 0 and after.bare == ":" and _is_surname(word):
        return True
    if not is_name_like(word) or before.bare == "ابو" or word.classes or not _ARABIC.fullmatch(word.bare):
        return False
    is_subject = place < 3 and (after.bare == ":" or after.part == "present")
    is_object = before.part == "present" and not _RARE_OBJECT.fullmatch(text.tokens[place])
    is_foreign = (
        len(word.bare) > 5
        and not word.is_definite
        and word.bare[0] not in "بلوفتيماسن"
        and word.bare[-1] != "ة"
    )
    return is_foreign or is_subject or is_object or "title" in before.classes or before.bare in _BEFORE_A_NAME


def _other_surname(pair: Alignment, index: int) -> int | None:
    """The name that follows the headline's given name in the article, if the headline has another."""
    article, given, word = pair.article, pair.headline[index - 1], pair.headline[index]
    if given.bare not in _GIVEN_NAMES or given.is_definite or not _is_surname(word):
        return None
    firsts, lasts = pair.matches[index - 1], pair.matches[index]
    if any(0 < last - first <= MOST_NAMES_OF_A_PERSON for first in firsts for last in lasts):
        return None
    if not lasts and has_other_spelling(article, word):
        return None
    return next((first + 1 for first in firsts if _is_surname(article[first + 1])), None)


def _is_surname(word: Word) -> bool:
    is_nisba = word.is_definite and word.bare[-1] == "ي" and not word.place
    return (is_name_like(word) or is_nisba) and not word.clitics and word.bare not in _NAME_PREFIXES


def has_other_spelling(article: Passage, word: Word) -> bool:
    """As «ترمب» is of «ترامب», and «عبدالله» of «عبد الله»."""
    sounds = {form.translate(_SOUNDS) for form in word.forms}
    rare = {form for one in article.words if one.part == "unknown" for form in one.forms}
    rare.update(fold(token) for token in article.tokens if len(token.translate(_SOUNDS)) > 2)
    return word.bare in fold("".join(article.tokens)) or any(
        form.translate(_SOUNDS) in sounds for form in rare
    )


def _whole_name(pair: Alignment, index: int) -> tuple[int, int] | None:
    """The name that the headline has cut: «عبد» without the rest, or a title without «نائب» or «السابق»."""
    article, headline, places = pair.article, pair.headline, pair.matches[index]
    word, following = headline[index], headline[index + 1]
    places = sorted({article.phrase(place)[0] for place in places})
    if word.bare in _NAME_PREFIXES and not word.is_definite:
        is_cut = all(article[place + 1].forms.isdisjoint(following.forms) for place in places)
        return (places[0], min(places[0] + 1, len(article) - 1)) if is_cut else None
    if "title" in word.classes and not word.bare.endswith("ات") and not headline.of_class("deputy"):
        deputies = [article[place - 1] for place in places]
        if all("deputy" in one.classes and not one.is_definite for one in deputies):
            return places[0] - 1, article.phrase(places[0])[1]
        formers = [
            at for place in places for at in range(place + 1, place + 4) if "former" in article[at].classes
        ]
        is_named = any(map(is_name_like, headline.words)) or headline.of_class("former")
        return (
            (places[0], formers[0])
            if len(formers) >= len(places) and word.is_definite and not is_named
            else None
        )
    return None
