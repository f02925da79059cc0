"""In «speaker: words», the words are that speaker's."""

from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..passages import MOST_PLACES, Passage
from ..word_lists.grammar import THAT
from .parties import is_another, mention_at, subject_of

MOST_WORDS_OF_A_SPEAKER = 6
LEAST_SHARE = 0.7  # of a statement's words, for a clause to be its source
_SAYING = frozenset(["قوله", "قولها"])


def check_speaker(pair: Alignment) -> Iterator[Finding]:
    article, headline = pair.article, pair.headline
    colon = colon_of(headline)
    if not colon or any(word.is_verb or word.bare == "عن" for word in headline.words[:colon]):
        return
    said = {index for index in range(colon + 1, len(headline)) if pair.matches[index]}
    least = max(2, LEAST_SHARE * len(said))
    speakers = [
        one
        for one in _speakers(article)
        if len(said & set(pair.words_in(article.clause(one.start)))) >= least
    ]
    # In «الوزير للصحفيين:», those who are spoken to follow the speaker.
    party = range(next((at for at in range(1, colon) if headline.tokens[at][0] == "ل"), colon))
    named = {index for index in party if pair.matches[index]}
    if speakers and all(is_another(pair, party, one) and not _is_about(pair, named, one) for one in speakers):
        yield Finding("other speaker", 0, party[-1], (speakers[0][0], speakers[0][-1]))


def colon_of(headline: Passage) -> int | None:
    """The place of the colon that may follow a speaker."""
    return next((at for at in range(1, MOST_WORDS_OF_A_SPEAKER + 1) if headline[at].bare == ":"), None)


def _speakers(text: Passage) -> list[range]:
    """The subjects of verbs of speech, and the speakers in «نقلت الوكالة عن الوزير قوله»."""
    verbs = [place for place in text.of_class("speech")[:MOST_PLACES] if text[place].may_be_verb]
    speakers = [subject_of(text, verb) for verb in verbs]
    for end in text.find(_SAYING):
        starts = [place + 1 for place in range(text.clause(end).start, end) if text[place].bare == "عن"]
        speakers += [range(start, end) for start in starts[-1:]]
    return [speaker for speaker in speakers if speaker]


def _is_about(pair: Alignment, named: set[int], speaker: range) -> bool:
    """Whether the words before the colon are in the speaker's clause, as a town or a topic may be.

    A person who is only spoken of is no such label.
    """
    article, clause = pair.article, pair.article.clause(speaker.start)
    beside = (place for index in named for place in mention_at(article, pair.matches[index][0]))
    if any("title" in article[place].classes for place in beside):
        clause = range(clause.start, next((at for at in clause if article[at].bare in THAT), clause.stop))
    return named <= set(pair.words_in(clause))
