"""Read a recipe and its flags into checked arguments, which nothing changes afterwards."""

import argparse
import dataclasses
import difflib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import yaml
from transformers import HfArgumentParser, Seq2SeqTrainingArguments
from transformers.integrations import get_available_reporting_integrations

from ..bundled import model_path
from ..errors import InputError
from ..evaluation.metrics import OVERLAP_METRICS
from .arguments import POSITIVE, SHARE, DataArguments, HeadlineTrainingArguments, LoraArguments
from .families import FAMILIES
from .families.base import Family, Recipe
from .families.from_encoder import load_config
from .machine import gpu_gigabytes

Keys = dict[str, Any]


def _fields(*groups: Any) -> dict[str, dataclasses.Field[Any]]:
    """Where several groups have a key, the first of them describes it."""
    return {one.name: one for group in reversed(groups) for one in dataclasses.fields(group) if one.init}


_PACKAGE = Path(__file__).parents[1]
# A wheel holds the recipes inside the package, a checkout beside it.
RECIPES = _PACKAGE / "recipes" if (_PACKAGE / "recipes").is_dir() else _PACKAGE.parent / "recipes"
BY_MODEL_TYPE = "by_model_type"  # a recipe's section of keys for when its start is of a certain type
WITH_LORA = "with_lora"  # within such a section, the keys for when an adapter is trained
BY_GPU_MEMORY = "by_gpu_memory"  # and its section for a GPU of at least so many gigabytes
_MODEL_KEYS = _fields(*FAMILIES.values())
_ALL_KEYS = _fields(DataArguments, LoraArguments, HeadlineTrainingArguments) | _MODEL_KEYS
_LORA_KEYS = {name for name in _ALL_KEYS if name.startswith("lora_")}
_NEVER_SAVED = {"paper_settings", "overwrite", "resume_from_checkpoint", "local_rank"}
# Repeating a run must not upload it over the first.
_NEVER_SAVED |= {"push_to_hub", "public", *(name for name in _ALL_KEYS if name.startswith("hub_"))}
_RANGES = {name: field.metadata.get("allowed") for name, field in _ALL_KEYS.items()} | {
    "learning_rate": POSITIVE,
    "num_train_epochs": POSITIVE,
    "per_device_train_batch_size": POSITIVE,
    "per_device_eval_batch_size": POSITIVE,
    "gradient_accumulation_steps": POSITIVE,
    "label_smoothing_factor": SHARE,
}
_METRICS = ("loss", *OVERLAP_METRICS)


def parse_recipe(argv: list[str]) -> Recipe:
    """Parse `RECIPE --key value ...`."""
    if {"-h", "--help"} & set(argv):
        _Parser().parse_args(["--help"])
    if not argv or argv[0].startswith("-"):
        raise InputError(f"name a recipe first: a YAML file or one of {', '.join(recipe_names())}")
    keys = _merged_keys(argv[0], _parse(argv[1:]))
    _check_values(keys)
    groups = (DataArguments, _family(keys), LoraArguments, HeadlineTrainingArguments)
    try:
        built: Any = [group(**{key: keys[key] for key in keys.keys() & _fields(group)}) for group in groups]
    except (ValueError, argparse.ArgumentTypeError) as error:
        raise InputError(str(error)) from error
    data, model, lora, training = built
    if missing := set(training.report_to).difference(get_available_reporting_integrations()):
        raise InputError(
            f"report_to: {min(missing)} is not installed, or is no tracker. Install it, or give none"
        )
    return Recipe(data, model, lora, training, with_defaults(keys))


def with_defaults(keys: Keys) -> Keys:
    """What repeats a run. The defaults of transformers are left out, so that it outlives renamed keys."""
    ours = _fields(DataArguments, _family(keys), HeadlineTrainingArguments).items()
    stock = _fields(Seq2SeqTrainingArguments)
    keys = {name: field.default for name, field in ours if name not in stock} | keys
    saved = {name: value for name, value in keys.items() if value is not None and name not in _NEVER_SAVED}
    return json.loads(json.dumps(saved))


def recipe_names() -> list[str]:
    return sorted(path.stem for path in RECIPES.glob("*.yaml"))


def as_flags(keys: Keys) -> list[str]:
    """Keys from a file or from Python go through the parser too, so that all are checked alike."""
    _check_known(keys)
    flags = []
    for name, value in keys.items():
        if value is False and name.endswith("_strategy"):
            value = "no"  # which YAML reads as false
        if isinstance(value, list | tuple):
            flags += [f"--{name}", *map(str, value)]
        elif value is not None:
            flags.append(f"--{name}={json.dumps(value) if isinstance(value, dict) else value}")
    return flags


