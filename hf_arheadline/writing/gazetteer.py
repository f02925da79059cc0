"""Look a word up among the known countries and cities."""

import re
from typing import NamedTuple

from .word_lists.places import COUNTRIES

_ADJECTIVE = re.compile("(?:ال)?(.+?ي)(?:ة|ا|ان|ون|ين|ات|تان|تين)?")


class Place(NamedTuple):
    name: str
    country: str
    kind: str  # country, adjective, capital or city


def _read_places() -> dict[str, Place]:
    places: dict[str, Place] = {}
    for line in COUNTRIES.replace("\n ", " ").strip().splitlines():
        names, adjectives, capitals, cities = map(str.split, line.split("/"))
        country = names[0]
        places |= dict.fromkeys(adjectives, Place(country, country, "adjective"))
        places |= dict.fromkeys(names, Place(country, country, "country"))
        for kind, some in (("capital", capitals), ("city", cities)):
            for spellings in (city.split("=") for city in some):
                places |= dict.fromkeys(spellings, Place(spellings[0], country, kind))
    del places["عمان"]  # Oman or Amman
    return places


PLACES = _read_places()


def place_named(word: str) -> Place | None:
    """`word` is folded, and keeps its «ال»."""
    if word in PLACES:
        return PLACES[word]
    if "ي" not in word[-4:]:
        return None
    adjective = _ADJECTIVE.fullmatch(word)
    place = PLACES.get(adjective[1]) if adjective else None
    return place if place and place.kind == "adjective" else None
