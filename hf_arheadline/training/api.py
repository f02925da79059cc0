"""`hf_arheadline.train`: the `train` command as a function."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from transformers import TrainerCallback

from ..corpus.disk import temporary_folder
from ..errors import InputError
from . import run
from .recipe import as_flags, parse_recipe


def train(
    recipe: str | os.PathLike[str], *, callbacks: Sequence[TrainerCallback] = (), **keys: Any
) -> dict[str, float]:
    """Train or resume as `arheadline train RECIPE --key value ...` does. Return the saved model's figures.

    `train_data` and `validation_data` also take a `Dataset` or a `DataFrame`, and `train_data` a
    `DatasetDict`, whose test split is never read. `callbacks` go to the trainer.
    """
    if isinstance(splits := keys.get("train_data"), Mapping):
        if "train" not in splits:
            raise InputError(f"train_data has no train split, only {', '.join(splits)}")
        keys = {"validation_data": splits.get("validation")} | keys | {"train_data": splits["train"]}
    with temporary_folder("the data") as scratch:
        files = {}
        for name in ("train_data", "validation_data"):
            rows: Any = keys.get(name)
            if hasattr(rows, "to_parquet"):
                files[name] = str(scratch / f"{name}.parquet")
                rows.to_parquet(files[name])
            elif rows and not all(isinstance(one, str | os.PathLike) for one in _listed(rows)):
                raise InputError(f"{name} must be a path, a list of paths or a Dataset")
        parsed = parse_recipe([os.fspath(recipe), *as_flags(keys | files)])
        lasting = {name: value for name, value in parsed.resolved.items() if name not in files}
        return run.train(replace(parsed, resolved=lasting), callbacks)


def _listed(value: Any) -> Sequence[Any]:
    return value if isinstance(value, list | tuple) else [value]
