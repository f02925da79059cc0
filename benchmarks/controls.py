"""How often headlines obey the controls, judged by rules other than the writer's own."""

import random
import re
from argparse import Namespace
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import Any

from hf_arheadline.corpus.reading import read_rows
from hf_arheadline.evaluation.metrics import measure as measure_rows
from hf_arheadline.evaluation.metrics import score
from hf_arheadline.evaluation.words import split_words
from hf_arheadline.inference.converted import load_headliner
from hf_arheadline.writing.cleaning import clean_article

CONTROLLED_ROWS, SUGGESTED_ROWS = 300, 100
Control = Callable[[Any], tuple[dict[str, Any], Callable[[str], bool]]]  # a row's keywords, and their test


def required(word: str) -> Any:
    return {"required_word": word}, lambda text: word in split_words(text)


def opening(word: str) -> Any:
    return {"opening": word}, lambda text: split_words(text)[0] == word and len(split_words(text)) > 2


def long_word(text: str) -> str:
    words = [word for word in split_words(text)[:50] if len(word) > 3 and "ء" <= word[0] <= "ي"]
    return random.Random(text).choice(words or ["رسميا"])


CONTROLS: dict[str, Control] = {
    "max_words 6": lambda _: ({"max_words": 6}, lambda text: 1 < len(text.split()) <= 6),
    "max_characters 40": lambda _: ({"max_characters": 40}, lambda text: 10 < len(text) <= 40),
    "plain": lambda _: ({"style": "plain"}, lambda text: not re.search(r":\D|؟", text)),
    "quotation": lambda _: ({"style": "quotation"}, lambda text: bool(re.search(r"\S: ?\S", text))),
    "question": lambda _: ({"style": "question"}, lambda text: text.endswith("؟")),
    "the reference's first word": lambda row: opening(split_words(row.headline)[0]),
    "a word of the reference": lambda row: required(long_word(row.headline)),
    "a word of the article": lambda row: required(long_word(clean_article(row.article))),
}


def measure(args: Namespace, scratch: Path) -> Iterator[dict[str, Any]]:
    rows, pipeline = list(read_rows([args.validation_data])), load_headliner(args.model)
    articles, references = [row.article for row in rows], [row.headline for row in rows]
    written = [result["summary_text"] for result in pipeline(articles[:CONTROLLED_ROWS])]
    some = slice(CONTROLLED_ROWS)
    yield {"control": None, "rougeL": score(written[some], references[some])["rougeL"]}
    for name, control in CONTROLS.items():
        keywords, tests = zip(*map(control, rows[some]), strict=True)
        results = [pipeline(row.article, **given)[0] for row, given in zip(rows, keywords, strict=False)]
        texts = [result["summary_text"] for result in results]
        yield {
            "control": name,
            "obeyed": percent(test(text) for test, text in zip(tests, texts, strict=True)),
            "cut_from_the_free_one": percent(
                a != b and a.startswith(b) for a, b in zip(written, texts, strict=False)
            ),
            "rougeL": score(texts, references[some])["rougeL"],
        }

    lists = [
        [one["summary_text"] for one in found]
        for found in pipeline(articles[:SUGGESTED_ROWS], num_suggestions=5)
    ]
    pairs = [pair for texts in lists for pair in combinations(texts, 2)]
    best = (measure_rows(texts, [text] * len(texts)) for texts, text in zip(lists, references, strict=False))
    yield {
        "suggestions": round(mean(map(len, lists)), 2),
        "best_rougeL": round(mean(rows.by_metric["rougeL"].max() for rows in best), 2),
        "rougeL_between_them": score(*zip(*pairs, strict=True))["rougeL"],
    }


def percent(flags: Any) -> float:
    return round(100 * mean(map(bool, flags)), 1)
