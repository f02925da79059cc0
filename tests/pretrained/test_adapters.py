import json
import shutil
import signal

import pytest
import torch
from peft import PeftModel
from safetensors.torch import load_file, save_file
from transformers import AutoModelForSeq2SeqLM, Trainer, pipeline

from hf_arheadline import STARTER_TINY
from hf_arheadline.cli.main import main
from hf_arheadline.errors import InputError
from hf_arheadline.inference import adapters, loading
from hf_arheadline.inference.loading import load_model, load_pipeline

LORA = {"use_peft": True, "learning_rate": 0.02}
CLOSE = {"atol": 1e-3, "rtol": 1e-3}
SMALL = {"hidden_size": 16, "encoder_layers": 1, "decoder_layers": 1}


def weights(folder):
    return load_file(folder / adapters.ADAPTER_WEIGHTS)


@pytest.fixture(scope="module")
def adapter(fit, checkpoint, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    assert fit("arat5-lora", folder, checkpoint("t5"), lora_r=4, **LORA) == 0
    return folder


@pytest.mark.parametrize(
    "kind",
    ["starter-tiny", "transformer", "t5", "arabart", "bert", "xlmr", "bart", "bert2bert", "warm-pointer"],
)
def test_an_adapter_reloads_and_merges_to_the_same_logits(
    kind, fit, checkpoint, small_pointer, in_training, logits, pairs, tmp_path
):
    recipe, keys, start, folder = "finetune", {}, None, tmp_path / "adapter"
    if kind == "transformer":
        assert fit("transformer-small", start := tmp_path / "base", intermediate_size=16, **SMALL) == 0
    elif kind == "warm-pointer":
        recipe, keys, start = "camelbert", small_pointer | {"architecture": kind}, checkpoint("bert")
    elif kind in ("bart", "bert2bert"):
        recipe, keys, start = "camelbert", {"architecture": kind, "keep_layers": 1}, checkpoint("xlmr")
    elif kind in ("bert", "xlmr"):
        recipe, start = "camelbert", checkpoint(kind)
    elif kind == "starter-tiny":
        start = kind
    else:
        recipe, start = "arat5-lora", checkpoint(kind)
    assert fit(recipe, folder, start, **keys, **LORA) == 0
    model, tokenizer = load_model(str(folder))
    expected = logits(in_training[-1].model, tokenizer)
    torch.testing.assert_close(logits(model, tokenizer), expected, **CLOSE)

    saved = weights(folder)
    assert all(weight.any() for name, weight in saved.items() if "lora_B" in name)
    whole = {name for name in saved if "lora_" not in name}
    assert bool(whole) == (recipe == "camelbert") and not any("word_embeddings" in name for name in whole)
    trainable = dict(in_training[-1].model.named_parameters())
    for name in {name.removeprefix("base_model.model.") for name in whole} & trainable.keys():
        assert trainable[name].requires_grad != (".pooler." in name)

    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "merged")
    torch.testing.assert_close(logits(*load_model(str(tmp_path / "merged"))), expected, **CLOSE)
    summarizers = [pipeline("summarization", model=str(path)) for path in (folder, tmp_path / "merged")]
    assert summarizers[0].writer and summarizers[0].model.generation_config.num_beams == 4
    assert summarizers[0](pairs["article"][0], guards=False) == summarizers[1](
        pairs["article"][0], guards=False
    )


def test_an_adapter_of_the_starter_is_small_and_moves(fit, pairs, tmp_path, monkeypatch, capsys):
    assert fit("finetune", tmp_path / "here", STARTER_TINY, use_peft=True) == 0
    moved = (tmp_path / "here").rename(tmp_path / "there")
    starter = shutil.copytree(STARTER_TINY, tmp_path / "starter")
    expected = load_pipeline(str(moved))(pairs["article"])
    config = json.loads((moved / "adapter_config.json").read_text())
    assert config["base_model_name_or_path"] in adapters.BUNDLED
    config["base_model_name_or_path"] = "hf_arheadline.STARTER"  # as release 0.4.0 wrote it
    (moved / "adapter_config.json").write_text(json.dumps(config))
    monkeypatch.setitem(adapters.BUNDLED, "starter-tiny", str(starter))
    assert load_pipeline(str(moved))(pairs["article"]) == expected
    assert (moved / adapters.ADAPTER_WEIGHTS).stat().st_size < (
        starter / "model.safetensors"
    ).stat().st_size / 2
    assert all(".lexicon.embedding.lora_" in name for name in weights(moved))
    assert load_model(str(moved))[0].compile_search()
    data = tmp_path / "pair.jsonl"
    data.write_text(json.dumps({name: texts[0] for name, texts in pairs.items()}))
    for command in ("generate", "evaluate"):
        assert main([command, str(data), "--model", str(moved)]) == 0

    later = load_file(starter / "model.safetensors")
    save_file(later | {"generator_bias": later["generator_bias"] + 1}, starter / "model.safetensors")
    assert main(["generate", str(data), "--model", str(moved)]) == 1
    assert "has changed since the adapter" in capsys.readouterr().err


@pytest.mark.parametrize(("family", "reason"), [(None, "needs its base"), ("other", "has changed")])
def test_another_base_is_refused(family, reason, adapter, checkpoint, tmp_path):
    if family:
        other = AutoModelForSeq2SeqLM.from_pretrained(checkpoint("t5"))
        other.shared.weight.data[5, 0] += 1
        other.save_pretrained(tmp_path / "base")
    folder = shutil.copytree(adapter, tmp_path / "adapter")
    config = json.loads((folder / "adapter_config.json").read_text())
    config["base_model_name_or_path"] = str(tmp_path / "base")
    (folder / "adapter_config.json").write_text(json.dumps(config))
    with pytest.raises(InputError, match=reason):
        load_model(str(folder))
    with pytest.raises(ValueError, match=reason):  # and does not fall back on the stock class
        pipeline("summarization", model=str(folder))


