"""Match the words of a headline with their places in the article."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from .passages import Passage

CENTRAL_SHARE = 0.7
ACROSS_CLAUSES = 8  # how many times farther a word counts when it is in another clause


class Finding(NamedTuple):
    reason: str  # a key of `messages.MESSAGES`
    first: int  # the places of the headline's words
    last: int
    source: tuple[int, int] | None = None  # the first and last place of what the article has


class Alignment:
    """`ended` is false for the start of a headline, which more words may follow."""

    def __init__(self, article: Passage, headline: Passage, ended: bool = True) -> None:
        self.article, self.headline, self.ended = article, headline, ended
        self.matches = article.find_each([word.keys for word in headline.words])
        self._matched = [(index, places) for index, places in enumerate(self.matches) if places]
        self._sources: dict[int, int | None] = {}

    def support(self, index: int, place: int) -> float:
        """How well the headline's word at `index` would fit at `place` in the article.

        Each other word of the headline adds the more, the nearer it stands to it in both texts.
        """
        sentence, clause, total = self.article.sentence(place), self.article.clause(place), 0.0
        for other, places in self._matched:
            gap = min(
                (
                    abs(near - place) * (1 if near in clause else ACROSS_CLAUSES)
                    for near in places
                    if near in sentence and near != place
                ),
                default=0,
            )
            if gap and other != index:
                total += (abs(other - index) * gap) ** -0.5
        return total

    def best(self, index: int, places: list[int]) -> int | None:
        """Of these places the one that fits best, and of equals the first."""
        if len(places) < 2:
            return places[0] if places else None
        return max(places, key=lambda place: self.support(index, place))

    def source(self, index: int) -> int | None:
        """The place that the headline's word most likely came from."""
        if index not in self._sources:
            self._sources[index] = self.best(index, self.matches[index])
        return self._sources[index]

    def words_in(self, span: range) -> list[int]:
        """The headline's words that this part of the article has."""
        return [index for index, places in self._matched if any(map(span.__contains__, places))]

    def comes_first(self, places: list[int], other: int) -> bool:
        """Whether one of these places is in an earlier sentence, which the headline has as much of."""
        later = self.article.sentence(other)
        earlier = {self.article.sentence(place) for place in places if place < later.start}
        return any(self._shares[one] >= self._shares[later] - 1 for one in earlier)

    def is_central(self, place: int) -> bool:
        """Whether the headline has nearly as much of its sentence as of any. The first needs less."""
        sentence = self.article.sentence(place)
        least = CENTRAL_SHARE * max(self._shares.values(), default=0)
        return self._shares[sentence] >= (least / 2 if sentence.start == 0 else least)

    @cached_property
    def main_sentence(self) -> range:
        """The first of those that have the most of the headline's words."""
        return min(self._shares, key=lambda one: (-self._shares[one], one.start), default=range(0))

    @cached_property
    def _shares(self) -> Counter[range]:
        """How many of the headline's words each sentence has."""
        return Counter(one for _, places in self._matched for one in set(map(self.article.sentence, places)))

    @cached_property
    def used(self) -> set[int]:
        """The places of the article whose words the headline has."""
        return {place for places in self.matches for place in places}
