import json
import shutil

import pytest
import torch

from hf_arheadline.cli.main import main
from hf_arheadline.inference.loading import load_model
from hf_arheadline.training import blending
from hf_arheadline.training.folder import RunFolder


@pytest.fixture
def finetune(trained, tmp_path):
    def run(name, start=trained, **keys):
        keys = {"num_train_epochs": 1, "risk_share": 0, "max_train_samples": 64} | keys
        keys |= {"train_data": "sample/articles.jsonl", "model_name_or_path": start, "bf16": False}
        keys |= {"output_dir": tmp_path / name, "report_to": "none", "cpu_threads": 1}
        assert main(["train", "finetune", *(f"--{key}={value}" for key, value in keys.items())]) == 0
        return tmp_path / name

    return run


@pytest.fixture
def always_blending(monkeypatch):
    monkeypatch.setattr(blending, "ROUGE_MARGIN", 100)


def weights(folder):
    """An adapter's are merged. The generator's slots may be refitted before the first step."""
    return {name: w for name, w in load_model(str(folder))[0].named_parameters() if name != "generator_bias"}


def results(folder):
    return json.loads((folder / "train_results.json").read_text())


@pytest.mark.parametrize("use_peft", [False, True])
def test_the_saved_model_weighs_start_and_end_by_their_rows(use_peft, finetune, trained, always_blending):
    keys = {"max_train_samples": 60, "use_peft": use_peft}
    plain, blended = (finetune(f"{rows}", start_rows=rows, **keys) for rows in (0, 20))
    start, end = weights(trained), weights(plain)
    assert max((end[name] - start[name]).abs().max() for name in start) > 1e-3
    expected = {name: 0.25 * start[name] + 0.75 * end[name] for name in start}
    torch.testing.assert_close(weights(blended), expected, atol=1e-6, rtol=0)
    assert results(blended)["start_share"] == 0.25
    assert results(blended)["eval_loss"] != results(plain)["eval_loss"]


def test_a_blend_that_validation_is_against_is_undone(finetune, train_arguments, monkeypatch, tmp_path):
    monkeypatch.setattr(blending, "LARGEST_SHARE", 1)
    untrained = tmp_path / "untrained"
    assert main(["train", *train_arguments(untrained, max_steps=1, learning_rate=1e-9)]) == 0
    keys = {"max_train_samples": 1000, "num_train_epochs": 4, "learning_rate": 0.01}
    folder = finetune("learnt", untrained, **keys)
    plain = finetune("plain", untrained, start_rows=0, **keys)
    torch.testing.assert_close(weights(folder), weights(plain), atol=0, rtol=0)
    assert results(folder)["start_share"] == 0
    assert results(folder)["eval_rougeL"] == results(plain)["eval_rougeL"] > 30


def test_a_resumed_run_blends_with_the_first_start(finetune, always_blending, monkeypatch, tmp_path):
    whole = finetune("whole", num_train_epochs=2)
    with monkeypatch.context() as patch:
        patch.setattr(RunFolder, "remove", lambda *_: None)  # the start and each checkpoint stay
        cut = finetune("cut", num_train_epochs=2)
    (cut / "train_results.json").unlink()
    shutil.rmtree(cut / "checkpoint-4")
    torch.testing.assert_close(weights(finetune("cut", num_train_epochs=2)), weights(whole), atol=0, rtol=0)
    assert results(cut)["start_share"] == 0.6
