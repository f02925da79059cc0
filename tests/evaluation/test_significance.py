from itertools import product

import numpy as np
import pytest
from sacrebleu.metrics import BLEU

from hf_arheadline.evaluation.metrics import measure, score
from hf_arheadline.evaluation.significance import RESAMPLES, bootstrap, interval, paired_test

RIGHT, WRONG = "أمطار غزيرة تغلق طريق الجبل", "ارتفاع سعر القمح"


def system(right, wrong):
    return measure([RIGHT] * right + [WRONG] * wrong, [RIGHT] * (right + wrong))


def test_a_resample_scores_as_its_rows_written_out():
    predictions = [RIGHT, "أمطار غزيرة تغلق المدارس", WRONG]
    figures = measure(predictions, [RIGHT] * 3).weighted(np.array([[1.0, 2.0, 0.0]]))
    expected = score([predictions[0], predictions[1], predictions[1]], [RIGHT] * 3)
    for metric in ("rougeL", "bleu", "chrf"):
        assert figures[metric][0] == pytest.approx(expected[metric], abs=0.005)


def test_the_interval_of_a_share_is_the_textbook_one():
    margin = 100 * 1.96 * (0.5 * 0.5 / 400) ** 0.5
    samples = bootstrap(system(200, 200), seed=0)["rougeL"]
    assert len(samples) == RESAMPLES
    assert interval(samples) == pytest.approx([50 - margin, 50 + margin], abs=0.6)


def test_a_seed_draws_the_same_rows_for_every_system():
    opposite = measure([WRONG] * 5 + [RIGHT] * 5, [RIGHT] * 10)
    samples = bootstrap(system(5, 5), seed=1)["rouge1"]
    assert np.allclose(samples + bootstrap(opposite, seed=1)["rouge1"], 100)
    assert not np.allclose(samples + bootstrap(opposite, seed=2)["rouge1"], 100)


def test_a_system_does_not_differ_from_itself():
    assert set(paired_test(system(7, 6), system(7, 6), seed=0).values()) == {(0, 1)}


@pytest.mark.parametrize(("wins", "p_value"), [(1, 1.0), (2, 1 / 2), (3, 1 / 4), (5, 1 / 16)])
def test_rows_that_are_simply_right_or_wrong_give_the_sign_test(wins, p_value):
    gap, found = paired_test(system(10 + wins, 10 - wins), system(10, 10), seed=0)["rougeL"]
    assert gap == pytest.approx(5 * wins)
    assert found == pytest.approx(p_value, abs=0.035)


def test_the_clearest_loss_has_the_least_p_value_and_not_0():
    assert paired_test(system(0, 40), system(40, 0), seed=0)["bleu"] == pytest.approx((-100, 1 / 1001))


def test_the_p_value_of_bleu_matches_every_possible_swap():
    references = ["ا ب ج د ه و"] * 5
    first = ["ا ب ج د ه و", "ا ب ج د", "ا ب ج د ه س", "ب ج", "ا ب ج د ه"]
    second = ["ا ب ج د س", "ا ب ج د ه", "س ص ج د", "ا ب ج", "ا س ج د ه و"]
    bleu = BLEU(tokenize="none", smooth_method="none")
    gaps = []
    for rows in product(*([(a, b), (b, a)] for a, b in zip(first, second, strict=True))):
        one, other = (bleu.corpus_score(side, [references]).score for side in zip(*rows, strict=True))
        gaps.append(one - other)
    exact = np.mean(np.abs(gaps) >= abs(gaps[0]))

    gap, p_value = paired_test(measure(first, references), measure(second, references), seed=0)["bleu"]
    assert 0.1 < exact < 0.9
    assert gap == pytest.approx(gaps[0])
    assert p_value == pytest.approx(exact, abs=0.035)
