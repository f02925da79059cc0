"""A LoRA adapter on disk and in memory.

Its folder is peft's, with the model's own config, generation settings and tokenizer beside it. The base
is a whole model, or a bare encoder: then the parts that the encoder lacks are the adapter's too.
"""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, LoraModel, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors.torch import load_file, save
from torch import Tensor
from transformers import AutoConfig, AutoModelForSeq2SeqLM, GenerationConfig

from ..bundled import BUNDLED, bundled_name
from ..errors import InputError
from ..modeling.configuration import WarmPointerConfig
from .checkpoints import (
    ADAPTER_BASE,
    ADAPTER_WEIGHTS,
    NO_HUB_KERNELS,
    cut_weights,
    load_part,
    loading_quietly,
)
from .encoder_weights import MODEL_TYPES, inherited_weights

_FIRST_STARTER = "hf_arheadline.STARTER"  # as the adapters of release 0.4.0 name starter-tiny
_PEFT_PREFIX = "base_model.model."


class Adapter:
    """Puts LoRA into `model`, and leaves only the adapter's own weights trainable.

    `pieces` are the rows kept of an encoder's vocabulary, or None where the base is a whole model.
    `inherited` names the tensors that came from the base.
    """

    def __init__(self, model: Any, lora: LoraConfig, pieces: list[int] | None, inherited: set[str]) -> None:
        self.model, self.lora, self.pieces = model, lora, pieces
        saved = model.state_dict().keys() - set(model._keys_to_ignore_on_save or ())
        tensors = [*model.named_parameters(), *model.named_buffers()]  # a tied weight comes once
        self.new = {name for name, _ in tensors} & (saved - inherited)
        self.checksum = _checksum(tensor for name, tensor in tensors if name in saved and name in inherited)
        self.tuner = LoraModel(model, lora, "default")
        for name, weight in model.named_parameters():
            weight.requires_grad |= name in self.new

    @classmethod
    def open(cls, folder: str | Path) -> "Adapter":
        base = json.loads(Path(folder, ADAPTER_BASE).read_bytes())
        lora = LoraConfig.from_pretrained(str(folder))
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        name = base_path(lora)
        advice = "Name the one it was trained on as base_model_name_or_path in its adapter_config.json"
        try:
            model, inherited = _load_base(name, config, base["pieces"])
        except InputError as error:
            raise InputError(f"the adapter {folder} needs its base: {error}. {advice}") from error
        adapter = cls(model, lora, base["pieces"], inherited)
        if adapter.checksum != base["sha256"]:
            raise InputError(f"the base {name} has changed since the adapter {folder} was trained. {advice}")
        adapter.load_weights(folder)
        model.generation_config = GenerationConfig.from_pretrained(folder)
        model.name_or_path = model.config.name_or_path = str(folder)
        model.eval()
        return adapter

    def save(self, folder: str | Path) -> None:
        self.lora.save_pretrained(str(folder))
        self.model.config.save_pretrained(folder)
        self.model.generation_config.save_pretrained(folder)
        Path(folder, ADAPTER_BASE).write_text(json.dumps({"sha256": self.checksum, "pieces": self.pieces}))
        weights = {_PEFT_PREFIX + name: weight.contiguous() for name, weight in self._weights().items()}
        Path(folder, ADAPTER_WEIGHTS).write_bytes(save(weights, {"format": "pt"}))

    def load_weights(self, folder: str | Path) -> None:
        saved = load_file(Path(folder, ADAPTER_WEIGHTS))
        weights = {name.removeprefix(_PEFT_PREFIX): weight for name, weight in saved.items()}
        if odd := weights.keys() ^ self._weights().keys():
            raise InputError(f"the weights of the adapter {folder} do not fit its config: {min(odd)}")
        set_peft_model_state_dict(self.model, weights)

    def merge(self) -> Any:
        """Fold the adapter into the weights, which leaves a plain model."""
        return self.tuner.merge_and_unload().requires_grad_()

    def _weights(self) -> dict[str, Tensor]:
        state = self.model.state_dict()
        lora = get_peft_model_state_dict(self.model, state, save_embedding_layers=False)
        return lora | {name: state[name] for name in self.new}


def base_name(name: str) -> str:
    """How an adapter names its base: by what holds on another machine, where something does."""
    return bundled_name(name) or (str(Path(name).resolve()) if Path(name).exists() else name)


def base_path(lora: LoraConfig) -> str:
    name = str(lora.base_model_name_or_path)
    return BUNDLED.get("starter-tiny" if name == _FIRST_STARTER else name, name)


def encoder_weights(model: Any, name: str, pieces: list[int]) -> dict[str, Tensor]:
    """What a warm-started model takes from the encoder `name`, under the model's own names."""
    if model.config.model_type in MODEL_TYPES:
        return inherited_weights(model.config, name, pieces)
    is_pointer = model.config.model_type == WarmPointerConfig.model_type
    places = ["encoder.reader"] if is_pointer else ["encoder", "decoder"]
    weights: dict[str, Tensor] = {}
    for place in places:
        layers = model.get_submodule(place).config.num_hidden_layers
        part, missing = load_part(name, layers, as_decoder=place == "decoder")
        if part.config.vocab_size <= max(pieces):
            raise InputError(f"{name} has too small a vocabulary")
        weights |= {f"{place}.{k}": v for k, v in cut_weights(part, pieces).items() if k not in missing}
    return weights


def _load_base(name: str, config: Any, pieces: list[int] | None) -> tuple[Any, set[str]]:
    settings = {"dtype": torch.float32, "trust_remote_code": False}
    with loading_quietly(name):
        if pieces is None:
            model = AutoModelForSeq2SeqLM.from_pretrained(name, config=config, **settings, **NO_HUB_KERNELS)
            return model, set(model.state_dict())
        model = AutoModelForSeq2SeqLM.from_config(config, **settings)
        weights = encoder_weights(model, name, pieces)
        model.load_state_dict(weights, strict=False)
        return model, set(weights)


def _checksum(tensors: Iterable[Tensor]) -> str:
    """Of the values alone, so that it outlives a change of file format or of the layers' names."""
    digests = sorted(hashlib.sha256(tensor.detach().contiguous().numpy().data).digest() for tensor in tensors)
    return hashlib.sha256(b"".join(digests)).hexdigest()
