"""A pretrained BERT, RoBERTa or XLM-R under the names of a prefix language model or of a BART."""

from typing import Any

from torch import Tensor, nn

from ..errors import InputError
from ..modeling.configuration import PrefixLMConfig
from .checkpoints import load_part

MODEL_TYPES = (PrefixLMConfig.model_type, "bart")
LAYER_NAMES = {
    "self_attn.q_proj": "attention.self.query",
    "self_attn.k_proj": "attention.self.key",
    "self_attn.v_proj": "attention.self.value",
    "self_attn.out_proj": "attention.output.dense",
    "self_attn_layer_norm": "attention.output.LayerNorm",
    "fc1": "intermediate.dense",
    "fc2": "output.dense",
    "final_layer_norm": "output.LayerNorm",
}
DEEPEST_FOR_A_DECODER = 0.8  # of the encoder's depth; its last layers are fitted to its own task


def first_position(config: Any) -> int:
    """RoBERTa and its kin count positions from after the padding's id."""
    return 0 if config.model_type == "bert" else config.pad_token_id + 1


def inherited_weights(config: Any, name: str, pieces: list[int]) -> dict[str, Tensor]:
    """What a model with this config takes from the encoder `name`. `pieces` are its tokens' ids there."""
    source, missing = load_part(name, config.encoder_layers, with_head=True)
    bert, prefix = source.base_model, f"{source.base_model_prefix}."
    if lacking := sorted(weight for weight in missing if weight.startswith(prefix)):
        raise InputError(f"{name} lacks {len(lacking)} of the encoder's weights, such as {lacking[0]}")
    if bert.config.vocab_size <= max(pieces):
        raise InputError(f"{name} has too small a vocabulary")
    source.requires_grad_(False)
    layers, count = list(bert.encoder.layer), config.max_position_embeddings
    table = bert.embeddings.word_embeddings.weight[pieces]
    positions = bert.embeddings.position_embeddings.weight[first_position(bert.config) :][:count]
    positions = positions + bert.embeddings.token_type_embeddings.weight[0]

    def stack(place: str, layers: list[nn.Module], positions: Tensor) -> dict[str, Tensor]:
        modules = {"layernorm_embedding": bert.embeddings.LayerNorm}
        for index, layer in enumerate(layers):
            modules |= {
                f"layers.{index}.{ours}": layer.get_submodule(its) for ours, its in LAYER_NAMES.items()
            }
        tables = {f"{place}.embed_tokens.weight": table, f"{place}.embed_positions.weight": positions}
        return tables | _weights(place, modules)

    if config.model_type == "bart":
        positions = nn.functional.pad(positions, (0, 0, 2, 0))  # a BART skips two rows
        spacing = DEEPEST_FOR_A_DECODER * (len(layers) - 1) / max(config.decoder_layers - 1, 1)
        chosen = [layers[round(index * spacing)] for index in range(config.decoder_layers)]
        weights = stack("model.encoder", layers, positions) | stack("model.decoder", chosen, positions)
        return weights | {"model.shared.weight": table, "lm_head.weight": table}

    weights = stack("encoder", layers, positions) | {"lm_head.decoder.weight": table}
    if not any(".dense." in weight for weight in missing):  # a sentence encoder has no masked-word head
        head = [
            module for path, module in source.named_modules() if path and not path.startswith(prefix[:-1])
        ]
        dense, norm, output = (module for module in head if isinstance(module, nn.Linear | nn.LayerNorm))
        weights |= _weights("lm_head", {"dense": dense, "layer_norm": norm})
        weights["lm_head.decoder.bias"] = output.bias[pieces]
    return weights


def _weights(place: str, modules: dict[str, Any]) -> dict[str, Tensor]:
    return {
        f"{place}.{key}": value
        for path, module in modules.items()
        for key, value in module.state_dict(prefix=f"{path}.").items()
    }
