"""`train --push_to_hub`."""

import json
import shlex

import pytest

from hf_arheadline.cli.main import main


@pytest.fixture
def train(train_arguments, tmp_path, capsys):
    def run(name="news", fails=False, **keys):
        keys = {"push_to_hub": True, "max_train_samples": 32, "max_eval_samples": 2} | keys
        status, logged = main(["train", *train_arguments(tmp_path / name, **keys)]), capsys.readouterr().err
        assert status == fails, logged
        return logged

    return run


def test_checkpoints_and_the_model_are_published_privately(train, publish, hub, tmp_path, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    train(hub_token=hub.token, num_train_epochs=3, hub_always_push=True, report_to="tensorboard")
    repo = hub.repos["desk/news"]
    assert repo.private
    messages = [message for _, message, _ in repo.commits]
    assert messages == [
        "Upload the checkpoint of step 2",
        "Upload the checkpoint of step 4",
        "Upload the model",
    ]
    publish(tmp_path / "news", "desk/news", "--export", tmp_path / "export")
    assert repo.files() == {file.name: file.read_bytes() for file in (tmp_path / "export").iterdir()}
    for _, message, files in repo.commits:
        assert files.keys() == repo.files().keys()
        assert (b"This is a checkpoint" in files["README.md"]) == ("checkpoint" in message)
        assert not any(str(tmp_path).encode() in content for content in files.values())
    for file in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        assert hub.token.encode() not in file.read_bytes(), file
    assert "hub" not in (tmp_path / "news" / "recipe.yaml").read_text().replace(str(tmp_path), "")


def test_pushing_an_adapter_does_not_change_its_run(hub, saved, tmp_path):
    flags = [
        "--train_data=sample/articles.jsonl",
        f"--model_name_or_path={saved / 'warm-pointer'}",
        "--use_peft",
    ]
    flags += ["--max_train_samples=32", "--max_eval_samples=2", "--use_cpu", "--report_to=none"]
    flags += ["--load_best_model_at_end=false", "--num_train_epochs=2"]
    for name, pushing in (("pushed", ["--push_to_hub"]), ("plain", [])):
        assert main(["train", "finetune", *flags, f"--output_dir={tmp_path / name}", *pushing]) == 0
    pushed, plain = (
        (tmp_path / name / "adapter_model.safetensors").read_bytes() for name in ("pushed", "plain")
    )
    assert pushed == plain and list(hub.repos) == ["desk/pushed"]
    assert ["model.safetensors" in files for *_, files in hub.repos["desk/pushed"].commits] == [True, True]


def test_only_the_end_goes_to_a_public_branch(train, hub):
    train(hub_model_id="desk/other", hub_strategy="end", hub_revision="trial", public=True)
    repo = hub.repos["desk/other"]
    assert not repo.private and [commit[:2] for commit in repo.commits] == [("trial", "Upload the model")]


def test_a_vocabulary_of_a_few_private_rows_stops_a_public_run(train, hub, sample, tmp_path):
    rows = [row | {"headline": f"الزعطوطي: {row['headline']}"} for row in sample[:12]]
    (few := tmp_path / "few.json").write_text(json.dumps(rows))
    assert "الزعطوطي" in train(fails=True, public=True, train_data=few)
    assert not hub.repos["desk/news"].commits and not list(tmp_path.glob("news/checkpoint-*"))


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"hub_model_id": "others/news"}, "no permission"),
        ({"hub_model_id": "desk/existing", "hub_token": "hf_secretreader"}, "no permission"),
        ({"hub_token": "hf_wrong"}, "not accepted"),
        ({"hub_token": " "}, "no Hub token"),
        ({"hub_model_id": "a b"}, "not a repository id"),
        ({"hub_strategy": "all_checkpoints"}, "optimiser"),
        ({"public": True, "hub_private_repo": True}, "contradict"),
    ],
)
def test_a_fault_shows_before_training(train, hub, tmp_path, keys, message):
    hub.add("desk/existing")
    assert message in train(fails=True, **keys)
    assert not (tmp_path / "news").exists()


def test_a_failed_upload_leaves_the_model_and_the_command_that_sends_it(train, hub):
    hub.faults["commit"] = 500, None
    logged = train(fails=True, hub_revision="trial")
    assert "Checkpoint 2 is not uploaded" in logged
    hub.faults.clear()
    assert main(shlex.split(logged.rpartition("upload it with: arheadline ")[2])) == 0
    assert "model.safetensors" in hub.repos["desk/news"].files("trial")
