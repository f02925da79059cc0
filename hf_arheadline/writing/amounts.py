"""Read a number as a whole: in digits or words, with its scale, its unit and what it counts."""

import re
from typing import NamedTuple

from .meanings import Sense, Word
from .passages import Passage
from .word_lists.alternatives import UNITS
from .word_lists.numerals import (
    BEFORE_TENS,
    CARDINALS,
    DUAL_SCALES,
    DUAL_STEMS,
    FRACTIONS,
    MULTITUDES,
    NUMERALS,
    ORDINALS,
    SCALES,
)

PERCENT = Sense("unit", UNITS[0], 0)
_SMALL = CARDINALS | BEFORE_TENS | ORDINALS
_ALL_SCALES = SCALES | DUAL_SCALES
_DUAL_ENDINGS = ("ان", "ين")
_GROUPED = re.compile(r"(\d{1,3}(?:([.,، ])\d{3})(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")


class Amount(NamedTuple):
    first: int
    last: int
    values: tuple[float, ...]  # «1,500» may be read in two ways
    kind: str = "exact"  # or multitude («مئات»), ordinal, fraction, or dual («قتيلان»)
    step: float = 1  # what its last digit is worth
    counted: int | None = None  # the place of the noun or unit
    unit: Sense | None = None


def read_amounts(text: Passage) -> list[Amount]:
    amounts: list[Amount] = []
    for place, word in enumerate(text.words):
        if amounts and place <= amounts[-1].last:
            continue
        if word.part == "number" or word.bare in NUMERALS:
            if amount := _read_amount(text, place):
                amounts.append(_with_counted(text, amount))
        elif word.bare.endswith(_DUAL_ENDINGS) and _is_dual(word):
            amounts.append(Amount(place, place, (2,), "dual", counted=place, unit=_unit_of(word)))
    # In «من 3 إلى 4 مليارات دولار», the first number has the second's scale and unit.
    for index in range(len(amounts) - 2, -1, -1):
        one, other = amounts[index : index + 2]
        is_range = other.first == one.last + 2 and text[one.last + 1].bare in ("الي", "و", "او", "-")
        is_range |= other.first == one.last + 1 and text[other.first].clitics == "و"
        if is_range and one.counted is None:
            scale = SCALES.get(text[other.last].bare, 1)
            values = (*one.values, *(value * scale for value in one.values))
            amounts[index] = one._replace(values=values, counted=other.counted, unit=other.unit)
    return amounts


def _is_dual(word: Word) -> bool:
    return not word.is_definite and (word.bare[:-2] in DUAL_STEMS or word.bare[:-3] + "ة" in word.forms)


def _read_amount(text: Passage, first: int) -> Amount | None:
    word, after = text[first], text[first + 1]
    if word.bare in FRACTIONS:
        share = FRACTIONS[word.bare]
        if after.bare in SCALES:  # «نصف مليون»
            return Amount(first, first + 1, (share * SCALES[after.bare],), step=SCALES[after.bare] / 10)
        return Amount(first, first, (100 * share,), "fraction", unit=PERCENT)
    if word.bare in MULTITUDES:
        last = first + (after.bare in MULTITUDES)
        value = MULTITUDES[word.bare] * (MULTITUDES[after.bare] if last > first else 1)
        return Amount(first, last, (value,), "multitude")
    amount = _read_term(text, first)
    while amount and (larger := _ALL_SCALES.get(text[amount.last].bare)):
        following = text[amount.last + 1]  # as in «3 ملايين و500 ألف» and «مليون ونصف»
        if following.clitics == "و" and following.bare in FRACTIONS:
            share = FRACTIONS[following.bare] * larger
            last = amount.last + 1 + (text[amount.last + 2].bare in SCALES)
            return Amount(first, last, (amount.values[0] + share,), step=larger / 10)
        start = amount.last + 1 + (following.bare == "و")
        rest = _read_term(text, start) if "و" in (following.bare, following.clitics) else None
        if rest is None or rest.values[0] >= larger:
            break
        amount = Amount(first, rest.last, (amount.values[0] + rest.values[0],), step=rest.step)
    return amount


