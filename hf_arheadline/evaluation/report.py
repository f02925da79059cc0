"""A comparison as one self-contained, right-to-left HTML page, with examples side by side."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

import jinja2

from ..corpus.reading import Row
from ..writing.cleaning import clean_article, clean_headline
from ..writing.facts import find_problems
from .comparison import BASELINE, BASELINE_WORDS, METRIC_TITLES, Comparison
from .metrics import RowStatistics
from .words import split_words

EXAMPLES = 50
EXAMPLES_PLOTTED = 3


def example_rows(count: int, seed: int) -> list[int]:
    """Drawn at random: the first rows of a file tend to share a source, and the best ones flatter."""
    return sorted(random.Random(seed).sample(range(count), min(EXAMPLES, count)))


def render_report(
    comparison: Comparison,
    rows: Sequence[Row],
    systems: Mapping[str, RowStatistics],
    title: str,
    maps: Mapping[str, Mapping[int, Any]],
) -> str:
    """`maps` has, for some systems and row numbers, what `inference.attention.attention_maps` gives."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html.jinja").render(
        title=title,
        comparison=comparison,
        metrics=METRIC_TITLES,
        baseline=BASELINE,
        baseline_words=BASELINE_WORDS,
        examples={number: rows[number] for number in example_rows(len(rows), comparison.seed)},
        maps=maps,
        measured=systems,
        problems=problems_in_arabic,
        mark_shared_words=mark_shared_words,
    )


def problems_in_arabic(headline: str, article: str) -> list[str]:
    return [one.message for one in find_problems(clean_article(article), clean_headline(headline), "ar")]


def mark_shared_words(headline: str, reference: str) -> list[tuple[str, bool]]:
    """The headline's pieces as written, each with whether it holds a word of the reference."""
    reference_words = set(split_words(reference))
    return [(piece, not reference_words.isdisjoint(split_words(piece))) for piece in headline.split()]
