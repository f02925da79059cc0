"""A limit on the size of files stands in for a full disk: writes fail in the same places."""

import random
from contextlib import contextmanager
from pathlib import Path

import pytest

from hf_arheadline.corpus.collecting.store import open_store
from hf_arheadline.corpus.pages.article import Article
from hf_arheadline.corpus.preparing import prepare
from hf_arheadline.corpus.reading import Row, read_rows
from hf_arheadline.corpus.writing import OUTPUT_SUFFIXES, write_headlines
from hf_arheadline.errors import InputError

resource = pytest.importorskip("resource")
SAMPLE = Path(__file__).parents[2] / "sample" / "articles.jsonl"


@contextmanager
def full_disk(room, name):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(InputError, match=f"cannot write .*{name}: .*free some space"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(("suffix", "rows"), [*((suffix, 999) for suffix in OUTPUT_SUFFIXES), (".xlsx", 1)])
def test_the_old_output_stays(tmp_path, suffix, rows):
    (output := tmp_path / f"out{suffix}").write_text("old")
    with full_disk(2000, output.name):
        write_headlines([(Row("", "", "", "", {}), "عنوان")] * rows, output)
    assert contents(tmp_path) == {output: b"old"}


def test_the_old_prepared_folder_stays(tmp_path):
    prepare([SAMPLE], tmp_path / "corpus", statistics=False)
    before = contents(tmp_path)
    with full_disk(20_000, "corpus"):
        prepare([SAMPLE], tmp_path / "corpus", overwrite=True, statistics=False)
    assert contents(tmp_path) == before


def test_collected_rows_stay_whole(tmp_path):
    with full_disk(1000, "news.jsonl"), open_store(tmp_path / "news.jsonl") as store:
        for number in range(9):
            store.add(Article(random.Random(number).randbytes(150).hex(), "عنوان", "", "", ""))
    assert len(list(read_rows([tmp_path / "news.jsonl"]))) == 2
