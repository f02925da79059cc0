"""Cut an article and its headlines into the pieces that the desk lights up."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any

from ..writing.alignment import Alignment
from ..writing.arabic import MARKS, normalize
from ..writing.passages import Passage
from ..writing.tracing import places_of_forms

# Splitting by it gives the words at the odd places. Raw text keeps its diacritics.
_WORD = re.compile(rf"([^\W\d_](?:[^\W\d_]|{MARKS})*|\d+(?:[.,٫٬]\d+)*)")


def trace(article: str, headlines: list[str]) -> dict[str, Any]:
    """A headline's piece names its `source` among the article's pieces, or is `new` if the article has no
    form of it. Pieces spare the page from counting characters, which JavaScript does differently.
    """
    pieces, passage, piece_of = _cut(article)

    def traced(headline: str) -> dict[str, Any]:
        own_pieces, own, own_piece_of = _cut(headline)
        pair = Alignment(passage, own)
        marked: list[dict[str, Any]] = [{"text": piece, "new": False, "source": None} for piece in own_pieces]
        for index, source in enumerate(_sources(pair)):
            is_new = source is None and bool(own[index].keys)
            marked[own_piece_of[index]] |= {
                "new": is_new,
                "source": None if source is None else piece_of[source],
            }
        return {"pieces": marked, "words": len(headline.split()), "characters": len(headline)}

    return {"article": pieces, "headlines": list(map(traced, headlines))}


def _cut(text: str) -> tuple[list[str], Passage, list[int]]:
    """The pieces of raw text, that text as the rules read it, and the piece that each of its words is in."""
    pieces = _WORD.split(text)
    plain = list(map(normalize, pieces))
    passage, ends = Passage("".join(plain)), list(accumulate(map(len, plain)))
    return pieces, passage, [bisect_right(ends, start) for start, _ in passage.spans]


def _sources(pair: Alignment) -> list[int | None]:
    """A particle is everywhere, so it has a source only between two words that have theirs beside it."""
    sources = [pair.best(index, places) for index, places in enumerate(places_of_forms(pair))]
    for index, word in enumerate(pair.headline.words[1:-1], 1):
        before, after = sources[index - 1], sources[index + 1]
        if word.part == "particle" and before is not None and after == before + 2:
            sources[index] = before + 1 if pair.article[before + 1].forms == word.forms else None
    return sources
