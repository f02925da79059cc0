"""A number of people is of those whom the article counts: the dead are not the injured, nor an age."""

import re
from collections.abc import Iterator
from itertools import combinations

from ..alignment import Alignment, Finding
from ..amounts import PERCENT, Amount, read_amounts
from ..meanings import OUTCOMES, Word
from ..passages import MOST_PLACES, Passage
from ..word_lists.alternatives import MONTHS, TIME_UNITS
from ..word_lists.numerals import ABOUT, MORE_THAN, NUMERALS, ONE_PERSON
from ..words import word_set
from .naming import is_name_like

MOST_WORDS_TO_AN_OUTCOME = 8
MOST_WORDS_TO_A_TOLL = 3  # in a headline, from the word of death
# These tell of a death only beside a number.
_OF_THE_DEAD = word_set("ضحايا ضحية ضحيته ضحيتها حصيلة لقي لقيت قضى قضت قضوا قضيا جثث جثة حياة")
_BEFORE_A_NUMBER = MORE_THAN | ABOUT | word_set("ما لا يقل عن من على")
_AFTER_THE_COUNTED = word_set("و في بعد إثر جراء")
_BEFORE_A_SUM = word_set("إلى بلغ بلغت يبلغ و بينهم منهم هم")
_CAUSES = word_set("بعد إثر جراء بسبب خلال أثناء")
_DEATH_OF = word_set("مقتل مصرع وفاة استشهاد اغتيال")
_SOMEONE = re.compile(".*ية?|.ا..ة?|م...+|..ي.ة?")  # the shapes of nouns for people
_OTHERS = word_set("آخر آخرون آخرين عدد")
_YEAR = re.compile(r"(?:19|20)\d\d")
_ANYONE = word_set("شخص آخر فرد عنصر")
_PEOPLE = re.compile(".*[^ت](?:ين|ون)|.*يا|م...+ا|حال(?:ة|ات)")


def check_lone_victims(pair: Alignment) -> Iterator[Finding]:
    """«مقتل جندي» says that one died."""
    article, headline = pair.article, pair.headline
    counted_ones = [amount.counted for amount in headline.read(read_amounts)]  # «40 قتيلا مدنيا»
    for outcome in headline.of_class("dead", "injured"):
        victim = headline[outcome + 1]
        if not _is_one_person(victim) or victim.is_definite or victim.clitics or outcome in counted_ones:
            continue
        places = pair.matches[outcome + 1]
        many = {one.counted: one for one in article.read(read_amounts) if one.values[0] > 1}
        counted = [place for place in places if place in many]
        if counted and not any(_is_one_person(article[place]) for place in places if place not in many):
            yield Finding("other number", outcome + 1, outcome + 1, (many[counted[0]].first, counted[0]))


def check_victims(pair: Alignment) -> Iterator[Finding]:
    """Whoever follows «مقتل» died in the article too."""
    article, headline = pair.article, pair.headline
    for death in headline.of_class("dead"):
        victim = headline[death + 1]
        places = article.find(victim.forms) if victim.keys else []
        is_counted = victim.part == "number" or victim.bare in NUMERALS or victim.bare in _BEFORE_A_NUMBER
        if headline[death].bare not in _DEATH_OF or not places or is_counted or victim.clitics:
            continue
        # An article has many ways to say that a person died, so it must say something else to rule one out.
        before = [article[at - 1] for at in places]
        is_hurt = all("injured" in word.classes and word.clitics == "و" for word in before)
        is_hurt |= "injured" in victim.classes and not any(_follows_a_death(article, at) for at in places)
        others = [at for at in places if _is_killer(article, at) or _is_only_one(article, at, victim)]
        has_died = any(_has_died(article, at) for at in places if at not in others)
        if is_hurt or not (has_died or (_may_be_someone(victim) and not others)):
            yield Finding("other victim", death, death + 1, article.phrase((others or places)[0]))


def is_wrong_toll(pair: Alignment, amount: Amount, known: Amount) -> bool:
    """Whether the headline's number counts other people than the article's `known` does."""
    article, headline = pair.article, pair.headline
    if _counts_others(pair, amount, known):
        return True
    if amount.unit not in (None, PERCENT) and "dead" in (before := headline[amount.first - 1]).classes:
        return not before.is_verb or amount.unit.group == TIME_UNITS  # but «يعدم 3 أطنان»
    claim, fact = outcome_of(headline, amount), outcome_of(article, known)
    if claim is None or not (claimed := headline[claim].classes & OUTCOMES):
        return False
    if fact is None:
        if abs(claim - amount.first) > MOST_WORDS_TO_A_TOLL and claim != amount.counted:
            return False
        # Any two things may stand in the dual, and the article may name the two dead one by one.
        is_chance = amount.kind == "dual" and known.counted not in pair.matches[amount.first]
        return bool(known.unit) or ("dead" in claimed and not is_chance)
    if _is_mixed(article, known, fact):
        return not _is_mixed(headline, amount, claim)
    return claimed.isdisjoint(article[fact].classes & OUTCOMES or {"dead"})


def is_sum_of_tolls(pair: Alignment, amount: Amount) -> bool:
    """Whether it is two of the article's counts together, as in «مقتل وإصابة 20». One may be «شخص»."""
    outcome = outcome_of(pair.headline, amount)
    if outcome is None or not _is_mixed(pair.headline, amount, outcome):
        return False
    known = [one.values[0] for one in pair.article.read(read_amounts)[:MOST_PLACES] if not one.unit]
    return amount.values[0] in map(sum, combinations([1, *known], 2))


