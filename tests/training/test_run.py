import json
import os
import shutil
import signal
from types import SimpleNamespace

import pytest
import torch
from safetensors.torch import load_file
from transformers import TrainerCallback, pipeline

from hf_arheadline.cli.main import main
from hf_arheadline.training import run, stopping

WITHOUT_NOISE = {"dropout": 0, "word_dropout": 0, "eval_strategy": "no", "load_best_model_at_end": False}


@pytest.fixture
def train(train_arguments):
    return lambda output, **keys: main(["train", *train_arguments(output, **keys)])


@pytest.fixture
def after_each_step(monkeypatch):
    """Run a function of the step's number inside the next trainings."""

    def install(function):
        class Hook(TrainerCallback):
            def on_step_end(self, args, state, control, **_):
                function(state.global_step)

        monkeypatch.setattr(run, "FiniteLoss", Hook)

    return install


def weights(folder):
    return load_file(folder / "model.safetensors")


def history(folder, key):
    state = max(folder.glob("checkpoint-*/trainer_state.json"), key=os.path.getmtime)
    return [entry[key] for entry in json.loads(state.read_text())["log_history"] if key in entry]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_a_run_leaves_the_best_model_its_recipe_and_logs_but_no_article(trained):
    results = json.loads((trained / "train_results.json").read_text())
    assert results["eval_rougeL"] == max(history(trained, "eval_rougeL")) > 35
    torch.testing.assert_close(weights(trained), weights(trained / f"checkpoint-{results['step']}"))
    assert list(trained.glob("runs/*/events.out.tfevents.*")) and not (trained / "work").exists()
    assert (trained / "model.safetensors").stat().st_mode == (trained / "config.json").stat().st_mode
    assert "use_cache" not in (trained / "config.json").read_text()


def test_the_saved_recipe_repeats_the_run(trained, tmp_path):
    assert main(["train", str(trained / "recipe.yaml"), "--output_dir", str(tmp_path)]) == 0
    torch.testing.assert_close(weights(tmp_path), weights(trained), atol=0, rtol=0)


def test_accumulation_over_4_steps_equals_one_large_batch(train, tmp_path):
    """Plain SGD without clipping, since the other optimisers would hide a wrongly scaled loss."""
    keys = WITHOUT_NOISE | {
        "muon": False,
        "optim": "sgd",
        "learning_rate": 0.1,
        "max_grad_norm": 0,
        "max_steps": 4,
    }
    train(tmp_path / "one", **keys)
    train(tmp_path / "four", per_device_train_batch_size=4, gradient_accumulation_steps=4, **keys)
    assert weights(tmp_path / "one")["generator_bias"].abs().max() > 1e-3
    torch.testing.assert_close(weights(tmp_path / "four"), weights(tmp_path / "one"), atol=1e-6, rtol=0)


def test_a_30_token_headline_survives_evaluation_and_reload(train, sample, tmp_path):
    rows = [
        {"article": row["article"], "headline": " ".join(row["article"].split()[1:27])} for row in sample[:72]
    ]
    data = write_rows(tmp_path / "long.jsonl", rows)
    sizes = {"max_target_length": 96, "max_source_length": 96, "no_repeat_ngram_size": 0}
    assert (
        train(tmp_path / "model", train_data=data, num_train_epochs=10, early_stopping_patience=0, **sizes)
        == 0
    )
    assert json.loads((tmp_path / "model/train_results.json").read_text())["eval_words"] > 20
    summarizer = pipeline("summarization", model=str(tmp_path / "model"))
    assert len(summarizer(rows[0]["article"], return_tensors=True)[0]["summary_token_ids"]) > 30


@pytest.mark.parametrize("step", [5, 15, 20])  # in the first epoch, at its end, and in the second
def test_an_interrupted_run_resumes_to_the_same_weights(train, trained, after_each_step, tmp_path, step):
    after_each_step(lambda now: now == step and signal.raise_signal(signal.SIGTERM))
    assert train(tmp_path, num_train_epochs=4) == 130
    assert (tmp_path / f"checkpoint-{step}").exists()
    # A later save was cut short.
    shutil.copytree(tmp_path / f"checkpoint-{step}", tmp_path / "checkpoint-30")
    (tmp_path / "checkpoint-30/trainer_state.json").write_text('{"global_st')
    steps = []
    after_each_step(steps.append)
    assert train(tmp_path, num_train_epochs=4) == 0
    assert steps[0] == step + 1
    torch.testing.assert_close(weights(tmp_path), weights(trained), atol=0, rtol=0)


