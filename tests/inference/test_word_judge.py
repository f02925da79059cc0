import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch

import hf_arheadline
from hf_arheadline.inference.word_features import prediction_features
from hf_arheadline.inference.word_judge import closest_sentences, word_logits
from hf_arheadline.writing.alignment import Alignment
from hf_arheadline.writing.facts import find_problems
from hf_arheadline.writing.passages import Passage

# Model-written
LEAD = "افتتحت البلدية مكتبة عامة جديدة في وسط المدينة."
WEATHER, BOOKS = "وكان الطقس معتدلا صباح الخميس.", "وتضم المكتبة أربعين ألف كتاب وقاعة للأطفال."
ARTICLE = f"{LEAD} {WEATHER} {BOOKS}"


@pytest.fixture(scope="module")
def script():
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "scripts/train_word_judge.py")))


def test_it_points_at_a_false_word_that_no_rule_knows():
    true, false = "البلدية تفتتح مكتبة عامة في وسط المدينة", "الشرطة تفتتح مكتبة عامة في وسط المدينة"
    assert find_problems(ARTICLE, false) == [] == hf_arheadline.check(ARTICLE, true)["problems"]
    (problem,) = hf_arheadline.check(ARTICLE, false)["problems"]
    assert (problem["kind"], problem["words"]) == ("doubt", "الشرطة")


@pytest.mark.parametrize("headline", ["مكتبة", "مكتبة " * 80, "«مكتبة» 📚 (2024) Library?", "مكتبة ! ؟ : ."])
@pytest.mark.parametrize("article", [ARTICLE, "مكتبة", "... مكتبة"])
def test_odd_texts_get_a_score(article, headline):
    assert 0 <= hf_arheadline.check(article, headline)["check_score"] <= 1


def test_the_passage_starts_where_the_headline_does_and_adds_what_that_lacks():
    pair = Alignment(Passage(ARTICLE), Passage("أربعون ألف كتاب في مكتبة البلدية"))
    assert closest_sentences(pair) == (BOOKS, LEAD)


def test_predictions_on_paper():
    probs = np.array([[0, 0.5, 0.25, 0.25]])
    (features,) = prediction_features(probs, headline=np.array([0, 2]), passage=np.array([0, 2, 3]))
    assert features == pytest.approx([np.log(0.25), 0.5, 1.5 * np.log(2), 0.25, 0.25])


def test_changed_and_dropped_words_are_the_false_ones(script):
    assert script.changed_words(list("abc"), list("axc")).tolist() == [False, True, False]
    assert script.changed_words(list("abc"), list("ac")).tolist() == [False, True]
    assert not script.changed_words(list("abc"), list("abc")).any()


def test_the_network_learns_and_runs_alike_without_torch(script):
    random = np.random.default_rng(0)

    def example(words):
        numbers, vectors = (random.normal(size=(words, *shape)).astype("f") for shape in ((3,), (2, 4)))
        return script.Example(numbers, vectors, numbers[:, 0] > 1, 1.0)

    model = script.train([example(random.integers(2, 7)) for _ in range(4000)])
    weights = {name: value.numpy() for name, value in model.state_dict().items()}
    numbers, vectors, _, _ = example(5)
    numbers[:, 0] = [-1, 0, 2.5, 0, -1]
    logits = word_logits(weights, numbers, vectors)
    assert (logits > 0).tolist() == [False, False, True, False, False]
    inputs = (torch.from_numpy(one)[None] for one in (numbers, vectors, np.ones(5, bool)))
    assert logits == pytest.approx(model(*inputs)[0].tolist(), abs=1e-4)
