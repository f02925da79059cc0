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
    if ":" not in headline.tokens[1 : MOST_WORDS_OF_A_SPEAKER + 1]:
        return
    colon = headline.tokens.index(":", 1)
    if any(word.is_verb or word.bare == "عن" for word in headline.words[:colon]):
        return
    said = {index for index in range(colon + 1, len(headline)) if pair.matches[index]}
    least = max(2, LEAST_SHARE * len(said))
    speakers = [
        one
        for one in _speakers(article)
        if len(said & set(pair.words_in(article.clause(one.start)))) >= least
    ]
    named = {index for index in range(colon) if pair.matches[index]}
    if speakers and all(
        is_another(pair, range(colon), one) and not _is_about(pair, named, one) for one in speakers
    ):
        yield Finding("other speaker", 0, colon - 1, (speakers[0][0], speakers[0][-1]))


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
