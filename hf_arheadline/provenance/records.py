"""What training leaves beside a model, and the part of it that may be shown to others."""

import json
import math
import re
from pathlib import Path
from typing import Any

import yaml

from ..corpus.disk import atomic_file
from ..errors import InputError
from ..inference.checkpoints import RECIPE

RESULTS, STATE = "train_results.json", "trainer_state.json"
# Any other text in a recipe may be a path, a column's name or a secret.
_CHOICES = re.compile(r"architecture|optim|metric_for_best_model|lora_\w+|\w+_(type|strategy)")
_ABOUT_THE_RUN = re.compile(r"hub_\w+|push_to_hub|public|cpu_threads|use_cpu|disable_tqdm")
_PRIVATE = re.compile(
    r"\w*_(path|file|dir|folder)|(hub_|use_auth_)?token|is_local|local_files_only|auto_map|custom_pipelines"
)


def read_json(path: Path) -> dict[str, Any]:
    return _read(path, json.loads)


def write_json(path: Path, values: Any) -> None:
    with atomic_file(path) as new:
        new.write_bytes(json.dumps(values, indent=2, sort_keys=True).encode() + b"\n")


def read_recipe(folder: Path) -> dict[str, Any]:
    """A checkpoint's recipe is that of its run."""
    return _read((folder.resolve().parent if (folder / STATE).is_file() else folder) / RECIPE, yaml.safe_load)


def public_recipe(folder: Path) -> dict[str, Any]:
    return {
        name: value
        for name, value in read_recipe(folder).items()
        if (isinstance(value, int | float) or _CHOICES.fullmatch(name)) and not _ABOUT_THE_RUN.fullmatch(name)
    }


def public_results(folder: Path) -> dict[str, float]:
    """The figures of these very weights: a checkpoint has only those that were measured at its step."""
    results = read_json(folder / RESULTS)
    if state := read_json(folder / STATE):
        results = {"checkpoint": state.get("global_step")}
        for entry in state.get("log_history", ()):
            if entry.get("step") == results["checkpoint"] and "eval_loss" in entry:
                results |= entry
    return {
        name: value for name, value in results.items() if type(value) in (int, float) and math.isfinite(value)
    }


def public_settings(settings: Any) -> Any:
    """A model's or a tokenizer's config without its paths, its secrets and the names of foreign code."""
    if not isinstance(settings, dict):
        return settings
    return {name: public_settings(value) for name, value in settings.items() if not _PRIVATE.fullmatch(name)}


def _read(path: Path, parse: Any) -> dict[str, Any]:
    try:
        values = parse(path.read_bytes()) if path.is_file() else {}
    except (ValueError, yaml.YAMLError):
        values = None
    if not isinstance(values, dict):
        raise InputError(f"{path} is damaged")
    return {str(name): value for name, value in values.items()}
