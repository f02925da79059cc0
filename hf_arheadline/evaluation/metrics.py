"""The one scorer. Each row is measured once, and every figure is a function of those rows' sums."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from types import SimpleNamespace

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU, CHRF

from ..errors import InputError
from .words import find_numbers, split_words

# Both libraries get words already split. Left to itself, rouge_score drops every Arabic letter.
ROUGE = RougeScorer(["rouge1", "rouge2", "rougeL"], tokenizer=SimpleNamespace(tokenize=str.split))
# These pool n-gram counts over the rows, where every other figure is a mean. The counts come
# through the underscored methods that sacrebleu's own significance tests are built on.
POOLED = {"bleu": BLEU(tokenize="none", smooth_method="none", force=True), "chrf": CHRF()}
OVERLAP_METRICS = (*ROUGE.rouge_types, *POOLED)
References = Sequence[str | Sequence[str]]  # for each row, one headline or several


@dataclass(frozen=True)
class RowStatistics:
    """One system's headlines, and what each adds to each figure."""

    headlines: Sequence[str]
    by_metric: dict[str, np.ndarray]  # (rows,) for a mean, (rows, counts) for a pooled metric

    def __len__(self) -> int:
        return len(self.headlines)

    def select(self, rows: list[int]) -> "RowStatistics":
        by_metric = {name: values[rows] for name, values in self.by_metric.items()}
        return RowStatistics([self.headlines[row] for row in rows], by_metric)

    def weighted(self, weights: np.ndarray) -> dict[str, np.ndarray]:
        """Each figure, shaped (samples,), when row j counts `weights[i, j]` times in sample i."""
        figures = {}
        for name, values in self.by_metric.items():
            sums = weights @ values  # (samples,) or (samples, counts)
            if name in POOLED:
                from_counts = POOLED[name]._compute_score_from_stats
                figures[name] = np.array([from_counts(counts).score for counts in sums.tolist()])
            else:
                figures[name] = sums / weights.sum(axis=1)
        return figures

    def totals(self) -> dict[str, float]:
        """The figures over all rows, rounded as they are reported."""
        figures = {name: float(value[0]) for name, value in self.weighted(np.ones((1, len(self)))).items()}
        figures["distinct_pct"] = 100 * len(set(self.headlines)) / len(self)
        return {name: round(value, 1 if name == "words" else 2) for name, value in figures.items()}


def score(
    predictions: Sequence[str], references: References, articles: Sequence[str] | None = None
) -> dict[str, float]:
    """Figures from 0 to 100, and the mean length in `words`. `invented_numbers_pct` needs the articles."""
    return measure(predictions, references, articles).totals()


def measure(
    predictions: Sequence[str], references: References, articles: Sequence[str] | None = None
) -> RowStatistics:
    for name, texts in (("references", references), ("articles", articles)):
        if texts is not None and len(texts) != len(predictions):
            raise InputError(f"there are {len(predictions)} predictions for {len(texts)} {name}")
    if len(predictions) == 0:
        raise InputError("there are no headlines to score")
    alternatives = [[given] if isinstance(given, str) else given for given in references]
    if not all(map(len, alternatives)):
        raise InputError("every row needs at least one reference")

    predicted = [" ".join(split_words(headline)) for headline in predictions]
    expected = [[" ".join(split_words(headline)) for headline in row] for row in alternatives]
    rouge = list(map(ROUGE.score_multi, expected, predicted))  # that of the closest reference
    columns = {name: [100 * row[name].fmeasure for row in rouge] for name in ROUGE.rouge_types}
    for name, metric in POOLED.items():
        columns[name] = metric._extract_corpus_statistics(predicted, list(zip_longest(*expected)))
    if articles is not None:
        invented = map(invented_numbers, predictions, articles)
        columns["invented_numbers_pct"] = [100 * bool(numbers) for numbers in invented]
    columns["repeated_bigram_pct"] = [100 * repeats_a_bigram(headline.split()) for headline in predicted]
    columns["words"] = [len(headline.split()) for headline in predicted]
    by_metric = {name: np.array(column, dtype=float) for name, column in columns.items()}
    return RowStatistics(list(predictions), by_metric)


def invented_numbers(headline: str, article: str) -> set[str]:
    """The headline's numbers that stand nowhere in the article."""
    numbers = find_numbers(headline)
    return numbers - find_numbers(article) if numbers else numbers


def repeats_a_bigram(words: list[str]) -> bool:
    bigrams = list(pairwise(words))
    return len(set(bigrams)) < len(bigrams)
