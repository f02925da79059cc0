"""Open a BART's or a Marian model's folder without torch, and keep its converted graphs for the next time."""

import contextlib
import hashlib
import json
import os
import zipfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from safetensors.numpy import load_file
from tokenizers import Tokenizer

from ..bundled import STARTER, model_path
from ..corpus.disk import atomic_file
from ..errors import InputError
from ..modeling.articles import ArticleTokenizer
from ..modeling.metadata import Metadata
from ..search import graph, transformer_graphs
from ..search.onnx_search import OnnxSearch
from ..search.options import SearchOptions
from ..search.sessions import Cores
from ..writing.writer import Writer
from .headliner import Headliner
from .judge import OnnxJudge, judge_file

WEIGHTS = "model.safetensors"
MODELS_CACHED = 4
_GENERIC_TOKENIZERS = ("TokenizersBackend", "PreTrainedTokenizerFast")  # tokenizer.json is all of these


def load_headliner(model: str, device: str | None = None) -> Headliner:
    """The pipeline's headlines for a model's name, folder or Hub id, without torch where that can be."""
    if device in (None, "cpu") and (converted := open_converted(Path(model_path(model)))):
        return converted
    from .loading import load_pipeline  # torch takes seconds to import

    return load_pipeline(model, device)


def open_converted(folder: Path) -> Headliner | None:
    """None for any other model, and for a damaged one, whose fault transformers will name."""
    try:
        config, generation, tokenizer_config = (
            json.loads((folder / f"{name}config.json").read_bytes())
            for name in ("", "generation_", "tokenizer_")
        )
        metadata = Metadata.of(config)
        metadata.check_format()
        is_plain = tokenizer_config.get("tokenizer_class") in _GENERIC_TOKENIZERS and SearchOptions.of(
            generation, {}
        )
        if not (metadata.trained_here and is_plain and transformer_graphs.is_convertible(config)):
            return None
        tokens = ArticleTokenizer(Tokenizer.from_file(str(folder / "tokenizer.json")), config)
        graphs = _cached_graphs(folder / WEIGHTS, judge_file(folder, metadata.judge), config)
    except Exception:  # tokenizers and safetensors raise plain ones
        return None
    cores = Cores(_core_count)
    search = OnnxSearch(config, generation, graphs, cores)
    writer = Writer(tokens, search, metadata.known_words, uses_all_beams=True)
    return Headliner(writer, cores, OnnxJudge.of(tokens, search))


@cache
def bundled_judge() -> OnnxJudge:
    if (starter := open_converted(Path(STARTER))) is None or not isinstance(starter.judge, OnnxJudge):
        raise InputError(f"the starter model in {STARTER} is damaged; install the package again")
    return starter.judge


def cache_folder() -> Path:
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    return Path(
        os.environ.get("HF_ASSETS_CACHE") or Path(home, "assets"), "hf_arheadline", "converted"
    ).expanduser()


def _cached_graphs(weights: Path, judge: Path | None, config: dict[str, Any]) -> Sequence[bytes]:
    """An entry is named by all that it was made from, appears whole or not at all, and has checksums."""
    digest = hashlib.sha256(json.dumps(config, sort_keys=True).encode())
    for source in filter(None, (weights, judge, graph.__file__, transformer_graphs.__file__)):
        with Path(str(source)).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    entry = cache_folder() / f"{digest.hexdigest()}.zip"
    with contextlib.suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(entry) as archive:
        return list(map(archive.read, archive.namelist()))

    graphs = transformer_graphs.convert(config, load_file(weights), load_file(judge) if judge else None)
    with contextlib.suppress(OSError, InputError):  # a read-only home or a full disk costs only time
        entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with atomic_file(entry) as partial, zipfile.ZipFile(partial, "w") as archive:
            for place, one in enumerate(graphs):
                archive.writestr(f"{place}.onnx", one)
        for old in sorted(entry.parent.glob("*.zip"), key=os.path.getmtime)[:-MODELS_CACHED]:
            old.unlink()
    return graphs


def _core_count() -> int:
    """As torch counts them."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
