"""Who does what to whom is as the article has it."""

from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..meanings import Word
from ..passages import Passage
from .naming import is_name_like

MOST_WORDS_OF_A_PARTY = 4
QUOTES = frozenset('«»"“”')
_TOWARDS = ("علي", "ضد", "امام", "الي")  # these mark the other party
_REVERSES = {"الي": "من", "من": "الي", "قبل": "بعد", "بعد": "قبل"}


def main_verb(headline: Passage) -> int | None:
    """The verb of a headline that runs subject, verb, object."""
    places = range(1, min(len(headline), 2 * MOST_WORDS_OF_A_PARTY))
    return next((at for at in places if headline[at].part == "present" and headline[at].clitics in "س"), None)


def check_roles(pair: Alignment) -> Iterator[Finding]:
    """Wherever the verb stands, the subject comes before the object."""
    article, headline = pair.article, pair.headline
    verb = main_verb(headline)
    if (
        verb is None
        or (source := pair.source(verb)) is None
        or not _is_same_deed(headline[verb], article[source])
    ):
        return
    start = max((index + 1 for index in range(verb) if headline[index].bare in (":", "..", "...")), default=0)
    clause = article.clause(source)
    before = _parties(pair, range(start, verb), clause)
    after = _parties(pair, range(verb + 1, verb + 2 + MOST_WORDS_OF_A_PARTY), clause)
    subjects = [place for place in before.values() if place not in after.values()]
    objects = [index for index, place in after.items() if place not in before.values()]
    if not subjects or not objects:
        return
    doer, target = after[objects[0]], min(subjects)  # as the article has them, if they are swapped
    # Another verb may take its object otherwise: «يهزم» is «فاز على».
    marks = {_preposition(headline, objects[0])}
    marks |= {None, "علي"} if headline[verb].forms.isdisjoint(article[source].forms) else set()
    is_surname = is_name_like(article[doer - 1]) and 0 < doer - source <= 2 * MOST_WORDS_OF_A_PARTY
    is_near = (
        is_named(headline[objects[0]])
        and -MOST_WORDS_OF_A_PARTY <= doer - source <= MOST_WORDS_OF_A_PARTY + 2
    )
    is_doer = (is_surname or is_near) and _preposition(article, doer) is None
    is_target = target > max(doer, source) and _preposition(article, target) in marks
    if is_doer and is_target and not _are_one_party(article, source, doer, target):
        yield Finding("swapped roles", start, objects[0], (min(source, doer), target))


def check_relations(pair: Alignment) -> Iterator[Finding]:
    """«A على B» is not «B على A», nor is «قبل» the same as «بعد»."""
    for index, word in enumerate(pair.headline.words[:-1]):
        if word.part != "particle" or not (places := pair.matches[index + 1]):
            continue
        if word.bare in _REVERSES and _is_reversed(pair, index):
            yield Finding("other relation", index, index + 1, (max(0, places[0] - 1), places[0]))
        elif word.bare in _TOWARDS and (finding := _mirrored(pair, index)):
            yield finding


def _is_same_deed(word: Word, source: Word) -> bool:
    """Whether both verbs take their parties in one order. «قتل» is mostly passive; «التقى» has none."""
    has_object = source.bare.endswith(("ه", "ها", "هم")) and source.bare[-1] != word.bare[-1]
    is_converse = any(sense.kind == "converse" for sense in word.senses ^ source.senses)
    is_ordered = word.classes.isdisjoint(("mutual", "dead"))
    return source.may_be_verb and is_ordered and not has_object and not is_converse


def _parties(pair: Alignment, words: range, span: range) -> dict[int, int]:
    """These words of the headline that may name someone, each with its first place in the span."""
    return {
        index: next(place for place in pair.matches[index] if place in span)
        for index in pair.words_in(span)
        if index in words and not pair.headline[index].is_verb and pair.headline[index].part != "number"
    }


def is_named(word: Word) -> bool:
    is_listed = (word.is_definite or not word.is_action) and any(
        sense.kind in ("detail", "name", "synonym") for sense in word.senses
    )
    return (
        bool(word.place)
        or is_name_like(word)
        or _is_person(word)
        or (is_listed and "time" not in word.classes)
    )


def _is_person(word: Word) -> bool:
    return not word.classes.isdisjoint(("title", "person"))


def _are_one_party(text: Passage, verb: int, first: int, last: int) -> bool:
    """Whether the later word only says more of the earlier: «الحكومة اليمنية», or a title and its name."""
    place = text[last].place
    if place and place.kind == "adjective" and last == first + 1:
        return True
    if is_name_like(text[first]) and text[first + 1].part == "sign":
        return False
    titles = [
        word
        for word in text.words[verb:last]
        if _is_person(word) or (word.place and word.place.kind == "adjective")
    ]
    return bool(titles) and (is_name_like(text[last]) or is_name_like(text[last - 1]))


def _preposition(text: Passage, place: int) -> str | None:
    """That of the noun phrase which the word is in."""
    for earlier in range(place, place - MOST_WORDS_OF_A_PARTY - 1, -1):
        word = text[earlier]
        if word.part == "particle":
            return word.bare
        if word.is_verb or (word.part == "sign" and word.bare not in QUOTES):
            break
        if word.clitics.endswith(("ب", "ل")):
            return word.clitics[-1]
        if "title" in word.classes and text[earlier - 1].part != "particle":
            break
    return None


def _is_reversed(pair: Alignment, index: int) -> bool:
    """Whether the article has the next word only after the opposite preposition."""
    preposition, following = pair.headline[index].bare, pair.headline[index + 1]
    if not (following.place if preposition in ("من", "الي") else following.is_action):
        return False
    before = [
        {word.bare for word in pair.article.words[max(0, at - 3) : at]} for at in pair.matches[index + 1]
    ]
    return all(_REVERSES[preposition] in words and preposition not in words for words in before)


def _mirrored(pair: Alignment, index: int) -> Finding | None:
    """The article has an earlier party of the headline after this preposition, and this party before it."""
    article, headline, preposition = pair.article, pair.headline, pair.headline[index].bare
    targets = pair.matches[index + 1]
    if not is_named(headline[index + 1]) or any(_preposition(article, at) == preposition for at in targets):
        return None
    for earlier in range(index):
        if not is_named(headline[earlier]) or _preposition(headline, earlier):
            continue
        for place in pair.matches[earlier]:
            before = range(article.clause(place).start, place)
            named = pair.words_in(before)
            if _preposition(article, place) == preposition and index + 1 in named and earlier not in named:
                first = next(at for at in targets if at in before)
                return Finding("swapped roles", earlier, index + 1, (first, place))
    return None
