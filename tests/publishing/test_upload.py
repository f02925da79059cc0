import runpy
import sys

import pytest

from hf_arheadline.inference.loading import load_pipeline


def test_the_upload_is_the_export_and_is_private(model, publish, hub, tmp_path):
    publish(model, "desk/news", "--export", tmp_path / "export")
    assert not hub.requests
    publish(model, "news")
    repo = hub.repos["desk/news"]
    assert repo.private and len(repo.commits) == 1
    assert repo.files() == {file.name: file.read_bytes() for file in (tmp_path / "export").iterdir()}


def test_the_script_takes_the_same_arguments(model, hub, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["hub_upload.py", str(model), "--public", "desk/news"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path("hub_upload.py", run_name="__main__")
    assert not hub.repos["desk/news"].private
    assert capsys.readouterr().out == f"Published {hub.url}/desk/news\n"


def test_an_existing_repository_keeps_its_visibility_and_its_other_files(model, publish, hub):
    earlier = ("adapter_config.json", "model-00001-of-00002.safetensors", "LICENSE", "handler.py")
    repo = hub.add("desk/news", private=False, files=dict.fromkeys(earlier, b"earlier"))
    assert "stays public" in publish(model, "desk/news")
    assert not repo.private and repo.files().keys() & set(earlier) == {"LICENSE", "handler.py"}
    repo.private = True
    assert "stays private" in publish(model, "desk/news", "--public")


def test_a_hub_model_is_published_again(model, publish, hub, sample):
    publish(model, "desk/first")
    publish("desk/first", "desk/second")
    assert not [path for path in hub.requests if path.endswith(".py")]
    assert b'model="desk/second"' in hub.repos["desk/second"].files()["README.md"]
    assert load_pipeline("desk/second")(sample[0]["article"]) == load_pipeline(str(model))(
        sample[0]["article"]
    )
    assert "no such repository" in publish("desk/none", "desk/third", fails=True)


def test_a_missing_token_or_permission_is_named(model, publish, hub, monkeypatch):
    assert "no permission" in publish(model, "others/news", fails=True)
    hub.add("desk/existing")
    for token, name, message in (
        ("", "desk/news", "no Hub token"),
        ("hf_secret\twrong", "desk/news", "copy it again"),
        ("hf_secretwrong", "desk/news", "not accepted"),
        (hub.reading_token, "desk/news", "no permission"),
        (hub.reading_token, "desk/existing", "no permission"),
    ):
        monkeypatch.setenv("HF_TOKEN", token)
        assert message in (said := publish(model, name, fails=True)) and "secret" not in said
    assert list(hub.repos) == ["desk/existing"] and not hub.blobs


@pytest.mark.parametrize("fault, message", [(503, "try again later"), ("cut", "connection failed")])
@pytest.mark.parametrize("step", ["create", "validate-yaml", "preupload", "batch", "blobs", "commit"])
def test_a_failed_upload_loses_nothing_and_can_be_run_again(model, publish, hub, step, fault, message):
    repo = hub.add("desk/news", files={"config.json": b"earlier"})
    before = {file.name: file.read_bytes() for file in model.iterdir()}
    hub.faults[step] = fault, None
    assert message in publish(model, "desk/news", fails=True)
    assert repo.files() == {"config.json": b"earlier"}
    assert before == {file.name: file.read_bytes() for file in model.iterdir()}
    hub.faults.clear()
    publish(model, "desk/news")
    assert repo.files()["model.safetensors"] == before["model.safetensors"]


def test_a_licence_that_the_hub_refuses_leaves_no_repository(model, publish, hub):
    hub.faults["validate-yaml"] = 400, None
    assert "did not accept the card" in publish(model, "desk/news", "--license=apache2", fails=True)
    assert not hub.repos


def test_a_mirror_needs_only_the_calls_of_an_upload(model, publish, hub):
    hub.faults = {"auth-check": (404, None), "blobs": (502, 2)}
    publish(model, "desk/news")
    assert "model.safetensors" in hub.repos["desk/news"].files()
