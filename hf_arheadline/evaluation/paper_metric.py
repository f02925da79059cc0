"""The scores as the paper most likely computed them, with tensorflow/nmt. Only for comparing with it."""

import re
from collections.abc import Sequence
from statistics import mean

from .metrics import POOLED, ROUGE
from .words import IGNORED_MARKS

_TOKEN = re.compile(r"\w+|[^\w\s]")


def paper_scores(predictions: Sequence[str], references: Sequence[str]) -> dict[str, float]:
    """Punctuation counts as words, and ROUGE-L leans toward the lower of precision and recall."""
    predicted, expected = (list(map(_spaced, texts)) for texts in (predictions, references))
    common = (row["rougeL"] for row in map(ROUGE.score, expected, predicted))
    rouge = mean(p * r * (p**2 + r**2) / (p**3 + r**3) if p else 0 for p, r, _ in common)
    bleu = POOLED["bleu"].corpus_score(predicted, [expected]).score
    return {"rouge": round(100 * rouge, 2), "bleu": round(bleu, 2)}


def _spaced(text: str) -> str:
    return " ".join(_TOKEN.findall(IGNORED_MARKS.sub("", text)))
