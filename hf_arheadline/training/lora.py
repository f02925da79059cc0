"""Choose where LoRA goes in a model, and start its adapter."""

from pathlib import Path
from typing import Any

from peft import LoraConfig
from torch import nn

from ..errors import InputError
from ..inference.adapters import Adapter, base_name, encoder_weights
from ..inference.loading import adapter_folder
from ..modeling.configuration import PointerConfig
from .recipe import Recipe

RANK_OF_WORD_VECTORS = 64


def start_adapter(model: Any, recipe: Recipe, folder: Path) -> None:
    """Save the adapter that training starts from: a new one, or the one that the recipe names."""
    name, keys = recipe.start_from, recipe.lora
    if earlier := adapter_folder(name):
        adapter = Adapter.open(earlier)
        adapter.model.config, adapter.model.generation_config = model.config, model.generation_config
    else:
        pieces = getattr(model, "encoder_pieces", None)
        inherited = set(encoder_weights(model, name, pieces) if pieces else model.state_dict())
        is_pointer = model.config.model_type == PointerConfig.model_type
        if is_pointer and not keys.lora_target_modules:
            settings = _for_word_vectors(recipe)
        else:
            settings = _for_linear_layers(model, inherited, recipe)
        adapter = Adapter(
            model, LoraConfig(base_model_name_or_path=base_name(name), **settings), pieces, inherited
        )
    adapter.save(folder)


def _for_word_vectors(recipe: Recipe) -> dict[str, Any]:
    """A pointer model learns a new archive through its words: adapting its linear layers gains nothing."""
    rank = recipe.resolved.get("lora_r", RANK_OF_WORD_VECTORS)
    return {
        "r": rank,
        "lora_alpha": recipe.resolved.get("lora_alpha", 2 * rank),
        "target_modules": [],
        "target_parameters": ["encoder.lexicon.embedding.weight"],
    }


def _for_linear_layers(model: Any, inherited: set[str], recipe: Recipe) -> dict[str, Any]:
    return {
        "r": recipe.lora.lora_r,
        "lora_alpha": recipe.lora.lora_alpha,
        "lora_dropout": recipe.lora.lora_dropout,
        "target_modules": _targets(model, inherited, recipe),
    }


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
