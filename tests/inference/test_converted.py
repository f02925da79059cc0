"""Opening a model without torch, and the cache of its graphs."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from safetensors.numpy import load_file, save_file

from hf_arheadline.errors import InputError
from hf_arheadline.inference import converted
from hf_arheadline.inference.converted import cache_folder, load_headliner
from hf_arheadline.inference.headliner import Headliner
from hf_arheadline.inference.loading import load_pipeline

ROOT = Path(__file__).parents[2]


@pytest.fixture
def model(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "cache"))
    return shutil.copytree(ROOT / "tests/fixtures/models/transformer", tmp_path / "model")


@pytest.fixture
def written(model, sample):
    def write():
        headliner = load_headliner(str(model))
        assert type(headliner) is Headliner
        return headliner([row["article"] for row in sample[:3]], guards=False)

    return write


def test_it_writes_what_the_pipeline_writes_and_converts_once(model, written, sample, monkeypatch):
    assert (first := written()) == load_pipeline(str(model))(
        [row["article"] for row in sample[:3]], guards=False
    )
    monkeypatch.setattr(converted.transformer_graphs, "convert", None)
    assert written() == first


def test_changed_weights_are_converted_again(model, written):
    before, weights = written(), load_file(model / "model.safetensors")
    weights["final_logits_bias"][0, 50] = 20
    save_file(weights, model / "model.safetensors")
    assert written() != before


@pytest.mark.parametrize(
    "damage", [lambda data: data[:999], lambda data: data[:9000] + b"\x07" * 99 + data[9099:]]
)
def test_a_damaged_entry_is_replaced(written, damage):
    first = written()
    (entry,) = cache_folder().iterdir()
    entry.write_bytes(damaged := damage(entry.read_bytes()))
    assert written() == first and entry.read_bytes() != damaged


def test_it_works_where_no_cache_can_be_written(written, tmp_path):
    first = written()
    shutil.rmtree(tmp_path / "cache")
    (tmp_path / "cache").touch()
    assert written() == first


def test_several_that_convert_at_once_leave_one_whole_entry(written):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: written(), range(4)))
    assert results == [written()] * 4 and len(list(cache_folder().iterdir())) == 1


def test_damaged_weights_get_a_message(model):
    (model / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="cannot load the model"):
        load_headliner(str(model))


def test_the_command_writes_the_starters_headline_without_torch():
    program = (
        "import sys; from hf_arheadline.cli.main import main; main(['generate', 'sample/article.txt']);"
        "assert not {'torch', 'transformers', 'pyarrow', 'datasets'} & sys.modules.keys()"
    )
    assert "متحف" in subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).decode()


@pytest.mark.parametrize("first", ["hf_arheadline, peft", "hf_arheadline.inference.pipeline"])
def test_the_task_is_registered_whichever_import_brings_transformers(first):
    program = f"import {first}; from transformers import pipelines; pipelines.check_task('summarization')"
    subprocess.run([sys.executable, "-c", program], check=True)
