"""`finetune` of a BART, and `hf_arheadline.train`."""

import json
from pathlib import Path

import pytest
import torch
from datasets import Dataset, DatasetDict
from transformers import (
    AutoConfig,
    AutoTokenizer,
    BartForConditionalGeneration,
    GenerationConfig,
    TrainerCallback,
)

import hf_arheadline
from hf_arheadline.errors import InputError
from hf_arheadline.inference.loading import load_model
from hf_arheadline.training.validation import describe
from hf_arheadline.writing.controls import CONTROL_TOKENS

QUIET = {"report_to": "none", "disable_tqdm": True, "bf16": False, "use_cpu": True, "cpu_threads": 1}


@pytest.fixture(scope="module")
def tiny_starter(tmp_path_factory):
    """The starter's tokenizer and settings around a small network with random weights."""
    folder, sizes = tmp_path_factory.mktemp("bart"), {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
    sizes = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in sizes.items()}
    torch.manual_seed(0)
    model = BartForConditionalGeneration(
        AutoConfig.from_pretrained(hf_arheadline.STARTER, d_model=16, **sizes)
    )
    model.generation_config = GenerationConfig.from_pretrained(hf_arheadline.STARTER)
    model.config.origin = None
    for part in (model, AutoTokenizer.from_pretrained(hf_arheadline.STARTER)):
        part.save_pretrained(folder)
    return folder


def weights(folder):
    return load_model(str(folder))[0].state_dict()


def test_controls_follow_the_start_token_and_frozen_layers_stay(tiny_starter, sample, tmp_path):
    seen = []

    class Watch(TrainerCallback):
        def on_train_begin(self, *_, train_dataloader, **__):
            seen.extend(train_dataloader.dataset["input_ids"])

    keys = {"frozen_layers": 1, "drop_least_copied": 0.25, "eval_strategy": "no", "num_train_epochs": 2}
    rows = DatasetDict(train=Dataset.from_list(sample[:40]), validation=Dataset.from_list(sample[40:44]))
    keys |= {"train_data": rows, "model_name_or_path": tiny_starter, "output_dir": tmp_path}
    hf_arheadline.train("finetune", callbacks=[Watch()], **keys, **QUIET)

    controls = set(AutoTokenizer.from_pretrained(tiny_starter).convert_tokens_to_ids(CONTROL_TOKENS))
    assert len(seen) == 30 and {ids[0] for ids in seen} == {1} and any(ids[1] in controls for ids in seen)
    before, after = weights(tiny_starter), weights(tmp_path)
    for layer, is_frozen in (
        ("shared", True),
        ("encoder.layers.0.fc1", True),
        ("encoder.layers.1.fc1", False),
    ):
        assert torch.equal(before[f"model.{layer}.weight"], after[f"model.{layer}.weight"]) == is_frozen
    assert "train_data" not in (tmp_path / "recipe.yaml").read_text()


@pytest.mark.parametrize("use_peft", [False, True])
def test_a_run_that_does_harm_falls_back_to_its_start(use_peft, trained, sample, tmp_path):
    keys = {"train_data": Dataset.from_list(sample[:16]), "validation_data": Dataset.from_list(sample[16:24])}
    keys |= {
        "never_worse": True,
        "learning_rate": 1,
        "warmup_steps": 0,
        "risk_share": 0,
        "use_peft": use_peft,
    }
    results = hf_arheadline.train(
        "finetune", model_name_or_path=trained, output_dir=tmp_path, **keys, **QUIET
    )
    assert results == json.loads((tmp_path / "train_results.json").read_bytes())
    assert results["start_share"] == 1 and results["eval_rougeL"] == results["start_rougeL"] > 20
    assert results["gain_rougeL_low"] == results["gain_rougeL_high"] == 0
    assert "the starting weights are kept" in describe(results)[-1]
    torch.testing.assert_close(weights(tmp_path), weights(trained), atol=0, rtol=0)


def test_the_gain_is_printed_with_its_interval():
    results = {"eval_rougeL": 28.1, "start_rougeL": 26.6, "gain_rougeL_low": -0.2, "gain_rougeL_high": 2.25}
    assert describe(results | {"eval_bleu": 9}) == [
        "Validation ROUGE-L: 26.60 before, 28.10 after, +1.50 (95% interval -0.20 to +2.25)",
        "Validation BLEU: 9.00",
    ]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"train_data": DatasetDict(test=Dataset.from_dict({}))}, "no train split"),
        ({"train_data": [{"article": "خبر"}]}, "a path, a list of paths or a Dataset"),
        ({"train_data": "a.csv", "learning_rat": 1}, "Did you mean learning_rate"),
    ],
)
def test_a_wrong_argument_is_named(keys, message, tmp_path):
    with pytest.raises(InputError, match=message):
        hf_arheadline.train("pointer", output_dir=tmp_path, **keys)


def test_the_notebook_runs(tmp_path, monkeypatch):
    root, names = Path(__file__).parents[2], {}
    (tmp_path / "sample").symlink_to(root / "sample")
    (tmp_path / "docs").mkdir()
    monkeypatch.chdir(tmp_path / "docs")
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    for cell in json.loads((root / "docs/finetuning.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert len(names["table"]) == 2 and names["table"]["rougeL"].min() > 20
    assert Path("runs/export/README.md").exists() and list(Path("runs/export").glob("*.py"))
