"""A place or a nationality is the article's, and belongs to the same thing there."""

from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..gazetteer import Place
from ..passages import MOST_PLACES, Passage
from ..word_lists.places import COMMON_WORDS_TOO
from ..words import word_set

MOST_WORDS_TO_A_NATIONALITY = 3  # from its noun
LEAST_SUPPORT = 0.5  # for another place, where the article lacks the headline's country
_BEFORE_A_SCENE = word_set("في مدينة محافظة ولاية وسط قرب قبالة شمال جنوب شرق غرب")
_CAPITAL, _AMMAN_OR_OMAN = word_set("عاصمة"), word_set("عمان")


def check_places(pair: Alignment) -> Iterator[Finding]:
    """An article often leaves its own country unnamed, so an absent one is wrong only beside a rival.

    A city needs ground, as does a capital or a nationality after the headline's first word.
    """
    headline = pair.headline
    for index, place in headline.places:
        may_be_a_word = place.name in COMMON_WORDS_TOO and not _is_scene(headline, index)
        if headline.phrase(index)[0] != index or may_be_a_word:
            continue
        if not (own := _grounds(pair, index, place)):
            rival = _unnamed_place(pair, index)
        elif (rival := _other_owner(pair, index, place, own)) is None and place.kind != "adjective":
            rival = _other_scene(pair, index, place, own)
        if rival is not None and pair.is_central(rival) and not pair.comes_first(own, rival):
            yield Finding("other place", *headline.phrase(index), pair.article.phrase(rival))
        elif not own and (place.kind == "city" or (index and (place.kind != "country" or rival is not None))):
            yield Finding("absent place", *headline.phrase(index))


def _grounds(pair: Alignment, index: int, place: Place) -> list[int]:
    """A city is ground for its country. A capital stands for its country, except as a scene."""
    article = pair.article
    is_town = place.kind == "capital" and _is_scene(pair.headline, index) and not article.find(_CAPITAL)
    if is_town or place.kind == "city":
        return [at for at, known in article.places if known.name == place.name][:MOST_PLACES]
    unsure = article.find(_AMMAN_OR_OMAN) if place.country in ("الاردن", "عمان") else []
    return [at for at, known in article.places if known.country == place.country][:MOST_PLACES] + unsure


def _unnamed_place(pair: Alignment, index: int) -> int | None:
    """The best fitting of the article's places that no other word of the headline names."""
    named = pair.used.difference(pair.matches[index])
    rival = pair.best(index, [at for at, _ in pair.article.places if at not in named][:MOST_PLACES])
    return rival if rival is not None and pair.support(index, rival) >= LEAST_SUPPORT else None


def _other_owner(pair: Alignment, index: int, place: Place, own: list[int]) -> int | None:
    """The place that follows the headline's previous word in the article, if this place never does."""
    nouns = pair.matches[index - 1] if index and not pair.headline[index - 1].is_verb else []
    if any(abs(at - noun) <= MOST_WORDS_TO_A_NATIONALITY for at in own for noun in nouns):
        return None
    clitics = pair.headline[index].clitics
    followers = (
        at
        for at, known in pair.article.places
        if at - 1 in nouns and at not in own and at - 1 not in pair.article.phrase(at)
        if (place.kind, known.kind) != ("city", "adjective")  # «حصار غزة» may be «الحصار الإسرائيلي»
    )
    return next((at for at in followers if pair.article[at].clitics == clitics and "و" not in clitics), None)


def _other_scene(pair: Alignment, index: int, place: Place, own: list[int]) -> int | None:
    """The place of the event in the article, which names the headline's place for something else."""
    known = pair.article.places[:MOST_PLACES]
    others = (at for at, one in known if one.kind != "adjective" and one.name != place.country)
    scenes = [at for at in others if _is_scene(pair.article, at)] if _is_scene(pair.headline, index) else []
    if not any(at in pair.main_sentence for at in own):
        scenes += [at for at, one in known if at in pair.main_sentence and one.country != place.country]
    rival = pair.best(index, [at for at in scenes if at not in own and at not in pair.used])
    if rival is None:
        return None
    return (
        rival if pair.support(index, rival) > 2 * max(pair.support(index, at) for at in own) + 0.7 else None
    )


def _is_scene(text: Passage, place: int) -> bool:
    return text[place].clitics.endswith("ب") or text[place - 1].bare in _BEFORE_A_SCENE
