import pytest

from hf_arheadline.evaluation.paper_metric import paper_scores


def test_rouge_leans_to_the_lower_side_and_counts_punctuation():
    # 3 tokens in common, of 3 and of 6. The second row has none.
    precision, recall = 1, 0.5
    first = precision * recall * (precision**2 + recall**2) / (precision**3 + recall**3)
    scores = paper_scores(["الوزيرُ: نعم", "لا"], ["الوزير: «نعم» اليوم", "ربما"])
    assert scores["rouge"] == pytest.approx(100 * first / 2, abs=0.01) == 27.78


def test_bleu_is_pooled_over_the_same_tokens():
    # 4 of 5 tokens, 3 of 4 pairs, 2 of 3 triples and 1 of 2 runs of four.
    assert paper_scores(["أ: ب ج د"], ["أ: ب ج ه"])["bleu"] == round(100 * (1 / 5) ** 0.25, 2)
