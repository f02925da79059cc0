"""Distillation: keep the teachers' headlines in a folder of parts, and make a student's rows of them.

A part is named after its passages. So a run that was killed writes only the missing ones, processes share
them out, and a part is never taken for that of other data.
"""

import hashlib
import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow.parquet
from datasets import Dataset, load_from_disk
from tqdm import tqdm
from transformers import AutoConfig, AutoTokenizer

from ..corpus.disk import atomic_file, atomic_folder
from ..errors import InputError
from ..inference.checkpoints import weights_digest
from ..modeling.articles import ArticleTokenizer
from ..provenance.records import read_json, write_json
from .examples import TOKENS, Row, RowControls, example, flat_map
from .families.base import Recipe
from .folder import START, TEACHER_HEADLINES
from .teachers import Teachers

PASSAGES, TAUGHT = "passages", "taught"  # in a run's start
ABOUT = "teachers.json"
PASSAGES_A_PART = 2048
logger = logging.getLogger(__name__)


def teach(run: Path, recipe: Recipe) -> None:
    """Give a run's start its `TAUGHT` rows, if it has `PASSAGES`. Every process calls this."""
    start, args = run / START, recipe.training
    if not (start / PASSAGES).exists() or (start / TAUGHT).exists():
        return
    passages = load_from_disk(start / PASSAGES, keep_in_memory=True)
    kept = Path(recipe.data.teacher_headlines or run / TEACHER_HEADLINES)
    parts = [
        passages.select(range(first, min(first + PASSAGES_A_PART, len(passages))))
        for first in range(0, len(passages), PASSAGES_A_PART)
    ]
    files = [kept / f"{_digest(part)}.parquet" for part in parts]
    if recipe.data.teacher:
        teachers = Teachers(recipe.data.teacher, args.device)
        _claim(kept, teachers)
        _write(teachers, list(zip(files, parts, strict=True))[args.process_index :: args.world_size])
    args.distributed_state.wait_for_everyone()
    if not all(map(Path.exists, files)):
        raise InputError(f"{kept} lacks headlines for these rows. Name a --teacher to write them")
    if args.should_save and (rows := _student_rows(passages, files, start, recipe.data.max_target_length)):
        with atomic_folder(start / TAUGHT) as partial:
            rows.save_to_disk(partial)
    args.distributed_state.wait_for_everyone()


def _digest(part: Dataset) -> str:
    return hashlib.sha256("\n".join(part[:]["article"]).encode()).hexdigest()[:24]


def _claim(kept: Path, teachers: Teachers) -> None:
    """Record whose headlines the folder has, and the tokens that the first teacher's ids stand for."""
    tokenizer = teachers.readers[0][0]
    about = {
        "weights": list(map(weights_digest, teachers.models)),
        "tokens": tokenizer.convert_ids_to_tokens(range(len(tokenizer))),
    }
    if kept.is_file() or ((kept / ABOUT).exists() and read_json(kept / ABOUT) != about):
        raise InputError(f"{kept} is no folder of these teachers' headlines. Delete it, or name another")
    write_json(kept / ABOUT, about)


def _write(teachers: Teachers, parts: list[tuple[Path, Dataset]]) -> None:
    missing = {file: part for file, part in parts if not file.exists()}
    logger.info("The teachers are writing headlines for %d passages", sum(map(len, missing.values())))
    tables = teachers.write(part[:]["article"] for part in missing.values())
    for file, table in zip(tqdm(missing, "Teaching", unit=" parts", disable=None), tables, strict=True):
        with atomic_file(file) as partial:
            pyarrow.parquet.write_table(table, partial)


def _student_rows(passages: Dataset, files: list[Path], start: Path, target_length: int) -> Dataset:
    tokenizer = AutoTokenizer.from_pretrained(start)
    articles = ArticleTokenizer.for_model(tokenizer, AutoConfig.from_pretrained(start))
    own_ids = tokenizer.get_vocab()
    student_ids = np.array([own_ids.get(token, -1) for token in read_json(files[0].parent / ABOUT)["tokens"]])

    def examples(row: Row) -> Iterator[Row]:
        asked = RowControls(row["style"], row["words"], row["word"])
        if row["headline"] and (articles.has_controls or not any(asked)):
            one = example(row, articles, target_length, asked if any(asked) else articles.has_controls)
            if student_ids[row["teacher_labels"]].tolist() == one["labels"]:  # both spell it alike
                ids = student_ids[row["teacher_ids"]]
                probs = (ids >= 0) * row["teacher_probs"]
                one |= {"teacher_ids": ids.clip(0).tolist(), "teacher_probs": probs.tolist()}
            yield one

    table = pyarrow.concat_tables(map(pyarrow.parquet.read_table, files))
    rows = Dataset(table.append_column("article", passages.data["article"]), fingerprint="taught")
    taught = flat_map(rows, examples, TOKENS)
    level = logging.INFO if 2 * len(taught) > len(rows) else logging.WARNING
    logger.log(level, "The teachers wrote sound headlines for %d of %d passages", len(taught), len(rows))
    return taught