def test_hub_ids(adapter, logits, monkeypatch):
    assert adapters.base_name("owner/name") == "owner/name"
    monkeypatch.setattr("transformers.utils.cached_file", lambda *_, **__: "found")
    monkeypatch.setattr(loading, "snapshot_download", lambda *_, **__: str(adapter))
    assert torch.equal(logits(*load_model("owner/adapter")), logits(*load_model(str(adapter))))


def test_peft_itself_reads_the_adapter(adapter, checkpoint, logits):
    model, tokenizer = load_model(str(adapter))
    base = AutoModelForSeq2SeqLM.from_pretrained(checkpoint("t5"))
    assert not torch.allclose(logits(base, tokenizer), logits(model, tokenizer), **CLOSE)
    theirs = PeftModel.from_pretrained(base, adapter)
    torch.testing.assert_close(logits(theirs, tokenizer), logits(model, tokenizer), **CLOSE)


@pytest.mark.parametrize("use_peft", [True, False])
def test_finetune_continues_from_an_adapter(use_peft, adapter, fit, checkpoint, logits, tmp_path):
    still = {"learning_rate": 1e-9, "pretrained_learning_rate": 1e-9}
    assert fit("finetune", tmp_path, adapter, use_peft=use_peft, **still) == 0
    torch.testing.assert_close(logits(*load_model(str(tmp_path))), logits(*load_model(str(adapter))), **CLOSE)
    assert (tmp_path / "model.safetensors").exists() != use_peft
    if use_peft:
        config = json.loads((tmp_path / "adapter_config.json").read_text())
        assert (config["r"], config["base_model_name_or_path"]) == (4, str(checkpoint("t5")))


def test_an_interrupted_run_resumes_to_the_same_adapter(fit, checkpoint, tmp_path, monkeypatch):
    keys = LORA | {"architecture": "bert2bert", "max_steps": 4, "per_device_train_batch_size": 2}
    assert fit("camelbert", tmp_path / "whole", checkpoint("bert"), **keys) == 0
    step, steps = Trainer.training_step, []

    def interrupted(trainer, *args):
        steps.append(trainer.state.global_step)
        if len(steps) == 2:
            signal.raise_signal(signal.SIGTERM)
        return step(trainer, *args)

    monkeypatch.setattr(Trainer, "training_step", interrupted)
    assert fit("camelbert", tmp_path / "cut", checkpoint("bert"), **keys) == 130
    load_model(str(tmp_path / "cut/checkpoint-2"))
    assert fit("camelbert", tmp_path / "cut", checkpoint("bert"), **keys) == 0
    assert steps == [0, 1, 2, 3]
    torch.testing.assert_close(weights(tmp_path / "cut"), weights(tmp_path / "whole"), atol=0, rtol=0)


def test_the_best_checkpoint_is_kept(fit, checkpoint, tmp_path):
    keys = {"eval_strategy": "epoch", "save_strategy": "epoch", "load_best_model_at_end": True}
    keys |= {"save_total_limit": 3, "learning_rate": 1e-6}
    assert fit("arat5-lora", tmp_path, checkpoint("t5"), **keys) == 0
    # No score rises at this rate, so the first is the best.
    torch.testing.assert_close(weights(tmp_path), weights(tmp_path / "checkpoint-1"), atol=0, rtol=0)
    assert (tmp_path / "checkpoint-3").exists()


def test_chosen_targets_and_overwriting(fit, checkpoint, tmp_path):
    assert fit("arat5-lora", tmp_path, checkpoint("t5"), lora_target_modules="q") == 0
    assert {name.split(".")[-3] for name in weights(tmp_path)} == {"q"}
    assert fit("arat5-lora", tmp_path, checkpoint("t5"), use_peft=False, overwrite=True) == 0
    assert not list(tmp_path.glob("adapter_*"))


def test_lora_is_refused_before_any_work(fit, checkpoint, adapter, tmp_path, capsys):
    assert fit("seq2seq", tmp_path / "recurrent", max_steps=1, **SMALL) == 0
    for recipe, start, keys, reason in [
        ("pointer", None, LORA, "starts from scratch"),
        ("transformer", None, LORA, "starts from scratch"),
        ("finetune", tmp_path / "recurrent", LORA, "cannot adapt the LSTMs"),
        ("finetune", None, {"lora_r": 4}, "needs --use_peft true"),
        ("finetune", adapter, LORA | {"lora_r": 8}, "goes on with its own"),
        (
            "camelbert",
            checkpoint("bert"),
            LORA | {"architecture": "warm-pointer", "freeze_encoder": True},
            "nothing to adapt",
        ),
    ]:
        capsys.readouterr()
        assert fit(recipe, tmp_path / "new", start, **keys) == 1
        (message,) = capsys.readouterr().err.splitlines()
        assert reason in message and not (tmp_path / "new").exists()
    assert fit("finetune", tmp_path / "new", "starter-tiny", lora_target_modules="lstm", **LORA) == 1
    assert "no layer lstm can take LoRA" in capsys.readouterr().err
    assert fit("finetune", adapter, adapter, overwrite=True) == 1
    assert "is the model to start from" in capsys.readouterr().err and weights(adapter)