def _read_term(text: Passage, first: int) -> Amount | None:
    """A number with the scale that follows it, or a scale alone."""
    word = text[first]
    if word.part == "number":
        amount: Amount | None = _read_digits(word.bare, first)
    elif scale := _ALL_SCALES.get(word.bare):
        return Amount(first, first, (scale * (2 if word.bare in DUAL_SCALES else 1),), step=scale)
    else:
        amount = _read_words(text, first)
    while amount and (scale := SCALES.get(text[amount.last + 1].bare)) and not text[amount.last + 1].clitics:
        values = tuple(value * scale for value in amount.values)
        amount = Amount(first, amount.last + 1, values, step=amount.step * scale)
    return amount


def _read_digits(digits: str, place: int) -> Amount:
    whole, *decimals = re.split("[.,، ]", digits)
    values, step = [], 1.0
    if grouped := _GROUPED.fullmatch(digits):
        values.append(float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"))
    if len(decimals) < 2 and " " not in digits:
        step = step if values else 10 ** -len("".join(decimals))
        values.append(float(f"{whole}.{''.join(decimals) or 0}"))
    # A date such as 1.5.2024 is compared part by part.
    return Amount(place, place, tuple(values or map(float, [whole, *decimals])), step=step)


def _read_words(text: Passage, first: int) -> Amount | None:
    """A number below a thousand, such as «مئة وأحد عشر»."""
    start = text[first]
    if start.bare not in _SMALL or (start.is_definite and start.bare == "اثنين"):  # Monday
        return None
    total = latest = _SMALL[start.bare]
    last = first
    while (value := _SMALL.get((word := text[last + 1]).bare)) and word.bare not in ORDINALS:
        follows_a_digit = not word.clitics and latest < 10
        is_added = word.clitics == "و" and (latest < 10 < value < 100 or value < 100 <= latest)
        if follows_a_digit and value == 100:  # «ثلاث مئة»
            total += 99 * latest
        elif is_added or (follows_a_digit and value == 10):
            total += value
        else:
            break
        latest, last = value, last + 1
    if start.bare in BEFORE_TENS and last == first:
        return None
    is_ordinal = start.bare in ORDINALS or start.bare.startswith("حادي")
    return Amount(first, last, (total,), "ordinal" if is_ordinal else "exact")


def _with_counted(text: Passage, amount: Amount) -> Amount:
    if amount.kind in ("fraction", "ordinal"):
        return amount
    place = amount.last + 1
    if text[place].bare in ("من", "بين") and text[place + 1].bare == "كل":  # «واحد من كل خمسة»
        whole = _read_term(text, place + 2)
        if whole and whole.values[0]:
            share = 100 * amount.values[0] / whole.values[0]
            return Amount(amount.first, whole.last, (share,), "fraction", unit=PERCENT)
    if text[amount.first - 1].bare in ("%", "٪") and text[amount.first - 2].part != "number":
        return amount._replace(unit=PERCENT)
    place += text[place].bare == "من" or (text[place].bare == "/" and bool(_unit_of(text[place + 1])))
    word, unit = text[place], _unit_of(text[place])
    if unit == PERCENT:
        last = text.phrase(place)[1]
        return amount._replace(last=last, counted=last, unit=unit)
    is_adverb = unit and word.is_definite and amount.kind != "multitude"  # «إلى 5 اليوم»
    if word.clitics or is_adverb or (not unit and word.part in ("sign", "particle", "number", "past")):
        return amount
    return amount._replace(counted=place, unit=unit)


def _unit_of(word: Word) -> Sense | None:
    return next((sense for sense in word.senses if sense.kind == "unit"), None)
