"""An uploaded file, between its reading and its return with headlines."""

from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Any

from ..corpus.reading import Row
from .uploads import file_kinds, read_upload, write_download


@dataclass
class Upload:
    rows: list[Row]
    places: list[str]
    output: str
    download_name: str
    article_column: str | None
    columns: list[str]
    notices: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def read(cls, content: bytes, name: str, output: str | None, column: str | None) -> "Upload":
        kind, output = file_kinds(name, output)
        rows = read_upload(content, name, kind, column)
        column = next((name for name, value in rows[0].fields.items() if value == rows[0].article), None)
        places = [str(number + 2) for number in range(len(rows))]
        name = f"{PureWindowsPath(name).stem}-headlines.{output}"
        return cls(rows, places, output, name, column, list(rows[0].fields))

    def with_headlines(self, results: list[Any]) -> bytes:
        results = [one if isinstance(one, list) else one["summary_text"] for one in results]
        return write_download(zip(self.rows, results, strict=True), self.output)
