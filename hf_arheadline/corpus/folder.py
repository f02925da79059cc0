"""The prepared folder: one Parquet file for each split, and a manifest."""

import glob
import hashlib
import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from .disk import naming_full_disk
from .files import MANIFEST
from .storage import Pair

if TYPE_CHECKING:
    from datasets import DatasetDict

FORMAT_VERSION = 1
STATISTICS = "statistics.json"
PLOT = "word_frequencies.png"
_SPLITS = ("train", "validation", "test")
_OUR_FILES = {MANIFEST, STATISTICS, PLOT, *(f"{split}.parquet" for split in _SPLITS)}


@dataclass(frozen=True)
class Prepared:
    splits: "DatasetDict"  # train, and validation and test where they have rows
    boilerplate: list[str]  # for `clean_article`, so that new text is cleaned as these rows were
    fingerprint: str


def is_prepared(path: str | Path) -> bool:
    return (Path(path) / MANIFEST).is_file()


def load_prepared(path: str | Path, cache_dir: str | None = None) -> Prepared:
    """`datasets` keeps a copy of the rows in `cache_dir`, or in its own cache."""
    from datasets import Dataset, DatasetDict, exceptions

    manifest = _read_manifest(Path(path))
    splits = DatasetDict()
    for name in (name for name in _SPLITS if name in manifest["splits"]):
        file = Path(path, f"{name}.parquet").resolve()
        try:
            splits[name] = Dataset.from_parquet(glob.escape(str(file)), cache_dir=cache_dir)
        except (FileNotFoundError, ValueError, exceptions.DatasetsError) as error:
            raise InputError(f"{file}: missing or damaged; prepare the corpus again") from error
    return Prepared(splits, manifest["boilerplate"], manifest["fingerprint"])


@contextmanager
def replacing_folder(output: Path, inputs: Sequence[str], overwrite: bool) -> Iterator[Path]:
    """Yield an empty folder, which becomes `output` if the block succeeds."""
    _check_replaceable(output, inputs, overwrite)
    target = output.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with (
        naming_full_disk(output),
        tempfile.TemporaryDirectory(prefix=".arheadline-", dir=target.parent) as scratch,
    ):
        folder = Path(scratch, "new")
        folder.mkdir()
        yield folder
        _check_replaceable(output, inputs, overwrite)
        if target.exists():
            target.rename(Path(scratch, "old"))
        folder.rename(target)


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
            while batch := list(islice(pairs, 1000)):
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


def _read_manifest(folder: Path) -> dict[str, Any]:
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


def _check_replaceable(output: Path, inputs: Sequence[str], overwrite: bool) -> None:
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
