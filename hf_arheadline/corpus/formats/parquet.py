"""Parquet files: read their rows, and add columns while the others keep their types."""

import io
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import pyarrow
import pyarrow.parquet

from ..file_errors import FileError
from ..files import OpenFile, expands_too_far
from ..limits import max_unpacked_bytes
from .records import Cells, Record


def parquet_records(file: OpenFile) -> Iterator[Record]:
    try:
        table = pyarrow.parquet.ParquetFile(file.stream, buffer_size=1 << 20, pre_buffer=False)
        groups = (table.metadata.row_group(group) for group in range(table.num_row_groups))
        if sum(group.total_byte_size for group in groups) > max_unpacked_bytes(
            file.stream.seek(0, io.SEEK_END)
        ):
            raise expands_too_far(file.name)
        batches = table.iter_batches(batch_size=16, use_threads=False)
        for position, fields in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches)):
            yield Record(f"{file.name}, row {position + 1}", fields, position)
    except (pyarrow.ArrowException, OSError) as error:
        raise FileError(f"{file.name}: not a readable Parquet file ({error})") from error


def add_to_parquet(file: OpenFile, added: Sequence[Cells], path: Path) -> None:
    """`added` has an entry for every row."""
    new = pyarrow.Table.from_struct_array(pyarrow.array(added))
    table = pyarrow.parquet.ParquetFile(file.stream)
    schema = pyarrow.schema([*table.schema_arrow, *new.schema], table.schema_arrow.metadata)
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        for batch in table.iter_batches(batch_size=1000, use_threads=False):
            columns = [*batch.columns, *new.slice(0, len(batch)).columns]
            writer.write_table(pyarrow.Table.from_arrays(columns, schema=schema))
            new = new.slice(len(batch))
