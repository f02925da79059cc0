"""Download a known corpus once, and keep its splits as JSON Lines."""

import json
import logging
import os
import shutil
import tarfile
import zipfile
import zlib
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from huggingface_hub import constants
from tqdm import tqdm

from ...errors import InputError
from ..disk import atomic_file
from .catalog import ALL, SPLITS, KnownCorpus
from .holding_out import hold_out
from .layouts import Fields, ant_rows, saudinewsnet_rows, xlsum_rows

logger = logging.getLogger(__name__)

MIRROR = "ARHEADLINE_MIRROR"  # an address that serves NAME/FILE in place of the publishers
_SPLITS_FOLDER = "splits-1"  # a new number whenever the rows would change
_TIMEOUT = 60  # seconds of silence
_LAYOUTS = {"saudinewsnet": saudinewsnet_rows, "ant": ant_rows, "xlsum": xlsum_rows}
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, ValueError, KeyError)


def split_file(corpus: KnownCorpus, split: str) -> Path:
    """Show the corpus's terms, and return the split's file, which is made on first use."""
    logger.info(
        "%s, %s split, by %s: %s\n%s", corpus.title, split, corpus.credit, corpus.homepage, corpus.terms
    )
    folder = Path(constants.HF_ASSETS_CACHE, "hf_arheadline", corpus.name)
    path = folder / _SPLITS_FOLDER / f"{split}.jsonl"
    if not path.exists():
        files = [folder / name for name in corpus.files if split == ALL or name not in corpus.later_files]
        missing = [file for file in files if not file.exists()]
        for archive in tqdm(missing, "Downloading", unit=" files", leave=False, disable=None):
            _download(corpus, archive)
        found = _read_archives(corpus, files)
        splits = {ALL: [row for _, row in found]} if split == ALL else _in_splits(corpus, found)
        for name, rows in splits.items():
            with atomic_file(path.with_stem(name)) as new, new.open("wb") as file:
                lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
                file.writelines(line.encode(errors="backslashreplace") for line in lines)
    return path


def _download(corpus: KnownCorpus, path: Path) -> None:
    mirror = os.environ.get(MIRROR)
    url = f"{mirror.rstrip('/')}/{corpus.name}/{path.name}" if mirror else corpus.files[path.name]
    url = url.replace("https://huggingface.co", constants.ENDPOINT)
    advice = f"try again, or save it yourself as {path}"
    if constants.HF_HUB_OFFLINE and not mirror:
        raise InputError(f"cannot download {url} while HF_HUB_OFFLINE is set; unset it and {advice}")
    try:
        with atomic_file(path) as new, new.open("wb") as file, urlopen(url, timeout=_TIMEOUT) as reply:
            shutil.copyfileobj(reply, file)
            if getattr(reply, "length", None):  # bytes that were promised and never came
                raise ConnectionError("the reply was cut short")
    except InputError:
        raise
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"cannot download {url} ({error}); {advice}") from error


def _read_archives(corpus: KnownCorpus, files: list[Path]) -> list[tuple[str, Fields]]:
    """Each row, with the split that its day or its file belongs to."""
    found = []
    for path in files:
        try:
            if not (rows := list(_LAYOUTS[corpus.name](path))):
                raise ValueError("it holds no article")
        except (*_DAMAGE, AttributeError, TypeError) as error:
            path.replace(path.with_name(f"{path.name}.damaged"))
            raise InputError(f"{path} is not as published ({error}); run again to fetch it anew") from error
        found += rows
    return found


def _in_splits(corpus: KnownCorpus, found: list[tuple[str, Fields]]) -> dict[str, list[Fields]]:
    splits = {name: [row for split, row in found if split == name] for name in SPLITS}
    if corpus.name == "ant":  # its files are grouped by source and subject
        splits = {name: sorted(split, key=lambda row: row["date"]) for name, split in splits.items()}
    return splits if corpus.name == "xlsum" else hold_out(splits)
