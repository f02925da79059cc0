"""The headline's subject is the one whom the article puts first, and not another name from its story."""

from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..meanings import Word
from ..passages import Passage
from .naming import MOST_NAMES_OF_A_PERSON, is_name_at
from .roles import QUOTES, main_verb
from .speakers import colon_of

MOST_WORDS_TO_A_SUBJECT = 13  # from its verb, past its titles
LEAST_WORDS_TO_THE_BACKGROUND = 35  # from the subject of the lead


def check_subject(pair: Alignment) -> Iterator[Finding]:
    """In the article another person or country follows the verb, and the headline's comes only later."""
    article, sentence = pair.article, pair.main_sentence
    words, verbs = _subject_and_verbs(pair)
    names = [index for index in words if any(_is_a_party(article, at) for at in pair.matches[index])]
    if not names:
        return
    mentions = [at for index in names for at in pair.matches[index] if at >= sentence.start]
    first = min(mentions, default=len(article))
    verb = next((at for at in verbs if at in sentence and article[at].may_be_verb), None)
    start = sentence.start if verb is None else verb
    earlier = range(start + 1, min(start + 1 + MOST_WORDS_TO_A_SUBJECT, sentence.stop, first))
    if not (rival := _first_rival(article, earlier, pair.headline[names[-1]])):
        return
    gap = first - rival.start
    is_background = sentence.start == 0 and first not in sentence and gap > LEAST_WORDS_TO_THE_BACKGROUND
    is_subject = verb is not None and not any(map(_opens_a_phrase, article.words[verb + 1 : rival.stop]))
    is_swapped = any(index > words[-1] for index in pair.words_in(rival))
    is_same_party = any(index in words for index in pair.words_in(range(start, rival.stop + 2)))
    if is_background or (is_subject and not is_same_party and is_swapped):
        yield Finding("other subject", names[0], names[-1], (rival[0], rival[-1]))


def check_quoted_subject(pair: Alignment) -> Iterator[Finding]:
    """Words that someone only uttered, such as an insult, neither speak nor act."""
    article, headline = pair.article, pair.headline
    if not (words := [index for index in _subject_and_verbs(pair)[0] if headline[index].keys]):
        return
    places = pair.matches[words[0]]
    if not places or not all(_opens_a_quotation(article, place) for place in places):
        return
    lead_in = range(article.clause(places[0]).start, places[0] - 1)
    uttered = [at for at in lead_in if "calling" in article[at].classes]
    if is_name_at(article, places[0] - 2) or article[places[0] - 2].bare == ":":
        uttered += [at for at in lead_in if "speech" in article[at].classes and article[at].may_be_verb]
    # «"حثالة": ترامب يهاجم…» names who said it.
    names_the_speaker = colon_of(headline) and any(
        _is_a_party(article, at) for at in pair.used & set(lead_in)
    )
    if uttered and not names_the_speaker and not any(headline[at].place for at in words):
        yield Finding("not a name", words[0], words[-1], (uttered[0], places[0]))


def _subject_and_verbs(pair: Alignment) -> tuple[range, list[int]]:
    """The headline's subject or speaker, and the places where the article may have its verb."""
    headline = pair.headline
    colon, verb = colon_of(headline), main_verb(headline)
    if colon and (verb is None or colon < verb):
        words, verbs = range(colon), pair.article.of_class("speech")
    elif verb is not None and "mutual" not in headline[verb].classes:
        start = max((index + 1 for index in range(verb) if headline[index].bare == ".."), default=0)
        words, verbs = range(start, verb), pair.matches[verb]
    else:
        return range(0), []
    ends = (at for at in words[1:] if _opens_a_phrase(headline[at]) or headline.tokens[at][0] == "ل")
    return range(words.start, next(ends, words.stop)), verbs


def _first_rival(text: Passage, places: range, word: Word) -> range | None:
    """The first whole name there that is of the same kind as the word: another country, or anyone's."""
    for first in places:
        if place := text[first].place:
            if word.place and word.place.country != place.country:
                return range(first, text.phrase(first)[1] + 1)
        elif not word.place and _is_a_party(text, first):
            rest = range(first + 1, first + MOST_NAMES_OF_A_PERSON)
            return range(first, next((at for at in rest if not is_name_at(text, at)), rest.stop))
    return None


def _is_a_party(text: Passage, place: int) -> bool:
    word = text[place]
    return bool(word.place) or any(sense.kind == "name" for sense in word.senses) or is_name_at(text, place)


def _opens_a_quotation(text: Passage, place: int) -> bool:
    marks = [at for at in range(text.sentence(place).start, place) if text[at].bare in QUOTES]
    return len(marks) % 2 == 1 and marks[-1] == place - 1


def _opens_a_phrase(word: Word) -> bool:
    return word.part == "particle" or bool(word.clitics)
