"""Write the folder that is published. Files are chosen by name, so nothing else can get into it."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from fnmatch import fnmatch
from pathlib import Path

import torch
import yaml
from transformers import AutoConfig

from ..corpus.disk import naming_full_disk
from ..errors import InputError
from ..inference.auto import ADAPTER_BASE
from ..inference.loading import load_model
from ..provenance.origin import origin_of
from ..provenance.records import (
    RECIPE,
    RESULTS,
    public_recipe,
    public_results,
    public_settings,
    read_json,
    write_json,
)
from ..shipping import ENTRY, flat_code, ship_code
from .card import CARD, CardOptions, write_card

WEIGHTS = ("model.safetensors", "model-*-of-*.safetensors", "model.safetensors.index.json")
TOKENS = ("tokenizer.json", "special_tokens_map.json", "added_tokens.json")
SETTINGS = ("config.json", "generation_config.json", "tokenizer_config.json")
MODEL_FILES = (*WEIGHTS, *TOKENS, *SETTINGS, RECIPE, RESULTS)


def export(source: Path, folder: Path, options: CardOptions) -> None:
    """Fill the empty `folder` from a model, an adapter or a checkpoint."""
    for name in (*SETTINGS, "tokenizer.json"):
        if not (source / name).is_file():
            raise InputError(f"{source} has no {name}")
    if "boilerplate" not in read_json(source / "config.json"):
        raise InputError(f"{source} was not trained by arheadline, and only such models are published")
    origin = origin_of(str(source)).including(options.trained_on)

    _write_weights(source, folder)
    for name in (name for name in TOKENS if (source / name).is_file()):
        shutil.copyfile(source / name, folder / name)
    for name in SETTINGS:
        settings = public_settings(read_json((folder if (folder / name).exists() else source) / name))
        write_json(
            folder / name, settings | {"origin": asdict(origin)} if name == "config.json" else settings
        )
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except Exception as error:  # its checks of the values raise errors of their own
        raise InputError(f"cannot load the model {source}: {str(error).strip().splitlines()[0]}") from error
    ship_code(folder, config)

    if recipe := public_recipe(source):
        if origin.base_models and not origin.local_base:
            recipe["model_name_or_path"] = origin.base_models[0]
        (folder / RECIPE).write_bytes(yaml.safe_dump(recipe).encode())
    if results := public_results(source):
        write_json(folder / RESULTS, results)
    write_card(source, folder, origin, options)


def _write_weights(source: Path, folder: Path) -> None:
    """Safetensors are copied, so they keep their precision. Adapters and pickles are converted."""
    files = [file for pattern in WEIGHTS for file in source.glob(pattern)]
    if files and not (source / ADAPTER_BASE).exists():
        for file in files:
            shutil.copyfile(file, folder / file.name)
        return
    with torch.random.fork_rng(devices=[]):  # a run that is pushed must draw the same numbers as any other
        load_model(str(source))[0].save_pretrained(folder)
    for file in folder.glob("*.safetensors"):
        shutil.copymode(folder / "config.json", file)  # saved for its owner alone


@contextmanager
def exporting_to(output: Path, source: Path, overwrite: bool) -> Iterator[Path]:
    """Yield an empty folder, whose files become those of `output` if the block succeeds."""
    target = output.resolve()
    if source.resolve().is_relative_to(target):
        raise InputError(f"{output} holds the model itself; name another folder")
    _replaceable_files(output, overwrite)
    target.parent.mkdir(parents=True, exist_ok=True)
    with (
        naming_full_disk(output),
        tempfile.TemporaryDirectory(prefix=".arheadline-", dir=target.parent) as scratch,
    ):
        yield Path(scratch)
        target.mkdir(exist_ok=True)
        for file in _replaceable_files(output, overwrite):
            file.unlink()
        for file in list(Path(scratch).iterdir()):
            shutil.move(file, target / file.name)


def _replaceable_files(output: Path, overwrite: bool) -> list[Path]:
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file; --export takes a folder")
    files = sorted(output.iterdir()) if output.exists() else []
    is_export = (entry := output / f"{ENTRY}.py").is_file()
    code = flat_code([entry]) if is_export else ()
    ours = (*MODEL_FILES, CARD, *code)
    for file in files:
        if not (is_export and file.is_file() and any(fnmatch(file.name, pattern) for pattern in ours)):
            raise InputError(f"{output} holds files that are not from an export, such as {file.name}")
    if files and not overwrite:
        raise InputError(f"{output} holds an earlier export; pass --overwrite to replace it")
    return files
