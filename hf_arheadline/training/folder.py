"""The output folder of a run: whose it is, whether it is finished, and where to resume."""

import json
import shutil
import zipfile
from pathlib import Path
from typing import Any

import yaml
from safetensors import SafetensorError, safe_open

from ..errors import InputError
from .recipe import with_defaults

RECIPE = "recipe.yaml"
RESULTS = "train_results.json"  # written last: the run is finished
WORK = "work"  # cleaned and tokenised articles, removed when the run is finished
_HEADER = "# Written by arheadline train, which takes this file as a recipe.\n"
_MADE_BY_TRAINING = (
    "checkpoint-[0-9]*", "runs", WORK, RESULTS, "config.json", "generation_config.json",
    "model.safetensors", "tokenizer.json", "tokenizer_config.json",
    "adapter_config.json", "adapter_base.json", "adapter_model.safetensors",
)  # fmt: skip
# These may change when a run is resumed. Data is compared by its content.
_FREE_KEYS = {"output_dir", "train_data", "validation_data", "cpu_threads", "disable_tqdm", "report_to"}


def check_folder(folder: Path, recipe: dict[str, Any], overwrite: bool) -> None:
    """Refuse a folder that this run may neither fill nor continue in."""
    saved = folder / RECIPE
    # A run that was killed at its very start leaves an empty recipe.
    if not folder.exists() or all(path == saved and not path.stat().st_size for path in folder.iterdir()):
        return
    if not (saved.is_file() and saved.read_bytes().startswith(_HEADER.encode())):
        raise InputError(f"{folder} holds files that are not from a training run. Name another --output_dir")
    if overwrite:
        return
    if (folder / RESULTS).exists():
        raise InputError(f"{folder} holds a finished model. Name another --output_dir, or pass --overwrite")
    before = with_defaults(yaml.safe_load(saved.read_bytes()))
    changes = [
        f"{name} was {before.get(name)} and is now {recipe.get(name)}"
        for name in sorted({*before, *recipe} - _FREE_KEYS)
        if before.get(name) != recipe.get(name)
    ]
    if changes and last_checkpoint(folder):
        raise InputError(f"cannot resume {folder}: {'; '.join(changes)}. Pass --overwrite to start again")


def claim_folder(folder: Path, recipe: dict[str, Any], fingerprint: str, overwrite: bool) -> None:
    """Make the folder ready to resume where it has a checkpoint, and to start afresh where not."""
    mark = folder / WORK / "fingerprint"
    if not overwrite and last_checkpoint(folder):
        if mark.exists() and mark.read_text() != fingerprint:
            raise InputError(
                f"cannot resume {folder}: its data was different. Pass --overwrite to start again"
            )
        for cut in set(folder.glob("checkpoint-[0-9]*")).difference(_whole_checkpoints(folder).values()):
            shutil.rmtree(cut)
    else:
        for path in (path for pattern in _MADE_BY_TRAINING for path in list(folder.glob(pattern))):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        folder.mkdir(parents=True, exist_ok=True)
        text = _HEADER + yaml.safe_dump(recipe, allow_unicode=True)
        (folder / RECIPE).write_bytes(text.encode(errors="backslashreplace"))
    mark.parent.mkdir(exist_ok=True)
    if not mark.exists():
        mark.write_text(fingerprint)


def last_checkpoint(folder: Path) -> Path | None:
    steps = _whole_checkpoints(folder)
    return steps[max(steps)] if steps else None


def check_checkpoints(folder: Path) -> None:
    """Name a file that was damaged after it was saved, as by a copy that stopped."""
    for file in (file for checkpoint in _whole_checkpoints(folder).values() for file in checkpoint.iterdir()):
        try:
            if file.suffix == ".safetensors":
                safe_open(file, "pt")
            elif file.suffix in (".pt", ".pth"):
                zipfile.ZipFile(file).close()
        except (SafetensorError, zipfile.BadZipFile) as error:
            raise InputError(f"{file} is damaged. Delete {file.parent} to go on without it") from error


def _whole_checkpoints(folder: Path) -> dict[int, Path]:
    """By their steps. The trainer writes its state last, so one whose saving was cut has none."""
    steps = {}
    for state in folder.glob("checkpoint-[0-9]*/trainer_state.json"):
        try:
            steps[json.loads(state.read_bytes())["global_step"]] = state.parent
        except ValueError:
            continue
    return steps
