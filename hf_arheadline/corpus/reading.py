"""Stream rows from whatever the user has, in order and with no cell changed."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from .columns import ReadOptions, find_columns, require_columns
from .decoding import detect_encoding, read_lines
from .files import PAGE_SUFFIXES, STANDARD_INPUT, SUFFIXES, OpenFile, open_files
from .json_records import json_records
from .known.catalog import known_corpus, split_named
from .limits import MAX_ARTICLE_CHARACTERS
from .tables import HEADER_SEARCH_ROWS, Record, csv_records, parquet_records, xlsx_records

__all__ = ["ReadOptions", "Row", "read_rows"]

_HUB_ID = re.compile(r"(\w[\w.-]*/[\w.-]+)(?::([\w.-]+))??(?::(\w+))?", re.ASCII)
_PAGE_OPENING = re.compile(rb"(?is)(\xef\xbb\xbf)?(\s|<!--.*?-->|<\?xml.*?>)*+<(!doctype html|html)")
_PIECE = 1 << 16  # characters read at a time where lines do not matter
_USUAL = ReadOptions()


@dataclass
class Row:
    """Raw text, "" where it is missing. `fields` holds the input's own columns."""

    article: str
    headline: str
    source: str
    date: str
    fields: dict[str, Any]


def read_rows(
    inputs: Sequence[str], options: ReadOptions = _USUAL, need_headline: bool = True
) -> Iterator[Row]:
    """Read files, folders, archives, known corpora, Hub data sets or "-". A wrong path is refused at once."""
    sources = [str(source) for source in inputs]
    for source in sources:
        if known_corpus(source):
            split_named(source)
        elif not (_is_local(source) or _is_hub_id(source)):
            raise InputError(f"{source}: no such file or folder")
    tables = chain.from_iterable(_tables(source, options, need_headline) for source in sources)
    return chain.from_iterable(_rows(records, options, need_headline) for records in tables)


def _is_local(source: str) -> bool:
    return source == "-" or (bool(source) and Path(source).exists())


def _is_hub_id(source: str) -> bool:
    looks_like_path = source.lower().endswith(SUFFIXES) or Path(source).parent.exists()
    return bool(_HUB_ID.fullmatch(source)) and not looks_like_path


def _tables(source: str, options: ReadOptions, need_headline: bool) -> Iterator[Iterable[Record]]:
    if corpus := known_corpus(source):
        from .known.cache import split_file

        # The cache is in UTF-8, whatever the user's own files are in.
        source, options = str(split_file(corpus, split_named(source))), replace(options, encoding=None)
    if _is_local(source):
        yield from (_file_records(file, options, need_headline) for file in open_files(source))
    else:
        yield _hub_records(source)


def _hub_records(source: str) -> Iterator[Record]:
    import datasets

    repository, config, split = _HUB_ID.fullmatch(source).groups()  # type: ignore[union-attr]
    try:
        dataset = datasets.load_dataset(repository, config, split=split or "train")
    except (OSError, ValueError, RuntimeError, datasets.exceptions.DatasetsError) as error:
        raise InputError(
            f"{source}: no such file or folder, nor a readable Hub data set ({error})"
        ) from error
    for number, fields in enumerate(dataset, 1):
        yield f"{source}, row {number}", fields


def _file_records(file: OpenFile, options: ReadOptions, need_headline: bool) -> Iterable[Record]:
    if file.suffix not in SUFFIXES:
        raise InputError(f"{file.name}: unknown kind of file; the kinds read are {', '.join(SUFFIXES)}")
    if file.suffix == ".parquet":
        return parquet_records(file)
    if file.suffix == ".xlsx":
        return xlsx_records(file, options, need_headline)
    if file.suffix in PAGE_SUFFIXES or (file.name == STANDARD_INPUT and _opens_as_page(file)):
        return [(file.name, _page_fields(file, options))]
    encoding = options.encoding or detect_encoding(file)
    suffix = _kind_of_text(file, encoding, options) if file.suffix == ".txt" else file.suffix
    if suffix in (".csv", ".tsv"):
        return csv_records(file, encoding, options, need_headline)
    if suffix != ".txt":
        return json_records(read_lines(file, encoding, _PIECE), file.name, options)
    if need_headline:
        raise InputError(f"{file.name}: plain text has no headline; give a table of articles and headlines")
    return [(file.name, _text_fields(file, encoding, options))]


def _kind_of_text(file: OpenFile, encoding: str, options: ReadOptions) -> str:
    """Text without a telling name is one article, unless it opens as JSON or with a table's header."""
    with closing(read_lines(file, encoding, _PIECE)) as lines:
        top = list(islice(lines, HEADER_SEARCH_ROWS))
    if re.match(r'\s*(```\w*\s*)?(\[\s*)?\{\s*"', "".join(top)):
        return ".jsonl"
    for line in top:
        cells = re.split("[\t,;]", line)
        if len(cells) > 1 and max(map(len, cells)) < 40 and "article" in find_columns(cells, options):
            return ".tsv"
    return ".txt"


def _text_fields(file: OpenFile, encoding: str, options: ReadOptions) -> dict[str, str]:
    pieces, size = [], 0
    for piece in read_lines(file, encoding, _PIECE):
        pieces.append(piece)
        size += len(piece)
        if size > MAX_ARTICLE_CHARACTERS:
            break  # enough to be refused
    return {**_origin(file), options.article_column or "article": "".join(pieces)}


def _opens_as_page(file: OpenFile) -> bool:
    return bool(_PAGE_OPENING.match(file.stream.read(2000)))


def _page_fields(file: OpenFile, options: ReadOptions) -> dict[str, str]:
    from .pages.article import UnreadablePage, find_article, read_page  # trafilatura is slow to import

    try:
        return {**_origin(file), **asdict(find_article(read_page(file, options.encoding)))}
    except UnreadablePage as error:
        raise InputError(f"{file.name}: {error}") from error


def _origin(file: OpenFile) -> dict[str, str]:
    return {} if file.name == STANDARD_INPUT else {"file": file.name}


def _rows(records: Iterable[Record], options: ReadOptions, need_headline: bool) -> Iterator[Row]:
    """A JSON row may leave a key out, so a column is missing only if the first rows all lack it."""
    records = iter(records)
    top = list(islice(records, HEADER_SEARCH_ROWS))
    if top:
        names = dict.fromkeys(name for _, fields in top for name in fields)
        require_columns(names, options, need_headline, top[0][0])
    for where, fields in chain(top, records):
        columns = _cached_columns(tuple(fields), options)
        article, headline, source, date = (
            _cell_text(fields[columns[role]], role, where) if role in columns else ""
            for role in ("article", "headline", "source", "date")
        )
        yield Row(article, headline, source, date, fields)


_cached_columns = lru_cache(maxsize=64)(find_columns)


def _cell_text(value: Any, role: str, where: str) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n".join(value)  # paragraphs
    if isinstance(value, dict | list | bytes) and role in ("article", "headline"):
        raise InputError(f"{where}: the {role} is not text but {type(value).__name__}")
    text = str(value)
    if len(text) > MAX_ARTICLE_CHARACTERS:
        raise InputError(f"{where}: the {role} is over the limit of {MAX_ARTICLE_CHARACTERS:,} characters")
    return text
