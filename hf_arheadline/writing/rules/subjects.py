"""Words are their speaker's, and deeds their doer's, where the article tells of several."""

from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..passages import MOST_PLACES, Passage
from .naming import is_name_like
from .parties import are_two, doer_of, mention_at, phrase_after, subject_of
from .roles import is_named, main_verb

MOST_WORDS_OF_A_SPEAKER = 6
MOST_WORDS_OF_A_DOER = 3  # after a noun such as «وفاة»
LEAST_SHARE = 0.7  # of a statement's words, for a clause to be its source
_SAYING = frozenset(["قوله", "قولها"])


def check_speaker(pair: Alignment) -> Iterator[Finding]:
    """In «speaker: words», the clause that has the words is not another's."""
    article, headline = pair.article, pair.headline
    if ":" not in headline.tokens[1 : MOST_WORDS_OF_A_SPEAKER + 1]:
        return
    colon = headline.tokens.index(":", 1)
    if any(word.is_verb or word.bare == "عن" for word in headline.words[:colon]):
        return
    said = {index for index in range(colon + 1, len(headline)) if pair.matches[index]}
    verbs = [place for place in article.of_class("speech") if article[place].may_be_verb]
    speakers = [span for verb in verbs[:MOST_PLACES] if (span := subject_of(article, verb))]
    speakers += _quoted(article)
    sources = [
        span
        for span in speakers
        if len(said.intersection(pair.words_in(article.clause(span.start))))
        >= max(2, LEAST_SHARE * len(said))
    ]
    named = {index for index in range(colon) if pair.matches[index]}
    is_a_label = any(
        named <= set(pair.words_in(article.clause(span.start))) for span in sources
    )  # a town, say
    if sources and not is_a_label and all(_is_another(pair, range(colon), span) for span in sources):
        yield Finding("other speaker", 0, colon - 1, (sources[0][0], sources[0][-1]))


def check_doer(pair: Alignment) -> Iterator[Finding]:
    """Wherever the article tells of the headline's deed, its subject is another."""
    article = pair.article
    deed, doer = _deed_and_doer(pair.headline)
    places = [place for place in pair.matches[deed] if pair.is_central(place)] if doer else []
    is_nominal = deed < doer.start  # the party after the noun may be its object, there as here
    subjects = [
        phrase_after(article, at)
        if is_nominal and not article[at].is_verb and article[at].bare == pair.headline[deed].bare
        else doer_of(article, at)
        for at in places
    ]
    if subjects and all(
        span and (_is_another(pair, doer, span) or _is_the_object(pair, deed, doer, span))
        for span in subjects
    ):
        yield Finding("other subject", doer[0], doer[-1], (subjects[0][0], subjects[0][-1]))


def _quoted(text: Passage) -> list[range]:
    """The speakers in «نقلت الوكالة عن الوزير قوله»."""
    sayings = [at for at in text.find(_SAYING) if text[at].bare in ("قوله", "قولها")]
    starts = [
        (at, max((near for near in text.clause(at) if near < at and text[near].bare == "عن"), default=at))
        for at in sayings
    ]
    return [range(start + 1, end) for end, start in starts if start + 1 < end]


def _deed_and_doer(headline: Passage) -> tuple[int, range]:
    """«الوزير يستقيل» and «استقالة الوزير» both have them."""
    start = max((at + 1 for at, token in enumerate(headline.tokens[:5]) if token in (":", "..")), default=0)
    if (verb := main_verb(headline)) is not None:
        return verb, range(0) if "mutual" in headline[verb].classes else range(start, verb)
    if not headline[start].is_action or headline[start].is_definite:
        return 0, range(0)
    words = range(start + 1, start + 1 + MOST_WORDS_OF_A_DOER)
    end = next((at for at in words if not headline[at].keys or headline[at].clitics), words.stop)
    doer = range(start + 1, end)
    return start, doer if doer and is_named(headline[doer[0]]) and headline[doer[0]].bare[
        -1
    ] != "ة" else range(0)


def _is_the_object(pair: Alignment, deed: int, doer: range, subject: range) -> bool:
    """Whether the subject that follows the article's verb is in the headline's object."""
    article, headline = pair.article, pair.headline
    head, verb = article[subject.start], article[subject.start - 1]
    is_same_verb = verb.part.endswith("past") and not verb.forms.isdisjoint(headline[deed].forms)
    if deed < doer.start or not is_same_verb or not head.is_definite or "title" in head.classes:
        return False
    objects = pair.matches[deed + 1 : deed + 4]
    is_elsewhere = any(pair.matches[at] and is_named(headline[at]) for at in doer)
    return (
        is_elsewhere
        and set(doer).isdisjoint(pair.words_in(subject[:4]))
        and any(subject.start in places for places in objects)
    )


def _is_another(pair: Alignment, party: range, subject: range) -> bool:
    """Whether the article has the headline's party only as someone other than this subject."""
    article = pair.article
    named = [index for index in party if pair.matches[index]]
    near = pair.words_in(range(subject.start, subject.stop + 3))
    absent = [index for index in named if index not in near]
    if not absent or any(is_name_like(pair.headline[index]) for index in named if index in near):
        return False
    mentions = [mention_at(article, place) for place in pair.matches[absent[-1]]]
    return all(are_two(article, mention, subject) for mention in mentions)
