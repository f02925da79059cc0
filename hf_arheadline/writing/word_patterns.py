"""Rewrite a stem by its pattern: «افتعال>يفتعل» takes «ارتفاع» to «يرتفع»."""

from collections import defaultdict
from operator import itemgetter

ROOT = "فعل"


class Patterns:
    """`rewrites` are parted by spaces. In each, ف, ع and ل stand for the letters of the root."""

    def __init__(self, rewrites: str) -> None:
        self.by_length = defaultdict(list)
        for source, target in (rewrite.split(">") for rewrite in rewrites.split()):
            # A stem is tested with a space after it, so that every pattern has a fixed letter.
            fixed = itemgetter(*(place for place, letter in enumerate(source + " ") if letter not in ROOT))
            doubled = source.find("ع"), source.rfind("ع")  # as in «احتجاج»
            places = {letter: [at for at, one in enumerate(source) if one == letter] for letter in ROOT}
            template = "".join(f"{{{places[one].pop(0)}}}" if one in ROOT else one for one in target)
            self.by_length[len(source)].append((fixed, fixed(source + " "), *doubled, template.format))

    def __call__(self, stem: str) -> list[str]:
        spaced = stem + " "
        return [
            rewrite(*stem)
            for fixed, letters, first, second, rewrite in self.by_length.get(len(stem), ())
            if fixed(spaced) == letters and stem[first] == stem[second]
        ]
