import socket

import evaluate
import pytest

from hf_arheadline.evaluation import METRIC
from hf_arheadline.evaluation.metrics import score

PREDICTIONS = ["فوز الأهلي 2024", "", "أمطار غزيرة تغلق طريق الجبل"]
REFERENCES = ["خسارة الزمالك 2024", "سوق جديدة", "أمطار غزيرة تغلق طريق الجبل"]
ARTICLES = ["انتهت المباراة أمس", "افتتحت سوق جديدة", "هطلت الأمطار ليلا"]


@pytest.fixture
def load(tmp_path, monkeypatch):
    """`evaluate.load` where any use of the network fails the test."""
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("looked up a host"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("opened a connection"))
    monkeypatch.setattr(evaluate.config, "HF_EVALUATE_CACHE", tmp_path / "downloads")
    return lambda path: evaluate.load(path, cache_dir=str(tmp_path))


def test_the_module_loads_without_the_network_and_is_the_same_scorer(load):
    scores = load(METRIC).compute(predictions=PREDICTIONS, references=REFERENCES, articles=ARTICLES)
    assert scores == score(PREDICTIONS, REFERENCES, ARTICLES)


def test_a_row_is_scored_against_its_closest_reference(load):
    references = [["سوق جديدة", "فوز الأهلي أمس"], ["أمطار غزيرة"]]
    scores = load(METRIC).compute(predictions=["فوز الأهلي", "أمطار غزيرة"], references=references)
    assert scores["rouge1"] == (80 + 100) / 2
    # Every n-gram is in one of the two, and neither has them all.
    assert score(["ا ب ج د ه"], [["ا ب ج د س", "س ب ج د ه"]])["bleu"] == 100


def test_rows_can_be_added_in_batches(load):
    metric = load(METRIC)
    metric.add_batch(predictions=PREDICTIONS[:2], references=REFERENCES[:2])
    metric.add(prediction=PREDICTIONS[2], reference=REFERENCES[2])
    assert metric.compute() == score(PREDICTIONS, REFERENCES)


def test_the_stock_rouge_module_still_needs_the_network(load):
    # It is stopped at the socket, or gives up before that where HF_HUB_OFFLINE is set.
    with pytest.raises((pytest.fail.Exception, FileNotFoundError)):
        load("rouge")
