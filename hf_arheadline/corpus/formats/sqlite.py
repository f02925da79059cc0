"""Read a table of a SQLite database, which is opened read-only."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ..columns import ReadOptions, find_columns
from ..file_errors import FileError
from ..files import OpenFile
from .records import Record

# Views and virtual tables are left out: they run the file's own queries.
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND name NOT LIKE 'sqlite_%'"


def sqlite_records(file: OpenFile, options: ReadOptions) -> Iterator[Record]:
    address = Path(file.stream.name).resolve().as_uri()
    try:
        with closing(sqlite3.connect(f"{address}?mode=ro", uri=True)) as database:
            database.execute("PRAGMA trusted_schema = OFF")
            table = _choose_table(database, file.name, options)
            rows = database.execute('SELECT * FROM "{}"'.format(table.replace('"', '""')))
            names = [column[0] for column in rows.description]
            for position, row in enumerate(rows):
                fields = {name: _text_if_utf8(value) for name, value in zip(names, row, strict=True)}
                yield Record(f"{file.name}, table {table}, row {position + 1}", fields, position)
    except sqlite3.Error as error:
        raise FileError(f"{file.name}: not a readable SQLite database ({str(error)[:80]})") from error


def _choose_table(database: sqlite3.Connection, name: str, options: ReadOptions) -> str:
    """Unless one is named: the only table with articles and headlines, or else with articles."""
    roles = {}
    for (table,) in database.execute(_TABLES).fetchall():
        columns = database.execute("SELECT name FROM pragma_table_info(?)", [table])
        roles[table] = find_columns((column for (column,) in columns), options)
    if options.table is None:
        with_articles = [table for table in roles if "article" in roles[table]]
        with_both = [table for table in with_articles if "headline" in roles[table]]
        tables = with_both or with_articles or list(roles)
    else:
        tables = [table for table in roles if table.casefold() == options.table.casefold()]
    if len(tables) == 1:
        return tables[0]
    if not roles:
        raise FileError(f"{name}: holds no table", "no_article")
    fault = "several tables" if tables else f"no table named {options.table!r}"
    tables = tables or list(roles)
    message = f"{name}: {fault} (found: {', '.join(tables)}); name one with --table"
    raise FileError(message, "several_tables", tables=tables)


def _text_if_utf8(value: object) -> object:
    """Some programs store their text as blobs."""
    try:
        return value.decode() if isinstance(value, bytes) else value
    except UnicodeDecodeError:
        return value
