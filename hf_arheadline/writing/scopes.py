"""Find the words that keep a statement from being a fact, and what each of them governs."""

from itertools import takewhile
from typing import NamedTuple

from .meanings import OUTCOMES, Word
from .passages import Passage
from .word_lists.classes import GIVEN_NAMES
from .word_lists.grammar import RELATIVES
from .words import word_set

KINDS = ("negation", "denial", "failure", "refusal", "intention")
MOST_WORDS_GOVERNED = 16
MOST_WORDS_OF_A_SUBJECT = 7  # between a verb such as «رفض» and what is refused
_GIVEN_NAMES = word_set(GIVEN_NAMES)
_LIMITS = word_set("إلا فقط سوى فحسب")
_BEFORE_A_CLAIM = word_set("عن وجود هناك أي")


class Scope(NamedTuple):
    """A word such as «لم», «نفى» or «يدرس»."""

    kind: str
    governor: int  # its place
    words: range  # the rest of its clause
    events: list[int]  # of those words, the ones that say what did not happen

    @property
    def is_negative(self) -> bool:
        return self.kind != "intention"


def read_scopes(text: Passage) -> list[Scope]:
    scopes = []
    for place in text.of_class(*KINDS):
        kind = next(name for name in KINDS if name in text[place].classes)
        end = max(text.rest_of_clause(place, MOST_WORDS_GOVERNED), default=place) + 1
        if (
            text[place].may_be_verb
            and text[end].bare == "،"
            and not _events(text, kind, range(place + 1, end))
        ):
            end = max(text.rest_of_clause(end, MOST_WORDS_GOVERNED // 2), default=end) + 1  # past a subject
        words = range(place + 1, end)
        if (
            words
            and _governs(text[place], kind)
            and not (kind == "negation" and _negates_nothing(text, words))
        ):
            events = _events(text, kind, words) + (
                _marked_event(text, words) if text[place].may_be_verb else []
            )
            scopes.append(Scope(kind, place, words, events))
    return scopes


def is_negated(text: Passage, place: int) -> bool:
    return any(scope.is_negative and place in scope.words for scope in text.read(read_scopes))


def _governs(word: Word, kind: str) -> bool:
    """«المعارضة» and «مقترح» are things, and refuse or propose nothing."""
    if kind == "negation":
        return word.part == "particle"
    is_a_thing = (
        word.is_definite or word.bare.endswith("ات") or (word.bare[0] == "م" and word.bare[-1] != "ة")
    )
    return word.part != "noun" or not is_a_thing


def _negates_nothing(text: Passage, words: range) -> bool:
    """As in «لا يزال», «لا يعترف فقط» and «لم يسجل إلا»."""
    return "still" in text[words.start].classes or any(
        text[at].bare in _LIMITS for at in (*words, words.stop)
    )


def _events(text: Passage, kind: str, words: range) -> list[int]:
    """The first act that is named, past the subject and any light verb, with one that «أو» joins to it."""
    governor, first = text[words.start - 1], text[words.start]
    if kind != "denial" and "light" not in first.classes:
        carriers = takewhile(lambda at: not text[at].keys or "light" in text[at].classes, words)
        words = words[: MOST_WORDS_OF_A_SUBJECT if governor.may_be_verb else 1 + len(list(carriers))]
    events = [words.start] if kind == "negation" and first.is_verb else []
    for place in words:
        word, before = text[place], text[place - 1]
        if word.bare in RELATIVES and kind != "denial":
            break
        is_negated_word = kind == "negation" and place == words.start and not word.is_definite
        is_claim = kind in ("denial", "negation") and before.bare in _BEFORE_A_CLAIM and not word.is_definite
        if (
            word.keys
            and "light" not in word.classes
            and (is_negated_word or is_claim or _is_act(word, before))
        ):
            if kind == "denial":  # «نفت مقتل جنود في هجوم» leaves the attack in doubt too
                events += [at for at in range(place + 1, words.stop) if _is_its_setting(text, at)]
            return [*events, place, *([place + 2] if text[place + 1].bare == "او" else [])]
    return events


def _is_its_setting(text: Passage, place: int) -> bool:
    return text[place - 1].bare == "في" and text[place].is_action and not text[place].is_definite


def _marked_event(text: Passage, words: range) -> list[int]:
    """The act that «بـ», «إلى» or «أن» ties to the verb, however long its subject: «هدد … باستهداف»."""
    for place in words:
        word, before = text[place], text[place - 1]
        is_marked = word.clitics == "ب" or before.bare in ("الي", "ان", "بان")
        if is_marked and not word.is_definite and "light" not in word.classes and _is_act(word, before):
            return [place]
    return []


def _is_act(word: Word, before: Word) -> bool:
    """A noun with «ال» is more likely the subject, unless a preposition comes before it."""
    if word.bare in _GIVEN_NAMES:
        return False
    if not OUTCOMES.isdisjoint(word.classes):
        return True
    is_someone = not word.classes.isdisjoint(("title", "person", "speech"))
    is_governed = before.part == "particle" or before.is_verb or bool(word.clitics)
    is_long = word.bare[0] in "ات" and len(word.bare) > 4  # the noun of a derived verb
    may_be_subject = word.is_definite and not (before.part == "particle" or (is_governed and is_long))
    return word.is_action and not is_someone and not may_be_subject
