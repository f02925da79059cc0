from pathlib import Path

import pytest

from hf_arheadline.corpus.disk import atomic_file, atomic_folder


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_a_file_is_replaced_through_its_link_and_keeps_its_mode(tmp_path):
    (tmp_path / "real").write_text("old")
    (tmp_path / "real").chmod(0o600)
    (tmp_path / "link").symlink_to("real")
    with atomic_file(tmp_path / "link") as new:
        new.write_text("new")
        assert (tmp_path / "real").read_text() == "old"
    assert contents(tmp_path) == {"real": "new", "link": "new"}
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_an_interrupted_file_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), atomic_file(tmp_path / "a") as new:
        new.write_text("half")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_a_folder_is_replaced_whole(tmp_path):
    for name in ("old", "new"):
        with atomic_folder(tmp_path / "deep" / "out") as folder:
            (folder / name).write_text(name)
    assert contents(tmp_path) == {"deep/out/new": "new"}


def test_the_old_folder_returns_if_the_swap_is_interrupted(tmp_path, monkeypatch):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "a").write_text("old")
    rename = Path.rename

    def interrupted(source, target):
        if source.name == "new":
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt), atomic_folder(tmp_path / "out"):
        pass
    assert contents(tmp_path) == {"out/a": "old"}
