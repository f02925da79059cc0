"""Open a model by its folder or its Hub id."""

import re
from pathlib import Path
from typing import Any

import transformers
from safetensors import SafetensorError

from .. import registration  # noqa: F401
from ..errors import InputError
from ..modeling.configuration import HeadlineConfig

_HUB_ID = re.compile(r"\w[\w.-]*/[\w.-]+", re.ASCII)


def load_pipeline(model: str) -> Any:
    check_model(model)
    transformers.logging.disable_progress_bar()
    try:
        pipeline = transformers.pipeline("summarization", model=model, trust_remote_code=False)
        if isinstance(pipeline.model.config, HeadlineConfig):
            # Without this file transformers goes on in silence, with defaults that print unknown tokens.
            transformers.GenerationConfig.from_pretrained(model)
        return pipeline
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        reason = str(error).strip().splitlines()[0]
        raise InputError(f"cannot load the model {model}: {reason}") from error


def check_model(model: str) -> None:
    """Refuse a wrong path at once, where transformers would go and ask the Hub."""
    path = Path(model)
    if path.exists():
        if not (path / "config.json").is_file():
            hint = "; its training is not finished" if (path / "recipe.yaml").is_file() else ""
            raise InputError(f"{model} is not a model's folder: it has no config.json{hint}")
    elif not _HUB_ID.fullmatch(model) or path.parent.exists():
        raise InputError(f"{model}: no such model folder")
