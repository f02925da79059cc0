"""Stream rows from whatever the user has, in order and with no cell changed."""

import logging
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..writing.arabic import is_garbled
from .columns import USUAL_NAMES, ReadOptions, by_dotted_path, choose_columns, find_columns, require_columns
from .file_errors import FileError
from .files import SUFFIXES, open_files
from .formats.kinds import tables_in
from .formats.records import HEADER_SEARCH_ROWS, Layout, Record, Table
from .known.catalog import known_corpus, split_named
from .limits import MAX_ARTICLE_CHARACTERS
from .unusable import REASONS

__all__ = ["ReadOptions", "Row", "read_rows"]

logger = logging.getLogger(__name__)

_HUB_ID = re.compile(r"(\w[\w.-]*/[\w.-]+)(?::([\w.-]+))??(?::([\w.-]+))?", re.ASCII)
_USUAL = ReadOptions()


@dataclass
class Row:
    """Raw text, "" where it is missing. `fields` holds the input's own columns."""

    article: str
    headline: str
    source: str
    date: str
    fields: dict[str, Any]
    columns: dict[str, str] = field(default_factory=dict)  # which of them each of the four was read from
    where: str = ""  # for messages, such as "a.csv, line 7"
    layout: Layout = Layout()
    position: int = 0

    @property
    def place(self) -> str:
        """A short name to find the row by: "7", "Sheet2!7", or with its file where the input has several."""
        if self.layout.kind == "document":
            return f"{self.layout.file}:{self.position + 1}" if self.position else self.layout.file
        place = f"{self.layout.sheet}!{self.position + 1}".removeprefix("!")
        is_only_file = self.layout.source in ("-", self.layout.file) or not self.layout.file
        return place if is_only_file else f"{self.layout.file}:{place}"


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
    return chain.from_iterable(_without_mojibake(_rows(source, options, need_headline)) for source in sources)


def _is_local(source: str) -> bool:
    return source == "-" or (bool(source) and Path(source).exists())


def _is_hub_id(source: str) -> bool:
    looks_like_path = source.lower().endswith(SUFFIXES) or Path(source).parent.exists()
    return bool(_HUB_ID.fullmatch(source)) and not looks_like_path


def _tables(source: str, options: ReadOptions, need_headline: bool) -> Iterator[Table]:
    if corpus := known_corpus(source):
        from .known.cache import split_file

        # The cache is in UTF-8, whatever the user's own files are in.
        source, options = str(split_file(corpus, split_named(source))), replace(options, encoding=None)
    if not _is_local(source):
        yield Table(Layout(), _hub_records(source))
        return
    for file in open_files(source):
        try:
            for layout, records in tables_in(file, options, need_headline):
                first = list(islice(records := iter(records), 1))  # a file without a story shows here
                yield Table(
                    replace(layout, source=source, file=file.name, options=options), chain(first, records)
                )
        except FileError as error:
            is_one_of_many = Path(source).is_dir() or source.lower().endswith(".zip")
            if error.cause != "no_article" or not is_one_of_many:
                raise
            logger.warning("%s; passing over it", error)  # such as an error page, or a wire's picture


def _hub_records(source: str) -> Iterator[Record]:
    import datasets

    repository, config, split = _HUB_ID.fullmatch(source).groups()  # type: ignore[union-attr]
    try:
        may_be_config = split and not config and split not in ("train", "validation", "test")
        if may_be_config and split in datasets.get_dataset_config_names(repository):
            config, split = split, None
        dataset = datasets.load_dataset(repository, config, split=split or "train")
    except (OSError, ValueError, RuntimeError, datasets.exceptions.DatasetsError) as error:
        raise InputError(
            f"{source}: no such file or folder, nor a readable Hub data set ({error})"
        ) from error
    for position, fields in enumerate(dataset):
        yield Record(f"{source}, row {position + 1}", fields, position)


def _rows(source: str, options: ReadOptions, need_headline: bool) -> Iterator[Row]:
    announced, is_empty = [], True
    for layout, records in _tables(source, options, need_headline):
        # The flags name columns, which a document does not have.
        chosen = _USUAL if layout.kind == "document" else options
        # A JSON row may leave a key out, so a column is missing only if the first rows all lack it.
        if not (top := list(islice(records := iter(records), HEADER_SEARCH_ROWS))):
            continue
        is_empty = False
        samples = [by_dotted_path(record.fields) for record in top]
        columns = choose_columns(samples, chosen)
        require_columns(dict.fromkeys(chain(*samples)), columns, chosen, need_headline, top[0].where)
        if layout.kind not in ("document", "xml") and columns not in announced:
            announced.append(columns)
            _announce(columns, chosen, need_headline, layout.file or source)
        yield from (_row(record, layout, columns, chosen) for record in chain(top, records))
    if is_empty:
        logger.warning("%s holds no rows", source)


def _row(record: Record, layout: Layout, columns: dict[str, str], options: ReadOptions) -> Row:
    """A JSON row that lacks one of its table's `columns` may hold that role under another usual name."""
    cells = by_dotted_path(record.fields)
    own = find_columns(cells, options) | {role: name for role, name in columns.items() if name in cells}
    article, headline, date, source = (
        _cell_text(cells[own[role]], role, record.where) if role in own else "" for role in USUAL_NAMES
    )
    return Row(article, headline, source, date, record.fields, own, record.where, layout, record.position)


def _announce(columns: dict[str, str], options: ReadOptions, need_headline: bool, name: str) -> None:
    """Say which columns are read, unless a flag or their names leave no doubt."""
    used = columns if need_headline else {"article": columns["article"]}
    if any(column != role and not getattr(options, f"{role}_column") for role, column in used.items()):
        choices = ", ".join(f"the {role} from {column!r}" for role, column in used.items())
        logger.info("%s: reading %s", name, choices)


def _without_mojibake(rows: Iterator[Row]) -> Iterator[Row]:
    """Refuse an input that is garbled throughout. Empty a garbled row among sound ones."""
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    if (filled := [row for row in top if row.article]) and all(is_garbled(row.article) for row in filled):
        raise FileError(f"{filled[0].where}: the text {REASONS['garbled_text']}", "garbled_text")
    for row in chain(top, rows):
        for role in ("article", "headline"):
            if is_garbled(getattr(row, role)):
                logger.warning("%s: the %s is left out; it %s", row.where, role, REASONS["garbled_text"])
                setattr(row, role, "")
        yield row


def _cell_text(value: Any, role: str, where: str) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n".join(value)  # paragraphs
    if isinstance(value, dict | list | bytes) and role in ("article", "headline"):
        raise FileError(f"{where}: the {role} is not text but {type(value).__name__}")
    text = str(value)
    if len(text) > MAX_ARTICLE_CHARACTERS:
        limit = f"{MAX_ARTICLE_CHARACTERS:,} characters"
        raise FileError(f"{where}: the {role} is over the limit of {limit}", "too_large")
    return text
