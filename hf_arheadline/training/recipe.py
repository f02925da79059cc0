"""Read a recipe and its flags into checked arguments."""

import argparse
import dataclasses
import difflib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import yaml
from transformers import HfArgumentParser

from .. import STARTER
from ..errors import InputError
from ..evaluation.metrics import OVERLAP_METRICS
from .arguments import (
    KEYS,
    PRETRAINED,
    DataArguments,
    HeadlineTrainingArguments,
    LoraArguments,
    ModelArguments,
)

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the recipes inside the package, a checkout beside it.
RECIPES = _PACKAGE / "recipes" if (_PACKAGE / "recipes").is_dir() else _PACKAGE.parent / "recipes"
_GROUPS: list[Any] = [DataArguments, ModelArguments, LoraArguments, HeadlineTrainingArguments]
_FIELDS = {field.name: field for group in _GROUPS for field in dataclasses.fields(group) if field.init}
_NEVER_SAVED = {"paper_settings", "overwrite", "resume_from_checkpoint", "local_rank"}
# Repeating a run must not upload it over the first.
_NEVER_SAVED |= {"push_to_hub", "public", *(name for name in _FIELDS if name.startswith("hub_"))}
_POSITIVE = (
    "vocab_size max_source_length context_length generator_size forms_per_token hidden_size "
    "intermediate_size encoder_layers decoder_layers num_attention_heads keep_layers "
    "teacher_passages pretrained_learning_rate "
    "max_target_length max_train_samples max_eval_samples max_minutes "
    "cpu_threads learning_rate num_train_epochs per_device_train_batch_size "
    "per_device_eval_batch_size "
    "gradient_accumulation_steps generation_num_beams lora_r lora_alpha"
)
# A pretrained vocabulary has shorter pieces than ours, and a sound headline may have a pair of them twice.
PIECE_DEFAULTS = {"max_source_length": 192, "no_repeat_ngram_size": 4}
_METRICS = ("loss", *OVERLAP_METRICS)
_SHARES = "risk_share dropout word_dropout lora_dropout label_smoothing_factor"


@dataclass
class Recipe:
    data: DataArguments
    model: ModelArguments
    lora: LoraArguments
    training: HeadlineTrainingArguments
    resolved: dict[str, Any]  # the keys that repeat this run

    @property
    def start_from(self) -> str:
        return self.model.model_name_or_path or STARTER


