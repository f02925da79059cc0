"""Choose where LoRA goes in a model, and start its adapter."""

from pathlib import Path
from typing import Any

from peft import LoraConfig
from torch import nn

from ..errors import InputError
from ..inference.adapters import Adapter, base_name, encoder_weights
from ..inference.loading import adapter_folder
from .recipe import Recipe


def start_adapter(model: Any, recipe: Recipe, folder: Path) -> None:
    """Save the adapter that training starts from: a new one, or the one that the recipe names."""
    name, keys = recipe.start_from, recipe.lora
    if earlier := adapter_folder(name):
        adapter = Adapter.open(earlier)
        adapter.model.config, adapter.model.generation_config = model.config, model.generation_config
    else:
        pieces = getattr(model, "encoder_pieces", None)
        inherited = set(encoder_weights(model, name, pieces) if pieces else model.state_dict())
        lora = LoraConfig(
            base_model_name_or_path=base_name(name),
            r=keys.lora_r,
            lora_alpha=keys.lora_alpha,
            lora_dropout=keys.lora_dropout,
            target_modules=_targets(model, inherited, recipe),
        )
        adapter = Adapter(model, lora, pieces, inherited)
    adapter.save(folder)


def _targets(model: Any, inherited: set[str], recipe: Recipe) -> list[str]:
    """Every pretrained linear layer but the output layer. New layers are trained whole."""
    layers = [
        name
        for name, module in model.named_modules()
        if isinstance(module, nn.Linear)
        and f"{name}.weight" in inherited
        and module is not model.get_output_embeddings()
        and ".pooler." not in name
        and not (recipe.model.freeze_encoder and name.startswith("encoder."))
    ]
    asked = recipe.lora.lora_target_modules
    if not asked or asked == ["all-linear"]:
        return layers
    targets = []
    for ending in asked:
        if not (found := [name for name in layers if f".{name}".endswith(f".{ending}")]):
            choices = ", ".join(sorted({name.rpartition(".")[2] for name in layers}))
            raise InputError(f"lora_target_modules: no layer {ending} can take LoRA. These can: {choices}")
        targets += found
    return targets
