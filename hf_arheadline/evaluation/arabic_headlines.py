"""The scorer as an `evaluate` module: `evaluate.load(hf_arheadline.evaluation.METRIC)`.

`evaluate` runs a copy of this file from its cache, so imports are absolute and one to a line.
"""

import datasets
import evaluate

from hf_arheadline.evaluation.metrics import score

USAGE = """
Args:
    predictions: generated headlines.
    references: for each, one real headline or a list of them.
    articles: optional, given to `compute` alone: the article of every row, in the order of the rows.
Returns:
    rouge1, rouge2, rougeL, bleu, chrf, repeated_bigram_pct, distinct_pct and, given articles,
    invented_numbers_pct, each from 0 to 100; words, the mean length.
"""


class ArabicHeadlines(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="ROUGE, BLEU and chrF over Arabic words, and the usual faults of a headline.",
            citation="",
            inputs_description=USAGE,
            features=[
                datasets.Features({"predictions": text, "references": kind})
                for kind in (datasets.List(text), text)
            ],
        )

    def _compute(
        self,
        predictions: list[str],
        references: list[str] | list[list[str]],
        articles: list[str] | None = None,
    ) -> dict[str, float]:
        return score(predictions, references, articles)
