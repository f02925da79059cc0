"""The prepared folder: one Parquet file for each split, and a manifest."""

import hashlib
import json
import mmap
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from .disk import naming_full_disk
from .files import MANIFEST
from .storage import Pair

if TYPE_CHECKING:
    from datasets import Dataset, DatasetDict

FORMAT_VERSION = 1
STATISTICS = "statistics.json"
PLOT = "word_frequencies.png"
UNLABELED = "unlabeled"
BATCH_ROWS = 1000
_PARTS = ("train", "validation", "test", UNLABELED)
_OUR_FILES = {MANIFEST, STATISTICS, PLOT, *(f"{name}.parquet" for name in _PARTS)}


@dataclass(frozen=True)
class Prepared:
    splits: "DatasetDict"  # train, and validation and test where they have rows
    boilerplate: list[str]  # for `clean_article`, so that new text is cleaned as these rows were
    fingerprint: str
    unlabeled: "Dataset | None" = None  # articles without a headline, where `prepare` was asked to keep them


def is_prepared(path: str | Path) -> bool:
    return (Path(path) / MANIFEST).is_file()


def prepared_input(inputs: Sequence[str], validation_inputs: Sequence[str] | None) -> Path | None:
    """The prepared folder that a command was given to train on, in place of raw files."""
    if not (len(inputs) == 1 and is_prepared(inputs[0])):
        return None
    if validation_inputs:
        raise InputError("a prepared folder has its own validation rows; give --validation_data to prepare")
    return Path(inputs[0])


def load_prepared(path: str | Path) -> Prepared:
    """The rows hold no named file open, so any folder may be deleted while they are in use."""
    from datasets import DatasetDict

    manifest = read_manifest(Path(path))
    splits = DatasetDict(
        (name, _load_split(Path(path, f"{name}.parquet"), f"{manifest['fingerprint']}-{name}"))
        for name in _PARTS
        if name in manifest["splits"]
    )
    unlabeled = splits.pop(UNLABELED, None)
    return Prepared(splits, manifest["boilerplate"], manifest["fingerprint"], unlabeled)


def _load_split(path: Path, fingerprint: str) -> "Dataset":
    """Unpack the rows into a nameless file and map it. It costs no memory, and goes when the rows do."""
    import pyarrow
    import pyarrow.parquet
    from datasets import Dataset

    with naming_full_disk(tempfile.gettempdir()), tempfile.TemporaryFile() as scratch:
        try:
            with path.open("rb") as file:
                table = pyarrow.parquet.ParquetFile(file)
                with pyarrow.ipc.new_stream(scratch, table.schema_arrow) as writer:
                    for batch in table.iter_batches(BATCH_ROWS):
                        writer.write_batch(batch)
        except (FileNotFoundError, pyarrow.ArrowInvalid) as error:
            raise InputError(f"{path}: missing or damaged; prepare the corpus again") from error
        scratch.flush()
        mapped = mmap.mmap(scratch.fileno(), 0, access=mmap.ACCESS_READ)
    return Dataset(pyarrow.ipc.open_stream(pyarrow.py_buffer(mapped)).read_all(), fingerprint=fingerprint)


def write_prepared(
    folder: Path, splits: Mapping[str, Iterable[Pair]], boilerplate: list[str], notes: dict[str, Any]
) -> None:
    import pyarrow
    import pyarrow.parquet

    schema = pyarrow.schema([(column, pyarrow.string()) for column in Pair._fields])
    digest = hashlib.sha256(" ".join(boilerplate).encode())
    sizes = dict.fromkeys(splits, 0)
    for name, split in splits.items():
        digest.update(f"\n{name}\n".encode())
        pairs = iter(split)
        with (
            (folder / f"{name}.parquet").open("wb") as file,
            pyarrow.parquet.ParquetWriter(file, schema, use_dictionary=False) as writer,
        ):
            while batch := list(islice(pairs, BATCH_ROWS)):
                columns = [[text.encode() for text in column] for column in zip(*batch, strict=True)]
                writer.write_batch(pyarrow.record_batch(columns, schema))
                digest.update(b"".join(b"\t".join(row) + b"\n" for row in zip(*columns, strict=True)))
                sizes[name] += len(batch)
    manifest = {
        "format_version": FORMAT_VERSION,
        "fingerprint": digest.hexdigest()[:32],
        "splits": sizes,
        **notes,
        "boilerplate": boilerplate,
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")


def read_manifest(folder: Path) -> dict[str, Any]:
    if not is_prepared(folder):
        raise InputError(f"{folder} is not a prepared folder: it has no {MANIFEST}")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if (version := manifest["format_version"]) <= FORMAT_VERSION:
            return {key: manifest[key] for key in ("splits", "boilerplate", "fingerprint")}
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder / MANIFEST} is damaged; prepare the corpus again") from error
    raise InputError(
        f"{folder} has format version {version}, and this release reads up to {FORMAT_VERSION}; "
        "upgrade hf-arheadline"
    )


def check_replaceable(output: Path, inputs: Sequence[str], overwrite: bool) -> None:
    if not output.exists():
        return
    if not output.is_dir():
        raise InputError(f"{output} is a file; the output must be a folder")
    if Path.cwd().is_relative_to(output.resolve()):
        raise InputError(f"{output} is the working folder; choose a folder inside it")
    names = {file.name for file in output.iterdir()}
    foreign = names - _OUR_FILES if is_prepared(output) else names
    if foreign:
        raise InputError(f"{output} holds files that prepare did not write, such as {min(foreign)}")
    if any(Path(source).resolve().is_relative_to(output.resolve()) for source in inputs):
        raise InputError(f"{output} holds an input; choose another output")
    if names and not overwrite:
        raise InputError(f"{output} is already prepared; pass --overwrite to replace it")
