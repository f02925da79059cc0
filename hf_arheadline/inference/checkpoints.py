"""Open pretrained checkpoints quietly, and say in one line why one cannot be opened."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor

from ..errors import InputError

_HUB_ID = re.compile(r"\w[\w.-]*/[\w.-]+", re.ASCII)
_BY_PIECE = ("word_embeddings.weight", "decoder.weight", "decoder.bias", "predictions.bias", "lm_head.bias")


def check_model(model: str) -> None:
    """Refuse a wrong path at once, where transformers would go and ask the Hub."""
    path = Path(model)
    if path.exists():
        if not (path / "config.json").is_file():
            hint = "; its training is not finished" if (path / "recipe.yaml").is_file() else ""
            raise InputError(f"{model} is not a model's folder: it has no config.json{hint}")
    elif not _HUB_ID.fullmatch(model) or path.parent.exists():
        raise InputError(f"{model}: no such model folder, and no Hub id of the form owner/name")


@contextmanager
def opening(model: str) -> Iterator[None]:
    check_model(model)
    transformers.logging.disable_progress_bar()
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        reason = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise InputError(f"cannot load the model {model}: {reason}") from error


def load_part(name: str, layers: int | None, as_decoder: bool = False) -> tuple[Any, set[str]]:
    """Return a BERT's first layers, and the names of the weights that its checkpoint lacks."""
    settings: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
    settings |= {"is_decoder": as_decoder, "add_cross_attention": as_decoder, "dtype": torch.float32}
    loader = transformers.AutoModelForCausalLM if as_decoder else transformers.AutoModel
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # the report lists every layer left out on purpose
    try:
        with opening(name):
            model, report = loader.from_pretrained(name, output_loading_info=True, **settings)
    finally:
        transformers.logging.set_verbosity(verbosity)
    return model, set(report["missing_keys"])


def cut_weights(part: Any, kept: list[int]) -> dict[str, Tensor]:
    """A BERT's weights for a vocabulary of only these pieces, in this order."""
    weights = part.state_dict()
    return {name: weight[kept] if name.endswith(_BY_PIECE) else weight for name, weight in weights.items()}