def _merged_keys(recipe: str, flags: Keys) -> Keys:
    """From weakest to strongest: the file, its sections, the paper's settings, the flags."""
    written = _read(recipe)
    sections = written.pop(BY_MODEL_TYPE, None) or {}
    if not isinstance(sections, dict) or not all(isinstance(keys, dict) for keys in sections.values()):
        raise InputError(f"{BY_MODEL_TYPE} must give keys for each type of model, as finetune.yaml does")
    by_memory = written.pop(BY_GPU_MEMORY, None) or {}
    if not isinstance(by_memory, dict) or not all(
        isinstance(size, int) and isinstance(keys, dict) for size, keys in by_memory.items()
    ):
        raise InputError(f"{BY_GPU_MEMORY} must give keys for each number of gigabytes, as teacher.yaml does")
    keys = _parse(as_flags(written))
    for size in sorted(by_memory):
        if not (keys | flags).get("use_cpu") and size <= gpu_gigabytes():
            keys |= _parse(as_flags(by_memory[size]))
    if sections and (start := (keys | flags).get("model_name_or_path")):
        section = sections.get(load_config(model_path(start)).model_type, {})
        with_lora = section.pop(WITH_LORA, None) or {}
        keys |= _parse(as_flags(section | (with_lora if (keys | flags).get("use_peft") else {})))
    if (keys | flags).get("paper_settings"):
        paper = _read(str(RECIPES / "settings" / "paper.yaml"))
        unit = "words" if (keys | flags).get("tokenizer_type") == "words" else "pieces"
        keys |= _parse(as_flags(paper["all"] | paper[unit]))

    # A flag that changes the architecture, or turns LoRA off, leaves behind the file's keys for it.
    family, merged = _family(keys | flags), keys | flags
    foreign = _MODEL_KEYS.keys() - _fields(family)
    unused_lora = set() if merged.get("use_peft") else _LORA_KEYS
    architecture = merged.get("architecture", Family.architecture)
    is_changed = architecture != keys.get("architecture", Family.architecture)
    if wrong := foreign.intersection(flags if is_changed else merged):
        raise InputError(f"{min(wrong)} does not apply to the architecture {architecture}")
    if wrong := unused_lora.intersection(flags if "use_peft" in flags else merged):
        raise InputError(f"{min(wrong)} needs --use_peft true")
    return {name: value for name, value in merged.items() if name not in foreign | unused_lora}


def _family(keys: Keys) -> type[Family]:
    if not (family := FAMILIES.get(keys.get("architecture", Family.architecture))):
        raise InputError(f"architecture must be one of {', '.join(FAMILIES)}")
    return family


def _read(recipe: str) -> Keys:
    path = RECIPES / f"{recipe}.yaml" if recipe in recipe_names() else Path(recipe)
    if not path.is_file():
        raise InputError(f"{recipe} is neither a file nor one of the recipes: {', '.join(recipe_names())}")
    try:
        values = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {error}") from error
    if not isinstance(values, dict):
        raise InputError(f"{path} must hold lines of the form `key: value`")
    return {str(name): value for name, value in values.items()}


class _Parser(HfArgumentParser):
    def __init__(self) -> None:
        fields = [
            (name, one.type, dataclasses.field(default=one.default, metadata=one.metadata))
            for name, one in _MODEL_KEYS.items()
        ]
        model_keys = dataclasses.make_dataclass("ModelArguments", fields)
        super().__init__(
            [DataArguments, model_keys, LoraArguments, HeadlineTrainingArguments],
            prog="arheadline train",
            usage="%(prog)s RECIPE --train_data PATH... --output_dir DIR [--any_recipe_key VALUE]",
            description=f"RECIPE is a YAML file or one of: {', '.join(recipe_names())}. "
            f"The architectures are {', '.join(FAMILIES)}.",
            allow_abbrev=False,
        )

    def add_argument(self, *names: str, allowed: Any = None, **settings: Any) -> Any:
        return super().add_argument(*names, **settings)  # argparse has no use for a key's range

    def error(self, message: str) -> NoReturn:
        raise InputError(message)


_parser = cache(_Parser)


def _parse(flags: list[str]) -> Keys:
    """Only the keys that are given, with their types."""
    names = [flag[2:].partition("=")[0].replace("-", "_") for flag in flags if flag.startswith("--")]
    names = [name if name in _ALL_KEYS else name.removeprefix("no_") for name in names]
    _check_known(names)
    values = vars(_parser().parse_args(flags))
    return {name: values[name] for name in names}


def _check_known(names: Iterable[str]) -> None:
    for name in names:
        if name not in _ALL_KEYS:
            nearest = difflib.get_close_matches(name, _ALL_KEYS, n=1, cutoff=0)[0]
            raise InputError(f"unknown key {name}. Did you mean {nearest}?")


def _check_values(keys: Keys) -> None:
    for name in ("train_data", "output_dir"):
        if not keys.get(name):
            raise InputError(f"--{name} is required")
    for name, value in keys.items():
        if (allowed := _RANGES[name]) and not allowed.holds(value):
            raise InputError(f"{name} must be {allowed.description}, not {value}")
    if keys.get("metric_for_best_model", "loss").removeprefix("eval_") not in _METRICS:
        raise InputError(f"metric_for_best_model must be one of {', '.join(_METRICS)}")
