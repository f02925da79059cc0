"""Find the subject of a verb, and tell whether two phrases name different parties. These are guesses."""

from ..alignment import Alignment
from ..meanings import Sense, Word
from ..passages import Passage
from ..word_lists.grammar import RELATIVES, THAT
from .naming import is_name_like

MOST_WORDS_OF_A_SUBJECT = 12  # with its titles and its name
MOST_WORDS_BESIDE_A_NAME = 3
UNCLEAR = range(0)
_AUXILIARIES = ("قد", "لم", "لن", "لا", "سوف", "كان", "كانت")


def subject_of(text: Passage, verb: int) -> range:
    """The words after a verb that opens its clause, or those before any other."""
    first = verb
    while text[first - 1].bare in _AUXILIARIES:
        first -= 1
    before = text[first - 1]
    if before.bare in RELATIVES:
        return _phrase_before(text, first - 1 - (text[first - 2].part == "sign"))
    if before.keys and not text[first].clitics.startswith("و"):
        phrase = _phrase_before(text, first)
        opener = text[phrase.start - 1]
        is_subject = opener.bare in THAT or (opener.part == "sign" and text[verb].part == "present")
        return phrase if is_subject else UNCLEAR
    is_first = text[verb].part != "present" or opens_clause(text, first)
    return (
        phrase_after(text, verb)
        if is_first and before.bare not in THAT and not _is_object(text[verb + 1])
        else UNCLEAR
    )


def opens_clause(text: Passage, place: int) -> bool:
    start = text.clause(place).start
    return text[place].clitics == "و" or place == start or (place == start + 1 and not text[start].keys)


def phrase_after(text: Passage, verb: int) -> range:
    start = end = verb + 1
    stop = min(start + MOST_WORDS_OF_A_SUBJECT, text.clause(verb).stop - 1)
    while end < stop and text[start].part != "particle" and not _ends_phrase(text, end):
        end += 1
    while end > start and not text[end - 1].keys:
        end -= 1
    return range(start, end)


def mention_at(text: Passage, place: int) -> range:
    """The word with the titles and names that stand beside it."""
    start = end = place
    for _ in range(MOST_WORDS_BESIDE_A_NAME):
        start -= _is_part_of_a_name(text[start - 1]) and not text[start].clitics
        end += _is_part_of_a_name(text[end + 1]) and not text[end + 1].clitics
    return range(start, end + 1)


def is_another(pair: Alignment, party: range, subject: range) -> bool:
    """Whether the article has the headline's `party` only as someone other than this subject."""
    named = [index for index in party if pair.matches[index]]
    near = pair.words_in(range(subject.start, subject.stop + MOST_WORDS_BESIDE_A_NAME))
    absent = [index for index in named if index not in near]
    if not absent or any(is_name_like(pair.headline[index]) for index in named if index in near):
        return False
    return all(
        _are_two(pair.article, mention_at(pair.article, at), subject) for at in pair.matches[absent[-1]]
    )


def _are_two(text: Passage, one: range, other: range) -> bool:
    """Whether they are surely not one party, as a company and its spokesman may be."""
    both = [[text[place] for place in span if text[place].keys] for span in (one, other)]
    names = [{form for word in words if is_name_like(word) for form in word.forms} for words in both]
    if not all(both) or one.start in other or other.start in one or names[0] & names[1]:
        return False
    countries = [{word.place.country for word in words[:4] if word.place} for words in both]
    if all(countries) and countries[0].isdisjoint(countries[1]):
        return True
    if all(names) and all(map(_is_someone, both)):
        return True
    posts, other_posts = map(_posts, both)
    return any(post.group == rival.group for post in posts - other_posts for rival in other_posts - posts)


def _is_object(word: Word) -> bool:
    """Whether a word that follows a verb cannot be its subject."""
    is_accusative = word.bare.endswith(("ا", "ين")) and word.part not in ("unknown", "place")
    is_deed = word.is_action and not word.classes and not is_name_like(word)
    return bool(word.clitics) or (not word.is_definite and (is_accusative or is_deed))


def _is_someone(words: list[Word]) -> bool:
    return is_name_like(words[0]) or any("title" in word.classes for word in words[:2])


def _posts(words: list[Word]) -> set[Sense]:
    return {
        sense for word in words[:3] for sense in word.senses if sense.kind in ("detail", "name", "portfolio")
    }


def _is_part_of_a_name(word: Word) -> bool:
    is_adjective = word.is_definite and word.bare[-1] in "ية"
    return is_name_like(word) or bool(word.place) or "title" in word.classes or is_adjective


def _ends_phrase(text: Passage, place: int) -> bool:
    word = text[place]
    if word.part == "particle":
        return not (word.bare in ("في", "ل", "لدي") and text[place + 1].place)
    return word.bare == ":" or word.part == "number" or (word.clitics == "ب" and word.bare != "اسم")


def _phrase_before(text: Passage, end: int) -> range:
    start = end
    while end - start < MOST_WORDS_OF_A_SUBJECT and not text[start - 1].is_verb:
        if not text[start - 1].keys and not (text[start - 1].bare == "من" and text[start].place):
            break
        start -= 1
        if text[start].clitics:
            break
    return range(start, end)