class _Parser(HfArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def parse_recipe(argv: list[str]) -> Recipe:
    """Parse `RECIPE --key value ...`. A flag beats the file."""
    parser = _Parser(
        _GROUPS,
        prog="arheadline train",
        usage="%(prog)s RECIPE --train_data PATH... --output_dir DIR [--any_recipe_key VALUE]",
        description=f"RECIPE is a YAML file or one of: {', '.join(recipe_names())}.",
        allow_abbrev=False,
    )
    if {"-h", "--help"} & set(argv):
        parser.parse_args(["--help"])
    if not argv or argv[0].startswith("-"):
        raise InputError(f"name a recipe first: a YAML file or one of {', '.join(recipe_names())}")
    from_file = _read(argv[0])
    flags = [flag[2:].partition("=")[0].replace("-", "_") for flag in argv[1:] if flag.startswith("--")]
    flags = [flag if flag in _FIELDS else flag.removeprefix("no_") for flag in flags]
    given = [*from_file, *flags]
    _check_known(given)
    values = vars(parser.parse_args([*_as_flags(from_file), *argv[1:]]))
    if values["paper_settings"]:
        paper = _read(str(RECIPES / "settings" / "paper.yaml"))
        from_file |= paper["all"] | paper["words" if values["tokenizer_type"] == "words" else "pieces"]
        given += from_file
        values = vars(parser.parse_args([*_as_flags(from_file), *argv[1:]]))
    _check_values(values)
    # A flag that changes the architecture leaves behind the file's keys for the old one.
    is_changed = values["architecture"] != from_file.get("architecture", ModelArguments.architecture)
    unused = _unused_keys(values["architecture"], flags if is_changed else given)
    unused |= _unused_lora_keys(values, flags if "use_peft" in flags else given)
    values |= {name: _FIELDS[name].default for name in unused}
    if values["architecture"] == "bert2bert":
        values |= {name: value for name, value in PIECE_DEFAULTS.items() if name not in given}
    values["context_length"] = max(values["context_length"], values["max_source_length"])

    # The defaults of transformers are left out, so that the saved recipe outlives its renamed keys.
    stock = {field.name for field in dataclasses.fields(HeadlineTrainingArguments.__base__)}  # type: ignore[arg-type]
    stock |= {"freeze_encoder", "start_rows", *(field.name for field in dataclasses.fields(LoraArguments))}
    if values["architecture"] == "trained":  # whose own settings stand, unless others are given
        stock |= {field.name for field in dataclasses.fields(ModelArguments)}
    resolved = {
        name: value
        for name, value in values.items()
        if value is not None and name not in _NEVER_SAVED | unused and (name in given or name not in stock)
    }
    try:
        data, model, lora, training = (_build(group, values) for group in _GROUPS)
    except (ValueError, argparse.ArgumentTypeError) as error:
        raise InputError(str(error)) from error
    return Recipe(data, model, lora, training, json.loads(json.dumps(resolved)))


def recipe_names() -> list[str]:
    return sorted(path.stem for path in RECIPES.glob("*.yaml"))


def _read(recipe: str) -> dict[str, Any]:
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


def _as_flags(values: dict[str, Any]) -> list[str]:
    """Send the file's values through the parser too, so that both are checked alike."""
    flags = []
    for name, value in values.items():
        if value is False and name.endswith("_strategy"):
            value = "no"  # which YAML reads as false
        if isinstance(value, list):
            flags += [f"--{name}", *map(str, value)]
        elif value is not None:
            flags.append(f"--{name}={json.dumps(value) if isinstance(value, dict) else value}")
    return flags


def _check_known(names: Iterable[str]) -> None:
    for name in names:
        if name not in _FIELDS:
            nearest = difflib.get_close_matches(name, _FIELDS, n=1, cutoff=0)[0]
            raise InputError(f"unknown key {name}. Did you mean {nearest}?")


def _unused_keys(architecture: str, given: Iterable[str]) -> set[str]:
    """The model's keys that mean nothing to this architecture. To give one is an error."""
    if architecture not in KEYS:
        raise InputError(f"architecture must be one of {', '.join(KEYS)}")
    unused = {field.name for field in dataclasses.fields(ModelArguments)} - set(KEYS[architecture].split())
    if wrong := unused.intersection(given):
        raise InputError(f"{min(wrong)} does not apply to the architecture {architecture}")
    return unused


def _unused_lora_keys(values: dict[str, Any], given: Iterable[str]) -> set[str]:
    architecture, keys = values["architecture"], {name for name in _FIELDS if name.startswith("lora_")}
    if not values["use_peft"]:
        if wrong := keys.intersection(given):
            raise InputError(f"{min(wrong)} needs --use_peft true")
        return keys
    if architecture not in PRETRAINED:
        raise InputError(
            f"LoRA adapts trained weights, and the architecture {architecture} starts from scratch. For a "
            "trained pointer model or Transformer: train finetune --model_name_or_path MODEL --use_peft true"
        )
    if architecture == "warm-pointer" and values["freeze_encoder"]:
        raise InputError("with freeze_encoder, LoRA has nothing to adapt. Give only one of the two")
    return set()


def _check_values(values: dict[str, Any]) -> None:
    for name in ("train_data", "output_dir"):
        if not values[name]:
            raise InputError(f"--{name} is required")
    if values["architecture"] in ("warm-pointer", "bert2bert") and not values["model_name_or_path"]:
        raise InputError("--model_name_or_path is required: the encoder to start from")
    for name in _POSITIVE.split():
        if values[name] is not None and not values[name] > 0:
            raise InputError(f"{name} must be above 0, not {values[name]}")
    for name in _SHARES.split():
        if not 0 <= values[name] < 1:
            raise InputError(f"{name} must be from 0 to below 1, not {values[name]}")
    if values["start_rows"] < 0:
        raise InputError(f"start_rows must be at least 0, not {values['start_rows']}")
    if values["hidden_size"] % 8:
        raise InputError(f"hidden_size must be a multiple of 8, not {values['hidden_size']}")
    if values["hidden_size"] % values["num_attention_heads"]:
        raise InputError("num_attention_heads must divide hidden_size")
    if values["embedding_rows"] < 16:
        raise InputError(f"embedding_rows must be at least 16, not {values['embedding_rows']}")
    if (values["metric_for_best_model"] or "loss").removeprefix("eval_") not in _METRICS:
        raise InputError(f"metric_for_best_model must be one of {', '.join(_METRICS)}")


def _build(group: Any, values: dict[str, Any]) -> Any:
    return group(**{field.name: values[field.name] for field in dataclasses.fields(group) if field.init})
