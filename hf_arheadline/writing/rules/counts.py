"""A number is the article's, whole, and counts what it counts there."""

from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..amounts import PERCENT, Amount, read_amounts
from ..passages import MOST_PLACES, Passage
from ..word_lists.alternatives import DIRECTIONS
from ..word_lists.numerals import ABOUT, DUAL_STEMS, LESS_THAN, MORE_THAN, SCALES
from .tolls import is_month, is_sum_of_tolls, is_wrong_toll, outcome_of

MOST_ROUNDING = 0.1  # as a share of the article's number
MOST_PAST_A_BOUND = 0.5  # «أكثر من 100» is sound for up to 150
LEAST_FIT = 0.8  # of another number, for a message to name it


def check_numbers(pair: Alignment) -> Iterator[Finding]:
    headline = pair.headline
    for amount in headline.read(read_amounts):
        may_go_on = not pair.ended and amount.last + 1 + (amount.counted is None) >= len(headline)
        check = _check_weak if _is_weak(headline, amount) else _check_amount
        if not may_go_on and (finding := check(pair, amount, pair.article.read(read_amounts))):
            yield finding


def check_scores(pair: Alignment) -> Iterator[Finding]:
    """The two numbers of a result belong together, in either order."""
    known = pair.article.read(_read_scores)
    rival = next((place for place in list(known)[:MOST_PLACES] if pair.is_central(place)), None)
    for index, score in _read_scores(pair.headline).items():
        if rival is not None and score not in known.values():
            yield Finding("other number", index - 1, index + 1, (rival - 1, rival + 1))


def _read_scores(text: Passage) -> dict[int, list[str]]:
    """Each by the place of its dash."""
    dashes = (place for place, token in enumerate(text.tokens) if token in "-–/")
    sides = {place: sorted([text[place - 1].bare, text[place + 1].bare]) for place in dashes}
    return {
        place: score
        for place, score in sides.items()
        if all(one.isdecimal() and len(one) == 1 for one in score)
    }


def _is_weak(text: Passage, amount: Amount) -> bool:
    """Whether it is often no count at all, as in «لأول مرة», «نصف النهائي» and «بئر السبع»."""
    if amount.kind == "dual":
        return outcome_of(text, amount) not in (amount.first - 1, amount.first)
    word = text[amount.first]
    is_bare = word.part != "number" and amount.kind == "exact" and (amount.values == (1,) or word.is_definite)
    return is_bare or amount.kind == "ordinal" or (amount.kind == "fraction" and amount.first == amount.last)


def _check_weak(pair: Alignment, amount: Amount, known: list[Amount]) -> Finding | None:
    """Such a word is wrong only where the article gives the same thing another number."""
    equal = [one.first for one in known if _is_equal(amount, one, None)][:MOST_PLACES]
    fits = any(pair.is_central(at) and pair.support(amount.first, at) > LEAST_FIT for at in equal)
    if fits or (equal and amount.kind in ("exact", "dual")):
        return None
    if amount.kind == "dual":
        places = pair.matches[amount.first]
        rivals = [one for one in known if one.counted in places]
        rivals += [
            Amount(at, at, (1,))
            for at in places
            if pair.article[at].bare in DUAL_STEMS and pair.article[at].clitics == "ب"
        ]
    else:
        beside = {
            place for places in pair.matches[max(0, amount.first - 1) : amount.last + 2] for place in places
        }
        rivals = [one for one in known if one.kind == amount.kind and {one.first - 1, one.last + 1} & beside]
    rival = next((one for one in rivals[:MOST_PLACES] if pair.is_central(one.first)), None)
    return _finding("other number", pair, amount, rival) if rival else None


def _check_amount(pair: Alignment, amount: Amount, known: list[Amount]) -> Finding | None:
    bound = _bound_of(pair.headline, amount)
    equal = [one for one in known if _is_equal(amount, one, bound)][:MOST_PLACES]
    rival = _best_rival(pair, amount, [one for one in known if one not in equal])
    if not equal and amount.kind == "dual" and not (rival and outcome_of(pair.article, rival) is not None):
        return None  # the article may name the two one by one
    if not equal and is_sum_of_tolls(pair, amount):
        return None
    if not equal:
        reason = "other number" if rival else "absent number"
        return None if _is_implied(pair.headline, amount) else _finding(reason, pair, amount, rival)
    sound = [one for one in equal if not _misreading(pair, amount, one)]
    # The article may repeat a toll without saying again what befell them.
    is_unconfirmed = all(outcome_of(pair.article, one) is None for one in sound) and equal[0] not in sound
    is_repeated = (
        is_unconfirmed and amount.counted is not None and equal[0].counted in pair.matches[amount.counted]
    )
    if not sound or is_repeated:
        return _finding(_misreading(pair, amount, equal[0]), pair, amount, equal[0])
    if rival and _fits_better(pair, amount, rival, sound):
        return _finding("other number", pair, amount, rival)
    return None


def _is_equal(amount: Amount, known: Amount, bound: str | None) -> bool:
    """Whether the headline's number is the article's, exactly or fairly rounded."""
    if known.kind == "multitude":
        return amount.kind == "multitude" and amount.values == known.values
    if amount.kind == "multitude":
        most = 20 if amount.values[0] < 1000 else 1000
        return known.unit != PERCENT and 1.2 * amount.values[0] <= known.values[0] < most * amount.values[0]
    step = max(amount.step, 5 if known.kind == "fraction" else 0)
    bound = bound if amount.unit == known.unit else None
    return any(_rounds_to(truth, value, step, bound) for truth in known.values for value in amount.values)


