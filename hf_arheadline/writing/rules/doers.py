"""A deed is its doer's, where the article tells of several parties."""

from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..passages import Passage
from .parties import MOST_WORDS_BESIDE_A_NAME, UNCLEAR, doer_of, is_another, phrase_after
from .roles import MOST_WORDS_OF_A_PARTY, is_named, main_verb

LEAST_SUPPORT = 1.0  # for a place of the verb to be that of the same deed


def check_doer(pair: Alignment) -> Iterator[Finding]:
    """Wherever the article tells of the headline's deed, its subject is another."""
    article, headline = pair.article, pair.headline
    deed, doer = _deed_and_doer(headline)
    if not doer:
        return
    places = [at for at in pair.matches[deed] if pair.is_central(at)]
    places = [at for at in places if pair.support(deed, at) >= LEAST_SUPPORT]
    places = [at for at in places if at in article.sentence(0)] or places
    subjects = [_wrong_subject(pair, deed, doer, place) for place in places]
    if subjects and all(subjects):
        yield Finding("other subject", doer[0], doer[-1], (subjects[0][0], subjects[0][-1]))


def _wrong_subject(pair: Alignment, deed: int, doer: range, place: int) -> range:
    """The subject of the deed at this place of the article, if it is surely not the headline's doer."""
    article, word, is_noun = pair.article, pair.headline[deed], deed < doer.start
    # After the same noun stands the same party, be it the subject or the object.
    is_same_noun = is_noun and article[place].bare == word.bare
    subject = phrase_after(article, place) if is_same_noun else doer_of(article, place)
    if not subject or is_another(pair, doer, subject):
        return subject
    if is_noun or article[place].forms.isdisjoint(word.forms):
        return UNCLEAR
    comes_later = place == 0 and _is_mentioned_later(pair, doer, subject)
    return subject if comes_later or _is_the_object(pair, deed, doer, subject) else UNCLEAR


def _deed_and_doer(headline: Passage) -> tuple[int, range]:
    """«الوزير يستقيل» and «استقالة الوزير» both have them."""
    start = max((at + 1 for at, token in enumerate(headline.tokens[:5]) if token in (":", "..")), default=0)
    if (verb := main_verb(headline)) is not None:
        return verb, range(start, verb) if headline[verb].classes.isdisjoint(("mutual", "dead")) else UNCLEAR
    deed, party = headline[start], headline[start + 1]
    if not deed.is_action or deed.is_definite or not is_named(party) or party.bare.endswith("ة"):
        return 0, UNCLEAR
    words = range(start + 1, start + MOST_WORDS_OF_A_PARTY)
    end = next((at for at in words if not headline[at].keys or headline[at].clitics), words.stop)
    return start, range(start + 1, end)


def _is_the_object(pair: Alignment, deed: int, doer: range, subject: range) -> bool:
    """Whether the headline has the article's subject after its verb, and before it one who comes later."""
    article, headline, head = pair.article, pair.headline, pair.article[subject.start]
    if "title" in head.classes or set(doer) & set(pair.words_in(range(subject.start, subject.stop + 1))):
        return False
    names = [at for at in subject[:MOST_WORDS_BESIDE_A_NAME] if is_named(article[at])]
    is_object = any(at in places for places in pair.matches[deed + 1 :] for at in names)
    if head.is_definite and article[subject.start - 1].part.endswith("past"):
        is_object |= any(subject.start in places for places in pair.matches[deed + 1 : deed + 3])
    later = range(subject.stop, article.sentence(subject.start).stop)
    # «الجيش الكندي» and «في كندا» may only say more of the subject.
    mentions = [
        at for index in doer if is_named(headline[index]) for at in pair.matches[index] if at in later
    ]
    return is_object and any(not (place := article[at].place) or place.kind == "city" for at in mentions)


def _is_mentioned_later(pair: Alignment, doer: range, subject: range) -> bool:
    """Whether the article opens with the verb and its subject, and has the doer only further on."""
    article, headline = pair.article, pair.headline
    named = [index for index in doer if headline[index].keys]
    if (
        subject.start != 1
        or len(subject) == 1
        or not named
        or any(headline[at].place or not pair.matches[at] for at in named)
    ):
        return False
    # A name may follow its title at any distance, and whoever announces need not be the one who acts.
    announces = "speech" in article[0].classes and "intention" not in article[0].classes
    if announces or any("title" in article[place].classes for place in subject[:2]):
        return False
    first = min(pair.matches[index][0] for index in named)
    return subject.stop + MOST_WORDS_BESIDE_A_NAME < first < article.sentence(0).stop
