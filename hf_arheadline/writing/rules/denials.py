"""What the article denies, or only expects, the headline may not assert; nor may it deny what happened."""

from collections.abc import Iterator
from typing import NamedTuple

from ..alignment import Alignment, Finding
from ..meanings import OUTCOMES, Word
from ..passages import Passage
from ..word_lists.grammar import RELATIVES

NEGATIVE = ("negation", "denial", "failure", "refusal")
MOST_WORDS_GOVERNED = 16
MOST_WORDS_OF_A_SUBJECT = 7  # between a verb such as «رفض» and what is refused
_NOT_A_FACT = (*NEGATIVE, "intention", "hedge", "falsehood")


class Scope(NamedTuple):
    """A word such as «لم», «نفى» or «يدرس», and what it keeps from being a fact."""

    kind: str
    governor: int
    events: list[int]
    words: range


def check_denials(pair: Alignment) -> Iterator[Finding]:
    own, known = pair.headline.read(read_scopes), pair.article.read(read_scopes)
    if known and "؟" not in pair.headline.text and pair.headline[0].bare != "هل":
        yield from _dropped(pair, own, known)
    for scope in own:
        if pair.ended and scope.kind != "intention" and (finding := _added(pair, scope, known)):
            yield finding


def is_negated(text: Passage, place: int) -> bool:
    return any(place in scope.words and scope.kind != "intention" for scope in text.read(read_scopes))


def read_scopes(text: Passage) -> list[Scope]:
    scopes = []
    for place in text.of_class(*NEGATIVE, "intention"):
        kind = next(name for name in (*NEGATIVE, "intention") if name in text[place].classes)
        words = range(place + 1, place + 1 + len(list(text.rest_of_clause(place, MOST_WORDS_GOVERNED))))
        if words and not _negates_nothing(text, place, words):
            scopes.append(Scope(kind, place, _events(text, kind, words), words))
    return scopes


def _negates_nothing(text: Passage, place: int, words: range) -> bool:
    """As in «لا يزال», «لا يعترف فقط» and «لم يسجل إلا»."""
    limits = {text[later].bare for later in range(words.start, words.stop + 1)} & {
        "الا",
        "فقط",
        "سوي",
        "فحسب",
    }
    return "negation" in text[place].classes and ("still" in text[place + 1].classes or bool(limits))


def _events(text: Passage, kind: str, words: range) -> list[int]:
    """The first act that is named, past the subject and any empty verb, with one that «أو» joins to it."""
    governor = text[words.start - 1]
    reach = MOST_WORDS_OF_A_SUBJECT if governor.may_be_verb else 2
    if kind == "denial" or "light" in text[words.start].classes:
        reach = len(words)
    events = [words.start] if kind == "negation" and text[words.start].is_verb else []
    for place in words[:reach]:
        word = text[place]
        if word.bare in RELATIVES and kind != "denial":
            break
        if "light" in word.classes or not word.keys:
            continue
        is_claimed = (
            kind == "denial" and text[place - 1].bare in ("عن", "وجود", "اي") and not word.is_definite
        )
        if is_claimed or (kind == "negation" and place == words.start) or _is_event(word, text[place - 1]):
            return events + ([place, place + 2] if text[place + 1].bare == "او" else [place])
    return events


def _is_event(word: Word, before: Word) -> bool:
    if not OUTCOMES.isdisjoint(word.classes):
        return True
    may_be_subject = (
        word.is_definite
        and before.bare not in ("في", "عن", "الي", "ب")
        and not word.clitics
        and not before.is_verb
    )
    return (
        word.is_action
        and not may_be_subject
        and word.classes.isdisjoint(("title", "person", "speech"))
        and (not word.is_definite or before.part == "particle" or word.bare[0] in "ات" and len(word.bare) > 4)
    )


def _dropped(pair: Alignment, own: list[Scope], known: list[Scope]) -> Iterator[Finding]:
    governing = {event: scope for scope in reversed(known) for event in scope.events}
    for index, places in enumerate(pair.matches):
        if governing.keys().isdisjoint(places) or (source := pair.source(index)) not in governing:
            continue
        scope = governing[source]
        if (
            pair.is_central(source)
            and _is_asserted(pair.headline, index, scope, own)
            and not _is_fact_too(pair, index, source, known)
        ):
            reason = "not yet a fact" if scope.kind == "intention" else "denied"
            yield Finding(reason, index, index, (scope.governor, min(source + 2, scope.words[-1])))


def _is_asserted(headline: Passage, index: int, scope: Scope, own: list[Scope]) -> bool:
    """Whether the word is what the headline says happened, with nothing to keep it from being a fact."""
    word, before = headline[index], headline[index - 1]
    is_object = before.is_verb or (
        before.part == "particle" and headline[index - 2].is_verb and before.bare != "ضد"
    )
    leads = before.part == "sign" or is_object or "light" in before.classes
    if not (word.is_verb or word.classes & OUTCOMES or (leads and word.clitics != "ل")):
        return False
    if scope.kind == "intention":
        hedges = set(headline.of_class(*_NOT_A_FACT)) - {index}
        return not hedges and "س" not in word.clitics
    is_own_verb = word.is_verb and before.keys and not before.is_verb  # which an earlier «لن» does not reach
    if any(
        index in (one.events if is_own_verb and one.kind == "negation" else one.words)
        for one in own
        if one.kind != "intention"
    ):
        return False
    # A denial may follow what it denies: «مقتل 20 جنديا.. الداخلية تنفي».
    later = [place for place in headline.of_class("denial", "failure", "refusal") if place > index]
    return not headline.of_class("falsehood") and not any(
        headline[place].is_verb or "failure" in headline[place].classes for place in later
    )


def _is_fact_too(pair: Alignment, index: int, source: int, known: list[Scope]) -> bool:
    """Whether the article also has the word as a fact, where it fits nearly as well."""
    free = [place for place in pair.matches[index] if not any(place in scope.events for scope in known)]
    return any(pair.support(index, place) >= 0.5 * pair.support(index, source) for place in free)


def _added(pair: Alignment, scope: Scope, known: list[Scope]) -> Finding | None:
    article = pair.article
    negatives = [*article.of_class("falsehood"), *(one.governor for one in known if one.kind != "intention")]
    events = [event for event in scope.events if event < len(pair.matches) and pair.matches[event]]
    if not events and scope.kind == "denial" and not negatives:
        events = [index for index in scope.words if pair.matches[index]]
    if not events or (scope.kind != "negation" and pair.matches[scope.governor]):
        return None
    governor = pair.headline[scope.governor]
    if "attempt" in governor.classes or "ل" in governor.clitics:  # these tell an aim, not its end
        return None
    if scope.kind == "negation" and not pair.headline[events[0]].is_action:
        return None
    for place in pair.matches[events[0]]:
        if any(
            near in article.clause(place) or (near < place and near in article.sentence(place))
            for near in negatives
        ):
            return None
    source = pair.source(events[0]) or 0
    return Finding(
        "not denied",
        scope.governor,
        events[0],
        (source, min(source + 2, article.clause(source)[-1], len(article) - 1)),
    )
