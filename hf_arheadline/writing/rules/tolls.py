"""A number of people is of those whom the article counts: the dead are not the injured, nor an age."""

import re
from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..amounts import PERCENT, Amount, read_amounts
from ..meanings import OUTCOMES, Word
from ..passages import Passage
from ..word_lists.numerals import ABOUT, MORE_THAN, ONE_PERSON
from ..words import word_set

MOST_WORDS_TO_AN_OUTCOME = 8
_OF_THE_DEAD = word_set("ضحايا ضحية حصيلة لقي لقيت جثث جثة حياة")  # beside a number
_BEFORE_A_NUMBER = MORE_THAN | ABOUT | word_set("ما لا يقل عن من على")
_AFTER_THE_COUNTED = word_set("و في بعد إثر جراء")
_ANYONE = word_set("شخص آخر فرد عنصر")
_PEOPLE = re.compile(".*[^ت](?:ين|ون)|.*يا|م...+ا|حال(?:ة|ات)")


def check_lone_victims(pair: Alignment) -> Iterator[Finding]:
    """«مقتل جندي» says that one died."""
    article, headline = pair.article, pair.headline
    for told in headline.of_class("dead", "injured"):
        victim = headline[told + 1]
        if not _is_one_person(victim) or victim.is_definite or victim.clitics:
            continue
        places = pair.matches[told + 1]
        many = {one.counted: one for one in article.read(read_amounts) if one.values[0] > 1}
        counted = [place for place in places if place in many]
        if counted and not any(_is_one_person(article[place]) for place in places if place not in many):
            yield Finding("other number", told + 1, told + 1, (many[counted[0]].first, counted[0]))


def is_wrong_toll(pair: Alignment, amount: Amount, known: Amount) -> bool:
    """Whether the headline's number counts other people than the article's `known` does."""
    article, headline = pair.article, pair.headline
    if _counts_others(pair, amount, known):
        return True
    if amount.unit not in (None, PERCENT) and "dead" in (before := headline[amount.first - 1]).classes:
        return not before.is_verb  # «مقتل 74 كم»
    outcome, told = outcome_of(headline, amount), outcome_of(article, known)
    if outcome is None or not (claimed := headline[outcome].classes & OUTCOMES):
        return False
    if told is not None:
        if _is_mixed(article, known, told):
            return not _is_mixed(headline, amount, outcome)
        return claimed.isdisjoint(article[told].classes & OUTCOMES or {"dead"})
    if known.unit or "dead" not in claimed:
        return bool(known.unit)
    counted = article[-1 if known.counted is None else known.counted]
    tells_of_death = any(place in article.sentence(known.first) for place in article.of_class("dead", "loss"))
    is_copied = amount.counted is not None and known.counted in pair.matches[amount.counted]
    return not tells_of_death or (counted.part == "noun" and not _are_people(counted) and not is_copied)


def outcome_of(text: Passage, amount: Amount) -> int | None:
    """The place of the word that tells what befell those who are counted, as «مقتل» or «جرحى» does."""
    counted, before = amount.counted, amount.first - 1
    counts_people = counted is not None and _are_people(text[counted])
    is_label = text[before].part == "unknown" or text[before].bare in ("ال", "لل", "-")  # as in «كوفيد 19»
    if amount.unit or amount.kind == "ordinal" or (is_label and not counts_people):
        return None
    if counted is not None and _tells(text[counted]) and not text[counted].is_verb:
        return counted
    while text[before].bare in _BEFORE_A_NUMBER:
        before -= 1
    if _tells(text[before]) and text[amount.first].clitics != "و":
        return before
    if counted is not None and not counts_people:
        return None
    earlier = range(amount.first - 1, text.sentence(amount.first).start - 1, -1)
    return next((place for place in (*_words_after(text, amount), *earlier) if _tells(text[place])), None)


def _counts_others(pair: Alignment, amount: Amount, known: Amount) -> bool:
    """Whether the headline counts people where the article counts years, or police where it counts others."""
    if amount.counted is None or "person" not in (counted := pair.headline[amount.counted]).classes:
        return False
    places, other = pair.matches[amount.counted], pair.article[-1 if known.counted is None else known.counted]
    if _are_people(other) and other.forms.isdisjoint(_ANYONE) and not _tells(other):
        places = [place for place in places if abs(place - known.last) <= MOST_WORDS_TO_AN_OUTCOME // 2]
    return bool(known.unit or (counted.senses and not places))


def _is_mixed(text: Passage, amount: Amount, told: int) -> bool:
    """Whether one number is of both the dead and the injured: «مقتل وإصابة 27», «27 قتيلا وجريحا»."""
    first = told - 1 if told < amount.first else told
    one, other = text[first], text[first + 1]
    if (
        other.clitics != "و"
        or not (_tells(one) and _tells(other))
        or (one.bare == "قتلي" and not one.is_definite)
    ):
        return False
    if first < amount.first and (
        one.bare.endswith(("ه", "ها", "هم", "هما", "ا")) or _are_people(text[first - 1])
    ):
        return False  # «لقي شخص مصرعه وأصيب خمسة»
    others = [each for each in text.read(read_amounts) if each != amount]
    return not any(each.counted in (first, first + 1) or each.first == first + 2 for each in others)


def _words_after(text: Passage, amount: Amount) -> Iterator[int]:
    """Those that are still about the people who are counted."""
    for place in text.rest_of_clause(amount.last, MOST_WORDS_TO_AN_OUTCOME):
        word = text[place]
        turns = word.bare in _AFTER_THE_COUNTED and text[place + 1].bare != "عداد"
        if turns or word.clitics == "و" or word.part == "number":
            return
        yield place
        if word.clitics == "ب":
            return


def _tells(word: Word) -> bool:
    return not OUTCOMES.isdisjoint(word.classes) or word.bare in _OF_THE_DEAD


def _are_people(word: Word) -> bool:
    return "person" in word.classes or bool(_PEOPLE.fullmatch(word.bare))


def _is_one_person(word: Word) -> bool:
    return word.bare.removesuffix("ا") in ONE_PERSON
