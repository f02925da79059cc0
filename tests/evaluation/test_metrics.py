import json
import math
import random
import runpy
from pathlib import Path

import pytest
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import CHRF

from hf_arheadline.errors import InputError
from hf_arheadline.evaluation.metrics import OVERLAP_METRICS, measure, score
from hf_arheadline.evaluation.words import first_words

SHARED = Path(__file__).parents[3] / "shared"
HEADLINE = "البلدية تفتتح مكتبة عامة في الحي القديم"
WIN, LOSS = "فوز الأهلي 2024", "خسارة الزمالك 2024"


def test_equal_headlines_score_100():
    scores = score([HEADLINE], [HEADLINE])
    assert [scores[metric] for metric in OVERLAP_METRICS] == [100] * 5


def test_opposite_headlines_earn_only_their_shared_year():
    assert score([WIN], [LOSS])["rouge1"] == 33.33


def test_the_default_tokenizer_of_rouge_score_is_still_blind_to_arabic():
    stock = RougeScorer(["rouge1"])
    assert stock.score(HEADLINE, HEADLINE)["rouge1"].fmeasure == 0
    assert stock.score(WIN, LOSS)["rouge1"].fmeasure == 1


@pytest.mark.parametrize(
    "written",
    ["سَلامٌ OPEC", "ســلام opec", "\u200fسل\u061cام Opec", "«سلام»، OPEC!", "\ufeb3\ufefc\ufee1 OPEC"],
)
def test_marks_case_punctuation_and_presentation_forms_change_nothing(written):
    assert score([written], ["سلام OPEC"]) == score(["سلام OPEC"], ["سلام OPEC"])


def test_spelling_counts():
    assert score(["اعلان مدرسه علي"], ["إعلان مدرسة على"])["rouge1"] == 0


def test_rouge_against_values_worked_out_on_paper():
    # 4 words against 5. All 4 are shared, as are 2 bigrams of 3 and 4; only 2 words keep their order.
    scores = score(["ج د ا ب"], ["ا ب ج د ه"])
    assert scores["rouge1"] == round(100 * 8 / 9, 2)
    assert scores["rouge2"] == round(100 * 4 / 7, 2)
    assert scores["rougeL"] == round(100 * 4 / 9, 2)


def test_bleu_pools_counts_over_rows_and_penalises_brevity():
    # Matches by order: (4+2)/(5+2), (3+1)/(4+1), 2/3 and 1/2, in 7 words against 9.
    expected = 100 * math.exp(1 - 9 / 7) * (6 / 7 * 4 / 5 * 2 / 3 * 1 / 2) ** 0.25
    assert score(["ا ب ج د س", "ك ل"], ["ا ب ج د ه و", "ك ل م"])["bleu"] == round(expected, 2)


def test_bleu_is_not_smoothed():
    assert score(["ا ب ج س"], ["ا ب ج د"])["bleu"] == 0


def test_chrf_equals_the_public_interface_of_sacrebleu():
    predictions, references = ["افتتاح المكتبة العامة", WIN, ""], [HEADLINE, LOSS, "مطر"]
    assert score(predictions, references)["chrf"] == round(
        CHRF().corpus_score(predictions, [references]).score, 2
    )


def test_empty_headlines_score_0_on_either_side():
    assert score(["", HEADLINE, "", HEADLINE], [HEADLINE, "", "", HEADLINE])["rougeL"] == 25
    assert [score([""], [""])[metric] for metric in OVERLAP_METRICS] == [0] * 5


@pytest.mark.parametrize(
    ("headline", "invented"),
    [
        ("25 مدرسة", 0),
        ("۲۵ مدرسة", 0),
        ("الساعة 7", 0),
        ("بلا أرقام", 0),
        ("2 مدرسة", 100),
        ("9" * 5000, 100),
    ],
    ids=["western", "persian", "leading zero", "none", "part of a number", "endless"],
)
def test_numbers_are_compared_by_value(headline, invented):
    assert score([headline], [HEADLINE], ["افتتحت ٢٥ مدرسة عند 07:30"])["invented_numbers_pct"] == invented


def test_repeats_distinct_headlines_and_length():
    scores = score(["ا ب ا ب", "ا ب ا", "ا", "ا"], [HEADLINE] * 4)
    assert (scores["repeated_bigram_pct"], scores["distinct_pct"], scores["words"]) == (25, 75, 2.2)
    assert "invented_numbers_pct" not in scores


def test_a_selection_of_rows_scores_as_it_would_alone():
    predictions, references = [HEADLINE, WIN, "مكتبة عامة"], [HEADLINE, LOSS, HEADLINE]
    assert measure(predictions, references).select([0, 2]).totals() == score(
        predictions[::2], references[::2]
    )


@pytest.mark.parametrize("arguments", [([], []), ([WIN], [WIN, LOSS]), ([WIN], [WIN], [])])
def test_no_rows_or_uneven_counts_are_refused(arguments):
    with pytest.raises(InputError):
        score(*arguments)


@pytest.fixture(scope="module")
def yardstick():
    if not (SHARED / "score.py").exists():
        pytest.skip("the yardstick is not beside this checkout")
    return runpy.run_path(str(SHARED / "score.py"))


def assert_agrees(yardstick, rows, predictions, tolerance=0.0):
    scores = score(predictions, [row["headline"] for row in rows], [row["article"] for row in rows])
    del scores["chrf"]
    assert scores == pytest.approx(yardstick["score"](rows, predictions), abs=tolerance)


@pytest.mark.parametrize("corpus", ["saudi", "ant"])
def test_agrees_with_the_yardstick_on_real_news(yardstick, corpus):
    path = SHARED / "data" / f"validation-{corpus}.jsonl"
    if not path.exists():
        pytest.skip("the real data is not beside this checkout")
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    baseline = [first_words(row["article"], 15) for row in rows]
    assert list(map(yardstick["words"], baseline)) == [
        yardstick["words"](row["article"])[:15] for row in rows
    ]
    assert_agrees(yardstick, rows, baseline)
    assert_agrees(yardstick, rows, [row["article"][20:90] for row in rows])


def test_agrees_with_the_yardstick_on_odd_rows(yardstick):
    generator = random.Random(0)

    def text():
        return " ".join(
            generator.choices(["ا", "بَ", "ب", "٧", "07", "²", "،", "a_B"], k=generator.randrange(8))
        )

    for size in [1, 2, 3, 7] * 50:
        rows = [{"article": text(), "headline": text()} for _ in range(size)]
        # A figure that ends in exactly 0.005 may round either way.
        assert_agrees(yardstick, rows, [text() for _ in rows], tolerance=0.0101)