def test_resuming_with_another_recipe_or_other_data_is_refused(
    train, after_each_step, sample, tmp_path, capsys
):
    after_each_step(lambda _: signal.raise_signal(signal.SIGINT))
    assert train(tmp_path / "model") == 130
    assert train(tmp_path / "model", learning_rate=0.5) == 1
    assert "learning_rate was 0.005 and is now 0.5" in capsys.readouterr().err
    assert train(tmp_path / "model", train_data=write_rows(tmp_path / "less.jsonl", sample[:99])) == 1
    assert "its data was different" in capsys.readouterr().err
    assert (tmp_path / "model/checkpoint-1/model.safetensors").exists()


def test_a_time_budget_ends_the_run_with_the_schedule_finished(train, after_each_step, monkeypatch, tmp_path):
    steps = [0]
    after_each_step(steps.append)
    monkeypatch.setattr(stopping, "monotonic", lambda: 3.0 * steps[-1])  # 20 steps to the minute
    assert (
        train(tmp_path, max_minutes=1, num_train_epochs=100, logging_steps=1, load_best_model_at_end=False)
        == 0
    )
    rates = history(tmp_path, "learning_rate")
    assert len(rates) == 20 and len(history(tmp_path, "eval_loss")) == 2
    assert max(rates) > 0.004 and rates[-1] < 0.0006


def test_it_stops_early_when_validation_stops_improving(train, after_each_step, tmp_path):
    steps = []
    after_each_step(steps.append)
    train(tmp_path, learning_rate=1e-12, num_train_epochs=50, early_stopping_patience=2)
    assert steps[-1] == 3 * 15


def test_nothing_is_overwritten_without_the_flag(train, trained, tmp_path, capsys):
    shutil.copytree(trained, tmp_path / "model")
    (tmp_path / "model/notes.txt").write_text("mine")
    assert train(tmp_path / "model") == 1
    assert "holds a finished model" in capsys.readouterr().err
    assert train(tmp_path / "model", overwrite=True, train_data=tmp_path / "missing.csv") == 1
    torch.testing.assert_close(weights(tmp_path / "model"), weights(trained))
    assert train(tmp_path / "model", overwrite=True, max_steps=1) == 0
    assert (tmp_path / "model/notes.txt").read_text() == "mine"
    assert train(tmp_path, overwrite=True) == 1
    assert "not from a training run" in capsys.readouterr().err


def test_too_few_rows_and_a_lost_loss_get_a_message(train, sample, tmp_path, capsys):
    assert train(tmp_path / "few", train_data=write_rows(tmp_path / "few.jsonl", sample[:5])) == 1
    assert "too few rows" in capsys.readouterr().err
    assert train(tmp_path / "lost", learning_rate=1e30) == 1
    assert "the loss is not finite" in capsys.readouterr().err
    assert not (tmp_path / "lost/model.safetensors").exists()


@pytest.mark.parametrize("name", ["model.safetensors", "optimizer.pt", "rng_state.pth"])
def test_a_truncated_checkpoint_is_named(train, after_each_step, tmp_path, capsys, name):
    after_each_step(lambda _: signal.raise_signal(signal.SIGINT))
    assert train(tmp_path) == 130
    os.truncate(tmp_path / "checkpoint-1" / name, 1000)
    assert train(tmp_path) == 1
    assert f"checkpoint-1/{name} is damaged" in capsys.readouterr().err


def test_a_full_disk_gets_a_message_and_the_run_resumes(train, trained, monkeypatch, tmp_path, capsys):
    save = torch.save

    def save_until_full(content, path, **options):
        if "checkpoint-30" in str(path):
            monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
            save(content, "/dev/full")
        save(content, path, **options)

    monkeypatch.setattr(torch, "save", save_until_full)
    assert train(tmp_path, num_train_epochs=4) == 1
    assert "no space is left" in capsys.readouterr().err
    monkeypatch.undo()
    assert train(tmp_path, num_train_epochs=4) == 0
    torch.testing.assert_close(weights(tmp_path), weights(trained), atol=0, rtol=0)
