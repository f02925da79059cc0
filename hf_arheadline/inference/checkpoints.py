"""Read saved models quietly, and say in one line why one cannot be read. Importing this needs no torch."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from safetensors import SafetensorError

from ..bundled import model_path
from ..errors import InputError
from ..modeling.metadata import Metadata

if TYPE_CHECKING:
    from torch import Tensor

RECIPE = "recipe.yaml"
ADAPTER_BASE = "adapter_base.json"  # marks an adapter's folder
ADAPTER_CONFIG, ADAPTER_WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
# Otherwise, on a GPU, transformers downloads compiled code for some layers, and fails where it cannot.
NO_HUB_KERNELS = {"use_kernels": False}
_HUB_ID = re.compile(r"\w[\w.-]*/[\w.-]+", re.ASCII)
_BY_PIECE = ("word_embeddings.weight", "decoder.weight", "decoder.bias", "predictions.bias", "lm_head.bias")


def check_model(model: str) -> None:
    """Refuse a wrong path at once, where transformers would go and ask the Hub."""
    path = Path(model)
    if path.exists():
        if not (path / "config.json").is_file():
            hint = "; its training is not finished" if (path / RECIPE).is_file() else ""
            raise InputError(f"{model} is not a model's folder: it has no config.json{hint}")
    elif not _HUB_ID.fullmatch(model) or path.parent.exists():
        raise InputError(f"{model}: no such model folder, and no Hub id of the form owner/name")


@contextmanager
def explaining_load_errors(model: str) -> Iterator[None]:
    check_model(model)
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError, SafetensorError, AssertionError) as error:
        reason = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise InputError(f"cannot load the model {model}: {reason}") from error


@contextmanager
def loading_quietly(model: str) -> Iterator[None]:
    """For loading through transformers: no progress bar, and one line for an error."""
    import transformers

    transformers.logging.disable_progress_bar()
    with explaining_load_errors(model):
        yield


def read_config(model: str) -> dict[str, Any]:
    """The content of config.json. `model` is a bundled model's name, a folder or a Hub id."""
    with explaining_load_errors(model := model_path(model)):
        if Path(model).exists():
            return json.loads(Path(model, "config.json").read_bytes())
        from huggingface_hub import hf_hub_download

        return json.loads(Path(hf_hub_download(model, "config.json")).read_bytes())


def is_decoder_only(model: str) -> bool:
    config = read_config(model)
    return not (config.get("is_encoder_decoder") or Metadata.of(config).trained_here) and any(
        name.endswith(("ForCausalLM", "LMHeadModel")) or "text_config" in config
        for name in config.get("architectures") or ()
    )


def weights_digest(model: Any) -> str:
    """Changes with any training, but not with the device or with a cast between float32 and float16."""
    values = (
        weight.detach().half().cpu().contiguous() for weight in model.parameters() if not weight.is_meta
    )
    digests = sorted({hashlib.sha256(tensor.numpy().data).digest() for tensor in values})
    return hashlib.sha256(b"".join(digests)).hexdigest()


def load_part(
    name: str, layers: int | None, as_decoder: bool = False, with_head: bool = False
) -> tuple[Any, set[str]]:
    """Return a BERT's first layers, and the names of the weights that its checkpoint lacks."""
    import transformers

    settings: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
    settings |= {"is_decoder": as_decoder, "add_cross_attention": as_decoder, "dtype": "float32"}
    encoder = transformers.AutoModelForMaskedLM if with_head else transformers.AutoModel
    loader = transformers.AutoModelForCausalLM if as_decoder else encoder
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # the report lists every layer left out on purpose
    try:
        with loading_quietly(name):
            model, report = loader.from_pretrained(
                name, output_loading_info=True, **settings | NO_HUB_KERNELS
            )
    finally:
        transformers.logging.set_verbosity(verbosity)
    return model, set(report["missing_keys"])


def cut_weights(part: Any, kept: list[int]) -> dict[str, "Tensor"]:
    """A BERT's weights for a vocabulary of only these pieces, in this order."""
    weights = part.state_dict()
    return {name: weight[kept] if name.endswith(_BY_PIECE) else weight for name, weight in weights.items()}