def _rounds_to(truth: float, value: float, step: float, bound: str | None) -> bool:
    gap = round(truth - value, 9)
    if bound == "more":
        return 0 <= gap <= MOST_PAST_A_BOUND * value
    return abs(gap) <= MOST_ROUNDING * truth and (bound is not None or -step / 2 <= gap < step)


def _bound_of(text: Passage, amount: Amount) -> str | None:
    """Whether the number is given as one that the truth is `more` than, `less` than, or `about`."""
    before = amount.first - 1 - (text[amount.first - 1].bare in ("من", "علي", "عن", "ال"))
    if text[before - 1].bare == "لا":
        return None
    bounds = {"more": MORE_THAN, "less": LESS_THAN, "about": ABOUT}
    return next((bound for bound, words in bounds.items() if text[before].bare in words), None)


def _is_implied(text: Passage, amount: Amount) -> bool:
    """The 0 and the 1 of a score, which an article writes as «بهدف دون رد»."""
    return amount.values[0] <= 1 and "-" in (text[amount.first - 1].bare, text[amount.last + 1].bare)


def _misreading(pair: Alignment, amount: Amount, known: Amount) -> str:
    """Why the article's number is no ground for the headline's, though it is as large. Empty if it is."""
    article, headline = pair.article, pair.headline
    lost_its_sign = known.unit == PERCENT or (amount.unit == PERCENT and known.counted is not None)
    if amount.unit != known.unit and (lost_its_sign or (amount.unit and known.unit)):
        return "other unit"
    if is_wrong_toll(pair, amount, known) or _counts_another_thing(pair, amount, known):
        return "other count"
    bounds = {_bound_of(headline, amount), _bound_of(article, known)}
    prepositions = {headline[amount.first - 1].bare, article[known.first - 1].bare}
    is_reversed = bounds == {"more", "less"} or (bounds == {None} and prepositions == {"من", "الي"})
    is_reversed |= (
        amount.unit == PERCENT
        and prepositions == {"نسبة", "الي"}
        and _is_a_change(article, known)
        and _is_a_change(headline, amount)
    )
    return "other bound" if is_reversed else ""


def _counts_another_thing(pair: Alignment, amount: Amount, known: Amount) -> bool:
    """Whether a date, a rank or a measure has become a count of things."""
    if amount.counted is None or known.counted in pair.matches[amount.counted] or amount.kind == "dual":
        return False
    ours, theirs = pair.headline[amount.counted], pair.article[-1 if known.counted is None else known.counted]
    is_rank = ours.is_definite or pair.headline[amount.first - 1].bare == "ال"
    if is_rank or is_month(ours) or ours.is_verb or ours.part == "unknown":
        return False
    is_measure = (
        bool(known.unit) and pair.headline[amount.last].bare not in SCALES
    )  # «600 مليون» may be money
    return is_month(theirs) or (not amount.unit and (known.kind == "ordinal" or is_measure))


def _is_a_change(text: Passage, amount: Amount) -> bool:
    """Whether a rise or a fall comes before it, which may be by so much or to so much."""
    before = range(text.clause(amount.first).start, amount.first)
    return any(place in before and "ينمو" not in text[place].forms for place in text.of_group(DIRECTIONS))


def _best_rival(pair: Alignment, amount: Amount, others: list[Amount]) -> Amount | None:
    """The article's number that fits best where the headline's stands, among those in the same unit."""
    alike = [one for one in others if one.unit == amount.unit and not _is_weak(pair.article, one)]
    rival = max(alike[:MOST_PLACES], key=lambda one: _fit(pair, amount, one), default=None)
    return rival if rival and _fit(pair, amount, rival) > LEAST_FIT else None


def _fits_better(pair: Alignment, amount: Amount, rival: Amount, equal: list[Amount]) -> bool:
    """Whether the headline's words go with another number, though the article has this one elsewhere."""
    if (
        None in (amount.counted, rival.counted)
        or rival.kind == "multitude"
        or _misreading(pair, amount, rival)
    ):
        return False
    if pair.comes_first([one.first for one in equal], rival.first):
        return False
    return _fit(pair, amount, rival) > 1.3 * max(_fit(pair, amount, one) for one in equal) + 0.2


def _fit(pair: Alignment, amount: Amount, known: Amount) -> float:
    counts_the_same = amount.counted is not None and known.counted in pair.matches[amount.counted]
    return pair.support(amount.first, known.first) + (counts_the_same and not amount.unit)


def _finding(reason: str, pair: Alignment, amount: Amount, known: Amount | None) -> Finding:
    return Finding(reason, *_span(pair.headline, amount), _span(pair.article, known) if known else None)


def _span(text: Passage, amount: Amount) -> tuple[int, int]:
    """The number with what it counts, and with its bound or what befell them where that is said close by."""
    bound = amount.first - 2 if _bound_of(text, amount) in ("more", "less") else None
    places = [amount.first, amount.last, amount.counted, bound, outcome_of(text, amount)]
    near = [max(0, at) for at in places if at is not None and amount.first - 3 <= at <= amount.last + 3]
    return min(near), max(near)
