"""Find the headline model that another was fine-tuned from."""

import logging
from pathlib import Path

from ..bundled import BUNDLED
from ..errors import InputError
from ..inference.checkpoints import ADAPTER_CONFIG, read_config
from ..modeling.metadata import Metadata
from .origin import Origin
from .records import read_json, read_recipe

logger = logging.getLogger(__name__)


def base_of(model: str) -> str | None:
    """A name that loads the base. None where there is none, or it wrote no headlines, or it is gone."""
    origin = Origin.of(read_config(model))
    if origin.local_base in BUNDLED:
        return origin.local_base
    if not origin.rows:  # no run of ours made it
        return None
    if origin.local_base:  # its path is only in files that are never published
        base = read_json(Path(model, ADAPTER_CONFIG)).get("base_model_name_or_path")
        base = base or read_recipe(Path(model)).get("model_name_or_path")
    else:
        base = next(iter(origin.base_models), None)
    try:
        return base if base and Metadata.of(read_config(base)).trained_here else None
    except InputError:
        logger.info("The base of %s was %s, which is not found; name it with --model to compare", model, base)
        return None
