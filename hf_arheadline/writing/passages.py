"""An article or a headline, read as words."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from .gazetteer import Place
from .meanings import PHRASE_STARTS, Word, read_phrase, read_word
from .word_lists.grammar import CONJUNCTIONS

T = TypeVar("T")
MOST_PLACES = 30  # of one word: news puts first what matters, and no rule's work may grow with the text
MOST_WORDS_A_SENTENCE = 120  # a longer run without a full stop is cut
LONGEST_WORD = 40

# «2 371 675» and «495،059» are one number each, but «عام 2018 500» is two.
_NUMBER = r"\d{1,3}(?: \d{3})+(?![\d%]|[.,]\d)|\d+(?:[.,،٫٬]\d+)*"
# The dot of an initial is no sign, nor are the brackets that some papers put around every number.
_SIGN = r"\.{2,}|[!?؟،,؛:%٪“”\"\-–/\n]|(?<!\b\w)\.|(?<=\d)\.|[«(](?!\d)|(?<!\d)[»)]"
_TOKEN = re.compile(rf"[ء-غف-يٱ-ۓ]+|{_NUMBER}|[^\W\d_ء-يٱ-ۓ]+|{_SIGN}")
_FULL_STOPS = frozenset(".!?؟\n")
_PAUSES = _FULL_STOPS | {"،", ",", "؛", ":", "..", "..."}
_NOTHING = Word(frozenset(), "sign", ".")


class Passage:
    """Words, numbers and signs are addressed by their place. Past either end lies a full stop."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[str] = _TOKEN.findall(text)
        self.words = [read_word(token[:LONGEST_WORD]) for token in self.tokens]
        self._phrases: dict[int, tuple[int, int]] = {}
        for place in [place for place, word in enumerate(self.words) if word.bare in PHRASE_STARTS]:
            if place not in self._phrases and (phrase := read_phrase(self[place], self[place + 1])):
                self.words[place : place + 2] = phrase
                self._phrases[place] = self._phrases[place + 1] = (place, place + 1)
        self._index: dict[object, list[int]] = defaultdict(list)  # by class and by group of alternatives
        for place, word in enumerate(self.words):
            for name in word.classes:
                self._index[name].append(place)
            for sense in word.senses:
                self._index[sense.group].append(place)
        self._found: dict[frozenset[object], list[int]] = {frozenset(): []}
        self._readings: dict[Callable[..., Any], Any] = {}

    def __getitem__(self, place: int) -> Word:
        return self.words[place] if 0 <= place < len(self.words) else _NOTHING

    def __len__(self) -> int:
        return len(self.words)

    def read(self, reader: Callable[["Passage"], T]) -> T:
        """What `reader` makes of this text, worked out once."""
        if reader not in self._readings:
            self._readings[reader] = reader(self)
        return self._readings[reader]

    def find(self, keys: frozenset[Any]) -> list[int]:
        """The first places of the words that have one of these keys."""
        return self.find_each([keys])[0]

    def find_each(self, words: list[frozenset[Any]]) -> list[list[int]]:
        """`find` for the keys of several words, in one pass over the text."""
        if new := [keys for keys in words if keys not in self._found]:
            wanted = frozenset().union(*new)
            hits = [(at, word.keys) for at, word in enumerate(self.words) if not wanted.isdisjoint(word.keys)]
            for keys in new:
                self._found[keys] = [at for at, known in hits if not keys.isdisjoint(known)][:MOST_PLACES]
        return [self._found[keys] for keys in words]

    def of_class(self, *names: str) -> list[int]:
        return sorted({place for name in names for place in self._index.get(name, ())})

    def of_group(self, group: str) -> list[int]:
        """The first places of the words that are among a group of alternatives."""
        return self._index.get(group, [])[:MOST_PLACES]

    @cached_property
    def places(self) -> list[tuple[int, Place]]:
        """The countries and cities that it names."""
        return [(at, word.place) for at, word in enumerate(self.words) if word.place]

    def phrase(self, place: int) -> tuple[int, int]:
        """The first and last place of the name or term that this word is, or is a part of."""
        return self._phrases.get(place, (place, place))

    def sentence(self, place: int) -> range:
        return _part_at(self._sentence_starts, place)

    def clause(self, place: int) -> range:
        """Its part of the sentence. A conjunction, or «و» before a verb, starts one; a comma does not."""
        return _part_at(self._clause_starts, place)

    def rest_of_clause(self, place: int, most: int) -> Iterator[int]:
        """Up to so many places after this one, as far as the next pause or clause."""
        for later in range(place + 1, place + 1 + most):
            if self[later].bare in _PAUSES or self._starts_clause(later):
                return
            yield later

    def quote(self, first: int, last: int) -> str:
        """The text from one place to another, as it is written."""
        return self.text[self.spans[first][0] : self.spans[last][1]]

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        return [token.span() for token in _TOKEN.finditer(self.text)]

    @cached_property
    def _sentence_starts(self) -> list[int]:
        starts = [0]
        for end in [*(at + 1 for at, token in enumerate(self.tokens) if token in _FULL_STOPS), len(self) + 1]:
            starts += [*range(starts[-1] + MOST_WORDS_A_SENTENCE, end, MOST_WORDS_A_SENTENCE), end]
        return starts

    @cached_property
    def _clause_starts(self) -> list[int]:
        joined = (at for at, word in enumerate(self.words) if word.clitics or word.bare in CONJUNCTIONS)
        return sorted({*self._sentence_starts, *filter(self._starts_clause, joined)})

    def _starts_clause(self, place: int) -> bool:
        word = self[place]
        if word.part == "particle":
            return word.bare in CONJUNCTIONS
        is_verb = word.is_verb or (word.may_be_verb and self[place - 1].part == "sign")
        return is_verb and word.clitics in ("و", "ف", "وس")


read_article = lru_cache(1)(Passage)  # an article's headlines come together


def _part_at(starts: list[int], place: int) -> range:
    after = bisect_right(starts, place)
    return range(starts[after - 1], starts[after])
