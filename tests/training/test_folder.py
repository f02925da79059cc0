"""Training deletes only what it has recorded writing."""

import shutil

import pytest

from hf_arheadline.errors import InputError
from hf_arheadline.training.folder import MODEL_FILES, START, WORK, RunFolder

MINE = [
    "runs/house/model.safetensors",
    "work/notes.txt",
    "checkpoint-6-backup/model.safetensors",
    "checkpoint-6/notes.txt",
    "notes.txt",
]


def write(folder, *names, text="mine"):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def files(folder):
    found = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return {name for name in found if not name.startswith(".written")}


@pytest.fixture
def interrupted(tmp_path):
    folder = RunFolder(tmp_path / "run")
    folder.claim({}, "data", overwrite=False)
    folder.record("checkpoint-6")
    write(folder.path, "checkpoint-6/config.json", f"{START}/config.json")
    write(folder.path, "checkpoint-6/trainer_state.json", text='{"global_step": 6}')
    return folder


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_copied_recipe_gives_no_right_to_a_folder(interrupted, tmp_path, overwrite):
    write(other := tmp_path / "other", *MINE)
    shutil.copy(interrupted.path / "recipe.yaml", other)
    with pytest.raises(InputError, match="not from a training run"):
        RunFolder(other).check({}, overwrite)
    assert files(other) == {*MINE, "recipe.yaml"}


@pytest.mark.parametrize("has_record", [True, False])
def test_resuming_and_overwriting_keep_the_users_files(interrupted, has_record):
    write(interrupted.path, *MINE)
    shutil.copytree(interrupted.path / "checkpoint-6", interrupted.path / "checkpoint-7 copy")
    if not has_record:  # as release 0.4.0 left its runs
        shutil.rmtree(interrupted.path / ".written")
    before = files(interrupted.path)
    interrupted.check({}, overwrite=True)
    interrupted.claim({}, "data", overwrite=False)
    assert files(interrupted.path) == before and interrupted.last_checkpoint().name == "checkpoint-6"

    interrupted.claim({}, "other data", overwrite=True)
    interrupted.remove(*WORK)
    copies = {name for name in before if "copy" in name}
    assert files(interrupted.path) == {*MINE, *copies, "recipe.yaml"}


def test_a_users_file_in_the_way_is_renamed(interrupted):
    write(interrupted.path, "config.json", "checkpoint-9/config.json")
    interrupted.record(*MODEL_FILES, "checkpoint-9")
    interrupted.claim({}, "data", overwrite=True)
    assert {"config.json.kept-1", "checkpoint-9.kept-1/config.json"} < files(interrupted.path)
