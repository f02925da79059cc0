"""The passages that teachers write headlines for, and what is asked of each headline.

Bodies are some twenty times as long as the leads that real headlines teach a model to read.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, pairwise

from datasets import Dataset, Features, Value, concatenate_datasets

from ..writing.cleaning import split_sentences
from ..writing.controls import LENGTHS
from ..writing.known_words import WORD
from .examples import Row, RowControls, flat_map

FEWEST_WORDS, MOST_WORDS = 20, 200  # of a passage
FEWEST_WORDS_OF_A_LEAD = 8
CUT_TO_A_LEAD = 0.2  # of the passages, because editors paste a lead alone too
ROWS_COUNTED = 20_000
# The shares of the passages for which a teacher is given each control.
ASKED_STYLE = {"question": 0.03, "quotation": 0.05, "plain": 0.02, None: 0.9}
ASKED_LENGTH, ASKED_WORD = 0.14, 0.08
WORDS_ASKED_FROM = 40


def draw_controls(passage: str) -> RowControls:
    """The draw follows from the passage's text."""
    draw = random.Random(passage)
    long_words = [word for word in WORD.findall(passage)[:WORDS_ASKED_FROM] if len(word) > 3]
    return RowControls(
        draw.choices(list(ASKED_STYLE), list(ASKED_STYLE.values()))[0],
        LENGTHS[int(draw.random() ** 1.5 * len(LENGTHS))] if draw.random() < ASKED_LENGTH else None,
        draw.choice(long_words) if long_words and draw.random() < ASKED_WORD else None,
    )


def passages_of(corpora: Sequence[Dataset], most: int) -> Dataset:
    """Each article from each of its sentences on, the first included, and at most so many times."""
    counts: Counter[str] = Counter()
    for rows in corpora:
        for text in rows[:: 1 + len(rows) // ROWS_COUNTED]["article"]:
            counts.update(text.split(None, MOST_WORDS)[:MOST_WORDS])

    def passages(article: str) -> Iterator[str]:
        words, draw = article.split(), random.Random(article)
        bounds = [0, *accumulate(len(sentence.split()) for sentence in split_sentences(article))]
        for start, end in pairwise(bounds):
            if end - start >= FEWEST_WORDS_OF_A_LEAD and len(words) - start >= FEWEST_WORDS:
                is_cut = start and end - start >= FEWEST_WORDS and draw.random() < CUT_TO_A_LEAD
                passage = words[start : min(end if is_cut else len(words), start + MOST_WORDS)]
                # A later sentence mostly opens with «و», and a lead never does.
                if passage[0][0] == "و" and 10 * counts[passage[0][1:]] > counts[passage[0]]:
                    passage[0] = passage[0][1:]
                yield " ".join(passage)

    def first(row: Row) -> list[Row]:
        return [{"article": passage} for passage in islice(passages(row["article"]), most)]

    return concatenate_datasets(
        [flat_map(rows, first, Features(article=Value("string"))) for rows in corpora]
    )
