"""Learn the sentences that a site puts around its articles."""

from array import array

import numpy as np

from ..writing.cleaning import sentence_hash

MIN_HEADLINES = 10
MIN_SHARE_OF_ROWS = 1 / 5000  # in a large archive, ordinary sentences recur too
CLOSING_SENTENCES = 4


class BoilerplateCounter:
    """Count each opening or closing sentence once for every different headline that it stands under.

    Articles without a headline are told apart by their lengths.
    """

    def __init__(self) -> None:
        self._sentences = array("q")
        self._headlines = array("q")
        self._rows = 0

    def add(self, sentences: list[str], headline: str) -> None:
        self._rows += 1
        length = sum(map(len, sentences))
        for sentence in {*sentences[:1], *sentences[-CLOSING_SENTENCES:]}:
            if 2 * len(sentence) < length:  # most of an article is never its frame
                self._sentences.append(int(sentence_hash(sentence), 16))
                self._headlines.append(hash(headline or length))

    def boilerplate(self) -> list[str]:
        sentences = np.array(self._sentences)
        _, distinct = np.unique(sentences ^ np.array(self._headlines), return_index=True)
        hashes, counts = np.unique(sentences[distinct], return_counts=True)
        frequent = hashes[counts >= max(MIN_HEADLINES, MIN_SHARE_OF_ROWS * self._rows)]
        return [f"{value:012x}" for value in frequent]
