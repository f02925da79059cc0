"""More pairs from the same articles: a better model writes a headline for each of their passages.

Bodies are some twenty times as long as the leads that real headlines teach a model to read.
"""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

import torch
from datasets import Dataset

from ..errors import InputError
from ..evaluation.words import split_words
from ..inference.loading import load_pipeline
from ..writing.cleaning import split_sentences

FEWEST_WORDS, MOST_WORDS = 20, 200  # of a passage
FEWEST_WORDS_OF_A_LEAD = 8
CANDIDATES = 4  # from each teacher
logger = logging.getLogger(__name__)


def taught_rows(rows: Dataset, teachers: Sequence[str], kept_in: str | None, most: int) -> Dataset:
    """`kept_in` is a file with a line for each passage. Where it exists, no teacher is asked."""
    passages = passages_of(rows, most)
    if kept_in and Path(kept_in).exists():
        headlines = Path(kept_in).read_text("utf-8").split("\n")[:-1]
        if len(headlines) != len(passages):
            raise InputError(
                f"{kept_in} has {len(headlines)} lines, and the data has {len(passages)} passages"
            )
    elif not teachers:
        raise InputError(f"{kept_in} does not exist; name a --teacher to write it")
    else:
        logger.info("The teachers are writing headlines for %d passages", len(passages))
        pools = zip(*(list(candidates(teacher, passages)) for teacher in teachers), strict=True)
        headlines = [consensus(sum(pool, [])) for pool in pools]
        if kept_in:
            Path(kept_in).write_text("".join(f"{headline}\n" for headline in headlines), "utf-8")
    taught = passages.add_column("headline", headlines, new_fingerprint="taught")
    return taught.select([row for row, headline in enumerate(headlines) if headline])


def passages_of(rows: Dataset, most: int) -> Dataset:
    """Each article from each of its sentences on, the first included, and at most so many times."""
    counts = Counter(word for batch in rows.iter(1000) for text in batch["article"] for word in text.split())

    def passages(article: str) -> Iterator[str]:
        words, start = article.split(), 0
        for sentence in split_sentences(article):
            passage, length = words[start : start + MOST_WORDS], len(sentence.split())
            start += length
            if length >= FEWEST_WORDS_OF_A_LEAD and len(passage) >= FEWEST_WORDS:
                # A later sentence mostly opens with «و», and a lead never does.
                if passage[0][0] == "و" and 10 * counts[passage[0][1:]] > counts[passage[0]]:
                    passage[0] = passage[0][1:]
                yield " ".join(passage)

    return rows.map(
        lambda batch: {
            "article": [passage for text in batch["article"] for passage in islice(passages(text), most)]
        },
        batched=True,
        remove_columns=rows.column_names,
        new_fingerprint="passages",
        load_from_cache_file=False,
    )


def candidates(teacher: str, passages: Dataset, batch_size: int = 256) -> Iterator[list[str]]:
    pipeline = load_pipeline(teacher)
    settings = {"num_beams": CANDIDATES, "num_return_sequences": CANDIDATES, "guards": False}
    for batch in passages.iter(batch_size):
        with torch.autocast("cuda", torch.bfloat16, enabled=pipeline.device.type == "cuda"):
            results = pipeline(batch["article"], batch_size=batch_size, **settings)
        yield from ([result["summary_text"] for result in some] for some in results)


def consensus(headlines: Sequence[str]) -> str:
    """The one that shares most words and pairs of words with the others: the choice of least risk."""
    grams = [{*words, *pairwise(words)} for words in map(split_words, headlines)]
    agreement = [sum(len(one & other) / (len(one) + len(other) or 1) for other in grams) for one in grams]
    return headlines[agreement.index(max(agreement))]
