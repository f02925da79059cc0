"""Trace each word of a headline to the place in the article that it came from."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from typing import Any

from ..text.morphology import fold, split_affixes
from ..text.normalization import WORD_START
from ..writing.cleaning import MARKS, clean_headline, normalize
from ..writing.controls import style_of
from .batching import Result
from .schema import Settings

NEAR_WORDS = 8
MOST_PLACES = 20  # the first ones of each stem: a model reads from the start

# Splitting by it gives the words at the odd places. A raw article's words keep their diacritics.
_WORD = re.compile(rf"([^\W\d_](?:[^\W\d_]|{MARKS})*|\d+(?:[.,٫٬]\d+)*)")
_PARTICLE = re.compile("[وف]?(?:في|من|علي|الي|عن|مع|ان|او|لا|لم|لن|ما|هل|قد|بين|بعد|[وبل]|ال|لل)")


def trace(article: str, headlines: Result, settings: Settings) -> dict[str, Any]:
    """Cut the article and its headlines into pieces. A headline's piece names its `source` among the
    article's, and is `new` if the article lacks it in that form. Pieces spare the page from counting
    characters, which JavaScript does differently.
    """
    pieces = _WORD.split(article)
    words = [_plain(word) for word in pieces[1::2]]
    places: dict[str, list[int]] = defaultdict(list)
    for place, word in enumerate(words):
        for stem in _stems(word):
            if len(places[stem]) < MOST_PLACES:
                places[stem].append(place)

    def traced(headline: dict[str, Any]) -> dict[str, Any]:
        text, new = headline["summary_text"], set(map(normalize, headline["new_words"]))
        own = _WORD.split(text)
        cut = [{"text": piece, "new": normalize(piece) in new, "source": None} for piece in own]
        for piece, place in zip(cut[1::2], _align(list(map(_plain, own[1::2])), words, places), strict=True):
            piece["source"] = None if place is None else 2 * place + 1
        length = {"words": len(text.split()), "characters": len(text)}
        return headline | length | {"pieces": cut, "unmet": _unmet(text, settings)}

    return {"article": pieces, "headlines": list(map(traced, headlines))}


def _align(headline: list[str], article: list[str], places: dict[str, list[int]]) -> list[int | None]:
    """Of a word's places, take the one with most of the headline around it, and of those the first."""
    options = [{place for stem in _stems(word) for place in places.get(stem, ())} for word in headline]
    padded = [set(), *options, set()]

    def neighbours(index: int, place: int) -> int:
        return (place - 1 in padded[index]) + (place + 1 in padded[index + 2])

    def best(index: int, word: str) -> int | None:
        def support(place: int) -> tuple[int, int]:
            near = sum(any(abs(place - other) <= NEAR_WORDS for other in some) for some in options)
            return near + 2 * neighbours(index, place) + 2 * (article[place] == word), -place

        # A particle is everywhere, so it counts only inside a phrase.
        found = [
            place for place in options[index] if neighbours(index, place) or not _PARTICLE.fullmatch(word)
        ]
        return max(found, key=support, default=None)

    return [best(index, word) for index, word in enumerate(headline)]


def _plain(word: str) -> str:
    if word[0].isdecimal():
        return "".join(str(unicodedata.decimal(sign, ".")) for sign in word[:40])
    return fold(normalize(word[:40])).lower()[:40]


@lru_cache(10_000)
def _stems(word: str) -> frozenset[str]:
    if not word.isalpha() or _PARTICLE.fullmatch(word):
        return frozenset([word])
    # The «و» of «وزارة» looks like a conjunction, which it cannot be behind the article.
    return frozenset(split_affixes(WORD_START + form).stem for form in (word, f"ال{word}"))


def _unmet(text: str, settings: Settings) -> list[str]:
    """The controls that the writer gives up when it finds no sound headline with them."""
    met = {
        "style": settings.get("style") in (None, style_of(text)),
        "required_word": clean_headline(settings.get("required_word", "")) in text,
    }
    return [name for name, is_met in met.items() if not is_met]
