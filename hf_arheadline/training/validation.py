"""Score the headlines of a validation, and say what a fine-tuned model has gained over its start."""

from transformers import EvalPrediction

from ..evaluation.metrics import RowStatistics, measure
from ..evaluation.significance import bootstrap, interval
from ..modeling.articles import ArticleTokenizer
from ..modeling.base import IGNORED

REPORTED = {"rougeL": "ROUGE-L", "bleu": "BLEU"}


class Scorer:
    """The trainer's `compute_metrics`. It keeps each row's figures, which an interval needs."""

    latest: RowStatistics

    def __init__(self, articles: ArticleTokenizer, references: dict[str, list[str]]) -> None:
        self.articles, self.references = articles, references

    def __call__(self, output: EvalPrediction) -> dict[str, float]:
        articles, texts = self.articles, self.references["article"]
        pairs = zip(output.predictions, texts, strict=True)
        found = [articles.decode(ids[ids != IGNORED].tolist(), articles.read([text])) for ids, text in pairs]
        self.latest = measure(found, self.references["headline"], texts)
        return self.latest.totals()


def gains(before: RowStatistics, after: RowStatistics, seed: int) -> dict[str, float]:
    """The start's scores, and the 95% interval of each gain, by a paired bootstrap."""
    figures, earlier, later = {}, bootstrap(before, seed), bootstrap(after, seed)
    for name in REPORTED:
        figures[f"start_{name}"] = before.totals()[name]
        figures[f"gain_{name}_low"], figures[f"gain_{name}_high"] = interval(later[name] - earlier[name])
    return figures


def describe(results: dict[str, float]) -> list[str]:
    """A line for each score that the run has."""
    lines = []
    for name, title in REPORTED.items():
        after, before = results.get(f"eval_{name}"), results.get(f"start_{name}")
        if after is not None and before is not None:
            low, high = results[f"gain_{name}_low"], results[f"gain_{name}_high"]
            gain = f"{after - before:+.2f} (95% interval {low:+.2f} to {high:+.2f})"
            lines.append(f"Validation {title}: {before:.2f} before, {after:.2f} after, {gain}")
        elif after is not None:
            lines.append(f"Validation {title}: {after:.2f}")
    if results.get("start_share") == 1:
        lines.append(
            "Training lowered the validation ROUGE-L, so the starting weights are kept. Give more rows."
        )
    return lines
