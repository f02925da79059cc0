"""The headline has one of a set of alternatives where the article has another: a rise for a fall, say."""

import re
from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..meanings import Sense, Word
from ..passages import Passage
from ..scopes import is_negated, read_scopes
from .naming import has_other_spelling

LEAST_SUPPORT = 0.7  # for an opposite, where the article lacks the headline's
_REASONS = {
    "opposite": "opposite",
    "converse": "opposite",
    "name": "other name",
    "stage": "opposite",
    "detail": "other detail",
    "portfolio": "other detail",
}
_BEFORE_A_PORTFOLIO = ("وزير", "وزيرة", "وزارة", "قطاع")
_ADJECTIVE = re.compile("م(?!.ا|قتل|صرع|ستمر|دفوع|ءقت)...+|...+ية?")


def check_alternatives(pair: Alignment) -> Iterator[Finding]:
    for index, word in enumerate(pair.headline.words):
        for sense in sorted(word.senses):
            applies = sense.kind in _REASONS and _applies(pair.headline, index, sense)
            if applies and (rival := _contradiction(pair, index, sense)) is not None:
                yield Finding(_REASONS[sense.kind], *pair.headline.phrase(index), pair.article.phrase(rival))
                break


def _applies(text: Passage, place: int, sense: Sense) -> bool:
    if (
        "title" in text[place].classes
        and text[place].bare.endswith(("اء", "ون", "ين"))
        and text.phrase(place) == (place, place)
    ):
        return False  # in the plural it is no one's post
    return sense.kind != "portfolio" or text[place - 1].bare in _BEFORE_A_PORTFOLIO


def _contradiction(pair: Alignment, index: int, sense: Sense) -> int | None:
    """The place of the alternative that stands in the article where the headline's word should."""
    article, word = pair.article, pair.headline[index]
    if all(sense in article[place].senses for place in article.of_group(sense.group)):
        return None
    group = [place for place in article.of_group(sense.group) if _may_stand_for(word, article[place], sense)]
    rivals = [place for place in group if _is_rival(pair, index, sense, place)]
    if (rival := pair.best(index, list(filter(pair.is_central, rivals)))) is None:
        return None
    if sense.kind == "name" and not pair.matches[index] and has_other_spelling(article, word):
        return None
    is_undone = is_negated(pair.headline, index) or "ending" in pair.headline[index - 1].classes
    if _REASONS[sense.kind] == "opposite" and (is_undone or is_negated(article, rival)):
        return None
    same = {*pair.matches[index], *(place for place in group if sense in article[place].senses)}
    own = [place for place in same if place not in rivals and _may_stand_for(word, article[place], sense)]
    own = [place for place in own if sense.kind != "opposite" or not _is_denied(article, place)]
    least = LEAST_SUPPORT if _REASONS[sense.kind] == "opposite" else 0
    least = 1.5 * max(_fit(pair, index, place) for place in own) + 0.6 if own else least
    if pair.support(index, rival) < least or pair.comes_first(own, rival):
        return None
    return None if sense.kind == "converse" and _has_other_subject(pair, index, rival) else rival


def _is_denied(text: Passage, place: int) -> bool:
    return any(scope.is_negative and place in scope.events for scope in text.read(read_scopes))


def _fit(pair: Alignment, index: int, place: int) -> float:
    """It counts less where it is said of something that the headline lacks: «تراجع إنتاجه»."""
    word, following = pair.article[place], pair.article[place + 1]
    is_of_another = (
        word.part == following.part == "noun"
        and word.is_action
        and not following.clitics
        and place + 1 not in pair.used
    )
    return pair.support(index, place) * (0.6 if is_of_another else 1)


def _may_stand_for(word: Word, other: Word, sense: Sense) -> bool:
    """A participle or an adjective tells of no deed: «المعتقلين» are those whom a verb may free."""
    return sense.kind != "opposite" or _is_adjective(word) or not _is_adjective(other)


def _is_adjective(word: Word) -> bool:
    return word.part == "noun" and bool(_ADJECTIVE.fullmatch(word.bare))


def _is_rival(pair: Alignment, index: int, sense: Sense, place: int) -> bool:
    word, other = pair.headline[index], pair.article[place]
    shared = {one for one in word.senses & other.senses if one.kind == sense.kind or one.kind == "synonym"}
    if sense.kind == "stage" and sense.alternative == 0:  # what was decided was also discussed
        return False
    if shared or not _applies(pair.article, place, sense):
        return False
    # Another word of the headline may stand for it.
    others = [at for at, places in enumerate(pair.matches) if at != index and place in places]
    if not word.forms.isdisjoint(other.forms):  # «رئيس» alone and in «رئيس الوزراء»
        return not any(
            place + step in pair.matches[index + step] for step in (-1, 1) if pair.headline[index + step].keys
        )
    return not any(
        not pair.matches[index] or pair.support(at, place) >= pair.support(index, place) for at in others
    )


def _has_other_subject(pair: Alignment, index: int, rival: int) -> bool:
    """Whether the two sides come in the other order: «الهلال يهزم النصر» is «خسر النصر أمام الهلال»."""
    sentence = pair.article.sentence(rival)
    places = [
        min(place for place in pair.matches[other] if place in sentence)
        for other in pair.words_in(sentence)
        if other != index and not pair.headline[other].classes
    ]
    return any(later < places[0] for later in places[1:4])