def outcome_of(text: Passage, amount: Amount) -> int | None:
    """The place of the word that tells what befell those who are counted, as «مقتل» or «جرحى» does."""
    counted, before = amount.counted, amount.first - 1
    counts_people = counted is not None and _are_people(text[counted])
    if amount.unit or amount.kind == "ordinal":
        return None
    if counted is not None and _tells(text[counted]) and not text[counted].is_verb:
        return counted
    while text[before].bare in _BEFORE_A_NUMBER:
        before -= 1
    if _tells(text[before]) and text[amount.first].clitics != "و":
        return before
    if not counts_people and _is_label(text, amount):
        return None
    later = _words_after(text, amount.last)
    earlier = _words_before(text, amount.first, before, counts_people)
    return next((place for place in (*later, *earlier) if _tells(text[place])), None)


def _is_label(text: Passage, amount: Amount) -> bool:
    """Whether the number is a date, an age or a part of a name, as in «كوفيد 19»."""
    before, after = text[amount.first - 1], text[amount.last + 1]
    is_date = "dating" in before.classes or is_month(before) or is_month(after)
    is_year = amount.counted is None and bool(_YEAR.fullmatch(text[amount.first].bare))
    return is_date or is_year or before.part == "unknown" or before.bare in ("ال", "لل", "-", "/")


def is_month(word: Word) -> bool:
    return any(sense.group == MONTHS for sense in word.senses)


def _words_before(text: Passage, first: int, lead_in: int, are_people: bool) -> Iterator[int]:
    """The words that may tell what befell those at `first`, nearest first, as far as another event or count.

    `lead_in` is the word before the number and its bound. After «إلى» or «بينهم» the whole sentence may tell.
    """
    is_sum = text[lead_in].bare in _BEFORE_A_SUM or text[first].clitics == "و"
    counts = text.read(_read_head_counts)
    for place in range(first - 1, text.sentence(first).start - 1, -1):
        yield place
        word = text[place]
        turns = word.bare in _CAUSES or place in counts or (not are_people and word.bare == "في")
        if (turns or (word.is_verb and place <= lead_in and "light" not in word.classes)) and not is_sum:
            return


def _read_head_counts(text: Passage) -> set[int]:
    return {one.last for one in text.read(read_amounts) if one.counted and _are_people(text[one.counted])}


def _has_died(text: Passage, place: int) -> bool:
    near = (*_words_after(text, place), *_words_before(text, place, place - 1, are_people=False))
    fate = next((text[at] for at in near if _tells(text[at])), None)
    return fate is not None and "injured" not in fate.classes


def _is_killer(text: Passage, place: int) -> bool:
    """As in «رجل اتهم بقتل جاره»."""
    later = (text[at] for at in text.rest_of_clause(place, MOST_WORDS_TO_AN_OUTCOME))
    deed = next(filter(_tells, later), None)
    if deed is None or _tells(text[place - 1]):
        return False
    return deed.clitics == "ب" and "killed" in deed.classes and not deed.is_definite


def _is_only_one(text: Passage, place: int, victim: Word) -> bool:
    """Whether the news is «قتل محتج», and the headline has «محتجين». In «محتج وآخر» there are more."""
    first = min(text.of_class("dead"), default=len(text)) + 1
    has_company = text[first + 1].clitics == "و" and "injured" not in text[first + 1].classes
    is_singular = all(victim.bare == text[at].bare + "ين" for at in (first, place))
    return is_singular and _follows_a_death(text, place) and not has_company


def _follows_a_death(text: Passage, place: int) -> bool:
    return "dead" in text[place - 1].classes and not text[place].clitics


def _may_be_someone(word: Word) -> bool:
    is_listed = not word.classes.isdisjoint(("title", "deputy")) or word.bare.removesuffix("ة") in ONE_PERSON
    return is_listed or _are_people(word) or is_name_like(word) or bool(_SOMEONE.fullmatch(word.bare))


def _counts_others(pair: Alignment, amount: Amount, known: Amount) -> bool:
    """Whether the headline counts people where the article counts years, or police where it counts others."""
    if amount.counted is None or "person" not in (counted := pair.headline[amount.counted]).classes:
        return False
    places, other = pair.matches[amount.counted], pair.article[-1 if known.counted is None else known.counted]
    if _are_people(other) and other.forms.isdisjoint(_ANYONE) and not _tells(other):
        places = [place for place in places if abs(place - known.last) <= MOST_WORDS_TO_AN_OUTCOME // 2]
    return bool(known.unit or (counted.senses and not places))


def _is_mixed(text: Passage, amount: Amount, outcome: int) -> bool:
    """Whether one number is of both the dead and the injured: «مقتل وإصابة 27», «27 قتيلا وجريحا»."""
    first = outcome - 1 if outcome < amount.first else outcome
    one, other = text[first], text[first + 1]
    if (
        other.clitics != "و"
        or not (_tells(one) and _tells(other))
        or (one.bare == "قتلي" and not one.is_definite)
    ):
        return False
    if text[first + 2].bare in _OTHERS or (first > amount.first and one.may_be_verb and other.may_be_verb):
        return False  # «قتلوا وجرح آخرون»
    if first < amount.first and (
        one.bare.endswith(("ه", "ها", "هم", "هما", "ا")) or _are_people(text[first - 1])
    ):
        return False  # «لقي شخص مصرعه وأصيب خمسة»
    others = [each for each in text.read(read_amounts) if each != amount]
    return not any(each.counted in (first, first + 1) or each.first == first + 2 for each in others)


def _words_after(text: Passage, last: int) -> Iterator[int]:
    """Those that are still about the people who are counted."""
    for place in text.rest_of_clause(last, MOST_WORDS_TO_AN_OUTCOME):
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
