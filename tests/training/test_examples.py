from pathlib import Path

import pytest
from datasets import Dataset

from hf_arheadline.inference.loading import load_model
from hf_arheadline.modeling.articles import ArticleTokenizer
from hf_arheadline.training import examples

SAVED = Path(__file__).parents[1] / "fixtures" / "models"


@pytest.mark.parametrize("name", ["pointer", "copynet", "prefix-lm"])
def test_several_processes_give_the_same_tokens(name, sample, monkeypatch):
    model, tokenizer = load_model(str(SAVED / name))
    articles, rows = ArticleTokenizer.for_model(tokenizer, model.config), Dataset.from_list(sample[:10])
    alone = examples.tokenize(rows, articles, 24, articles.has_controls)
    monkeypatch.setattr(examples, "ROWS_FOR_A_PROCESS", 5)
    monkeypatch.setattr(examples, "helper_processes", lambda: 2)
    assert examples.tokenize(rows, articles, 24, articles.has_controls)[:] == alone[:]


def test_a_batch_of_one_shape_has_the_likeliest_tokens_of_its_taught_rows():
    taught = {"input_ids": [5], "labels": [2], "teacher_ids": range(8), "teacher_probs": [0.125] * 8}
    real = {"input_ids": [5, 6], "labels": [7, 2], "teacher_ids": [], "teacher_probs": []}
    batch = examples.collate([real, taught], pad_token_id=1, shape=(4, 3))
    assert batch["input_ids"].tolist() == [[5, 6, 1, 1], [5, 1, 1, 1]]
    assert batch["teacher_probs"].sum(2).tolist() == [[0, 0, 0], [1, 0, 0]]
    assert batch["teacher_ids"][1, 0].tolist() == list(range(8))
