"""Read each publisher's archives into rows with the same five columns."""

import json
import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ..files import check_expansion
from ..limits import max_unpacked_bytes

Fields = dict[str, str]
_XLSUM_SPLITS = {"arabic_train.jsonl": "train", "arabic_val.jsonl": "validation", "arabic_test.jsonl": "test"}


def saudinewsnet_rows(path: Path) -> Iterator[tuple[str, Fields]]:
    """A zip holds a JSON array of one day's articles."""
    split = {"2015-08-09": "validation", "2015-08-10": "test"}.get(path.stem, "train")
    for _, content in _members(path, r"\.json"):
        for row in json.loads(content, strict=False):
            yield (
                split,
                _fields(*(row.get(key) for key in ("content", "title", "source", "url", "date_extracted"))),
            )


def ant_rows(path: Path) -> Iterator[tuple[str, Fields]]:
    """An article is a file whose name ends in its date. Its tags look like XML, but nothing is escaped."""
    for name, content in _members(path, r"-\d{8}\.txt"):
        text = content.decode("utf-8-sig").replace("\r\n", "\n")
        tags = {
            tag: value.strip() for tag, value in re.findall(r"(?s)<(TEXT|TITLE|SRC|URL)>(.*?)</\1>", text)
        }
        date = f"{name[-12:-8]}-{name[-8:-6]}-{name[-6:-4]}"
        # France 24 is no part of the splits that the docs report on.
        if date < "2018-10" and "france" not in tags.get("SRC", "").lower():
            split = "train" if date < "2018-08-10" else "validation" if date < "2018-09" else "test"
            yield split, _fields(*map(tags.get, ("TEXT", "TITLE", "SRC", "URL")), date)


def xlsum_rows(path: Path) -> Iterator[tuple[str, Fields]]:
    """The publisher's own three splits. The headline is the title, not the summary."""
    with tarfile.open(path) as archive:
        for member in archive:
            split = _XLSUM_SPLITS.get(Path(member.name).name)
            if member.offset_data + member.size > max_unpacked_bytes(path.stat().st_size):
                raise ValueError("it unpacks to far more than its size")
            if split and (lines := archive.extractfile(member)):
                for row in (json.loads(line) for line in lines if line.strip()):
                    yield split, _fields(row["text"], row["title"], "BBC", row["url"], "")


def _members(path: Path, ending: str) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive:
        check_expansion(archive, max_unpacked_bytes(path.stat().st_size), str(path))
        for name in sorted(archive.namelist()):
            if re.search(f"{ending}$", name) and not Path(name).name.startswith("."):
                yield name, archive.read(name)


def _fields(*values: str | None) -> Fields:
    names = ("article", "headline", "source", "url", "date")
    return {name: value or "" for name, value in zip(names, values, strict=True)}
