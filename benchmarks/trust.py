"""How often headlines are sound and obey the controls, judged by rules other than the guards' own."""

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
from hf_arheadline.inference.loading import load_pipeline
from hf_arheadline.text.verbs import lacks_its_verb
from hf_arheadline.writing.cleaning import clean_article

CONTROLLED_ROWS = 300
PREPOSITIONS = {"في", "من", "على", "إلى", "عن", "مع", "ب", "ل", "بين", "بعد", "ضد", "حول"}
Control = Callable[[Any], tuple[dict[str, Any], Callable[[str], bool]]]  # a row's keywords, and their test


def letters(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", " ".join(split_words(text))))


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
    rows, pipeline = list(read_rows([args.test_data])), load_pipeline(args.model)
    articles, references = [row.article for row in rows], [row.headline for row in rows]
    spaced = {word for row in read_rows(args.train_data) for word in f"{row.headline} {row.article}".split()}
    trained_on = letters(" ".join(spaced))
    faults: dict[str, Callable[[str, str], Any]] = {
        "unseen_word": lambda text, article: letters(text) - trained_on - letters(article),
        "open_quote": lambda text, _: text.count('"') % 2 or text.count("«") != text.count("»"),
        "ends_on_preposition": lambda text, _: PREPOSITIONS.intersection(split_words(text)[-1:]),
        "empty": lambda text, _: not text,
        "no_verb": lambda text, article: lacks_its_verb(text, clean_article(article)),
    }
    for guards in (False, True):
        written = [result["summary_text"] for result in pipeline(articles, guards=guards)]
        shares = {name: percent(map(fault, written, articles)) for name, fault in faults.items()}
        yield {"guards": guards, **score(written, references, articles), **shares}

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

    lists = [[one["summary_text"] for one in found] for found in pipeline(articles[some], num_suggestions=5)]
    pairs = [pair for texts in lists for pair in combinations(texts, 2)]
    best = (measure_rows(texts, [text] * len(texts)) for texts, text in zip(lists, references, strict=False))
    yield {
        "suggestions": round(mean(map(len, lists)), 2),
        "best_rougeL": round(mean(rows.by_metric["rougeL"].max() for rows in best), 2),
        "rougeL_between_them": score(*zip(*pairs, strict=True))["rougeL"],
    }


def percent(flags: Any) -> float:
    return round(100 * mean(map(bool, flags)), 1)
