"""Find the subject of a verb, and tell whether two phrases name different parties. These are guesses."""

from ..meanings import Word
from ..passages import Passage
from ..word_lists.grammar import RELATIVES, THAT
from .naming import is_name_like

MOST_WORDS_OF_A_SUBJECT = 12  # with its titles and its name
MOST_WORDS_BESIDE_A_NAME = 3
_AUXILIARIES = ("قد", "لم", "لن", "لا", "سوف", "كان", "كانت")


def subject_of(text: Passage, verb: int) -> range:
    """The words after a verb that opens its clause, or those before any other. Empty where it is unclear."""
    first = verb
    while text[first - 1].bare in _AUXILIARIES:
        first -= 1
    before = text[first - 1]
    if before.bare in RELATIVES:
        return _phrase_before(text, first - 1 - (text[first - 2].part == "sign"))
    if before.keys and not text[first].clitics.startswith("و"):
        phrase = _phrase_before(text, first)
        opener = text[phrase.start - 1]
        return (
            phrase
            if opener.bare in THAT or (opener.part == "sign" and text[verb].part == "present")
            else range(0)
        )
    following = text[verb + 1]
    is_object = following.bare.endswith(("ا", "ين")) and following.part != "unknown" and not following.place
    is_object = not following.is_definite and (
        is_object or (following.is_action and not following.classes and not is_name_like(following))
    )
    return range(0) if before.bare in THAT or is_object or following.clitics else phrase_after(text, verb)


def doer_of(text: Passage, deed: int) -> range:
    """The subject of a verb, or of the verb that a verb's noun depends on, as in «قدم الوزير استقالته»."""
    earlier = range(deed, text.clause(deed).start - 1, -1)
    verb = next(
        (at for at in earlier if text[at].is_verb or (text[at].may_be_verb and not text[at - 1].keys)), None
    )
    if verb is None:
        return range(0)
    if text[verb].clitics == "و" and text[verb + 1].clitics == "ب" and verb > text.sentence(verb).start:
        return doer_of(text, verb - 1)  # as in «ووصف الوزير الخطوة، وتوعد بالرد»
    return subject_of(text, verb)


def mention_at(text: Passage, place: int) -> range:
    """The word with the titles and names that stand beside it."""
    start = end = place
    while (
        place - start < MOST_WORDS_BESIDE_A_NAME
        and _is_part_of_a_name(text[start - 1])
        and not text[start].clitics
    ):
        start -= 1
    while (
        end - place < MOST_WORDS_BESIDE_A_NAME
        and _is_part_of_a_name(text[end + 1])
        and not text[end + 1].clitics
    ):
        end += 1
    return range(start, end + 1)


def are_two(text: Passage, one: range, other: range) -> bool:
    """Whether they are surely not one party, as a company and its spokesman may be."""
    both = [[text[place] for place in span if text[place].keys] for span in (one, other)]
    if not all(both) or one.start in other or other.start in one:
        return False
    names = [{form for word in words if is_name_like(word) for form in word.forms} for words in both]
    countries = [{word.place.country for word in words[:4] if word.place} for words in both]
    posts = [
        {
            sense
            for word in words[:3]
            for sense in word.senses
            if sense.kind in ("detail", "name", "portfolio")
        }
        for words in both
    ]
    are_people = [_is_someone(words) for words in both]
    if names[0] & names[1]:
        return False
    if all(countries) and countries[0].isdisjoint(countries[1]):
        return True
    if all(are_people) and all(names):
        return True
    return any(
        first.group == second.group and first not in posts[1] and second not in posts[0]
        for first in posts[0]
        for second in posts[1]
    )


def _is_someone(words: list[Word]) -> bool:
    return is_name_like(words[0]) or any("title" in word.classes for word in words[:2])


def _is_part_of_a_name(word: Word) -> bool:
    return (
        is_name_like(word)
        or bool(word.place)
        or "title" in word.classes
        or (word.is_definite and word.bare[-1] in "ية")
    )


def phrase_after(text: Passage, verb: int) -> range:
    start = end = verb + 1
    stop = min(start + MOST_WORDS_OF_A_SUBJECT, text.clause(verb).stop - 1)
    while end < stop and (end > start or text[end].part != "particle") and not _ends_phrase(text, end):
        end += 1
    while end > start and not text[end - 1].keys:
        end -= 1
    return range(start, end)


def _ends_phrase(text: Passage, place: int) -> bool:
    word = text[place]
    if word.part == "particle":
        return not (word.bare in ("في", "ل", "لدي") and text[place + 1].place)
    return word.bare == ":" or word.part == "number" or (word.clitics == "ب" and word.bare != "اسم")


def _phrase_before(text: Passage, end: int) -> range:
    start = end
    while end - start < MOST_WORDS_OF_A_SUBJECT and text[start - 1].keys and not text[start - 1].is_verb:
        start -= 1
        if text[start].clitics:
            break
    return range(start, end)
