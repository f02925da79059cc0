"""With Hub kernels on, a model on a GPU downloads code at its next `train()` or `eval()`."""

import pytest
from transformers import AutoModelForSeq2SeqLM, PreTrainedModel, pipeline

from hf_arheadline.inference.loading import load_pipeline


@pytest.fixture
def asked(monkeypatch):
    """For each model that is loaded, whether it asked for them."""
    monkeypatch.delenv("USE_HUB_KERNELS", raising=False)
    answers = []
    monkeypatch.setattr(PreTrainedModel, "set_use_kernels", lambda _, wanted, *__: answers.append(wanted))
    return answers


def test_transformers_asks_by_default(checkpoint, asked):
    AutoModelForSeq2SeqLM.from_pretrained(checkpoint("t5"))
    assert asked == [True]


def test_no_run_and_no_pipeline_asks(fit, checkpoint, asked, tmp_path):
    assert fit("camelbert", tmp_path / "model", checkpoint("bert"), max_steps=1) == 0
    assert fit("arat5-lora", tmp_path / "adapter", checkpoint("t5"), max_steps=1) == 0
    AutoModelForSeq2SeqLM.from_pretrained(tmp_path / "model")
    load_pipeline(str(tmp_path / "adapter"))
    pipeline("summarization", model=str(checkpoint("t5")))
    assert len(asked) >= 6 and not any(asked)
