"""The rows to score on."""

from collections.abc import Iterator
from pathlib import Path

from ..corpus.folder import is_prepared, read_manifest
from ..corpus.reading import ReadOptions, Row, read_rows
from ..errors import InputError


def read_split(
    data: str, split: str | None, options: ReadOptions, need_headline: bool = True
) -> Iterator[Row]:
    """All of `data`, or one split of a prepared folder: by default its test split."""
    if not is_prepared(data):
        if split:
            raise InputError(f"--split needs a folder that `arheadline prepare` wrote; {data} is not one")
        return read_rows([data], options, need_headline=need_headline)
    split, splits = split or "test", read_manifest(Path(data))["splits"]
    if split not in splits:
        raise InputError(f"{data} has no {split} split; choose {' or '.join(splits)}")
    return read_rows([str(Path(data, f"{split}.parquet"))], ReadOptions())
