"""The prefix language model's layer, which is BERT's, and its cache for a search."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers.activations import ACT2FN
from transformers.modeling_layers import GradientCheckpointingLayer

from ..search.options import SearchOptions
from .configuration import PrefixLMConfig

ALIGNMENT = 16  # a GPU's attention is fastest over a multiple of so many keys


class PrefixLMLayer(GradientCheckpointingLayer):
    def __init__(self, config: PrefixLMConfig) -> None:
        super().__init__()
        self.config, width = config, config.hidden_size
        self.self_attn = nn.ModuleDict(
            {name: nn.Linear(width, width) for name in ("q_proj", "k_proj", "v_proj", "out_proj")}
        )
        self.self_attn_layer_norm = nn.LayerNorm(width, config.layer_norm_eps)
        self.fc1 = nn.Linear(width, config.intermediate_size)
        self.activation = ACT2FN[config.hidden_act]
        self.fc2 = nn.Linear(config.intermediate_size, width)
        self.final_layer_norm = nn.LayerNorm(width, config.layer_norm_eps)

    def forward(self, states: Tensor, seen: Tensor, *article: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the next states, and the keys and values. A headline's follow those of its `article`."""
        keys, values = self.project(states, "k_proj"), self.project(states, "v_proj")
        if article:
            keys, values = torch.cat([article[0], keys], 2), torch.cat([article[1], values], 2)
        return self.attend(states, keys, values, seen), keys, values

    def project(self, states: Tensor, name: str) -> Tensor:
        """(rows, tokens, width) to (rows, heads, tokens, head width)"""
        heads = self.config.num_attention_heads
        return self.self_attn[name](states).unflatten(2, (heads, -1)).transpose(1, 2)

    def attend(self, states: Tensor, keys: Tensor, values: Tensor, seen: Tensor) -> Tensor:
        """`seen` is (rows, 1, tokens, keys)."""
        attended = F.scaled_dot_product_attention(self.project(states, "q_proj"), keys, values, seen)
        attended = self.self_attn["out_proj"](attended.transpose(1, 2).flatten(2))
        states = self.self_attn_layer_norm(states + self._drop(attended))
        return self.final_layer_norm(states + self._drop(self.fc2(self.activation(self.fc1(states)))))

    def _drop(self, states: Tensor) -> Tensor:
        return F.dropout(states, self.config.dropout, self.training)


class PrefixLMDecoder:
    """See `search.decoders.Decoder`. An article's beams share one cache, which is never reordered.

    It holds the article, and then every beam's token of each step. A mask shows each beam its own.
    """

    def __init__(self, model: Any, input_ids: Tensor, options: SearchOptions) -> None:
        self.model, self.place, self.filled = model, 0, input_ids.shape[1]
        is_real = input_ids != options.pad_token_id
        room = options.num_beams * (options.most_tokens + 1)
        room += -(self.filled + room) % ALIGNMENT
        self.cache = model.encoder.read(input_ids, is_real)[1]
        for index, pair in enumerate(self.cache):  # a layer at a time, to bound the memory
            self.cache[index] = [F.pad(part, (0, 0, 0, room)).contiguous() for part in pair]
        self.seen = F.pad(is_real, (0, room))[:, None].expand(-1, options.num_beams, -1)

    def step(self, tokens: Tensor, origins: Tensor) -> Tensor:
        beams, start = tokens.shape[1], self.filled
        masks, end = start + beams, start + 2 * beams  # the next step overwrites the masks' entries
        used = end + -end % ALIGNMENT
        itself = torch.eye(beams, dtype=torch.bool, device=tokens.device)
        self.seen = self.seen.take_along_dim(origins[..., None], 1)  # (rows, beams, cache)
        self.seen[..., start:masks] = itself
        seen = self.seen[:, None, :, :used].repeat(1, 1, 2, 1)
        seen[..., beams:, masks:end] = itself
        states = self.model.embed_headline(tokens, torch.full_like(tokens[0], self.place))
        for layer, (keys, values) in zip(self.model.encoder.layers, self.cache, strict=True):
            keys[:, :, start:end] = layer.project(states, "k_proj")
            values[:, :, start:end] = layer.project(states, "v_proj")
            states = layer.attend(states, keys[:, :, :used], values[:, :, :used], seen)
        self.place, self.filled = self.place + 1, masks
        return self.model.lm_head(states[:, beams:])

    def keep(self, rows: Tensor) -> None:
        self.seen = self.seen[rows]
        for index, pair in enumerate(self.cache):
            self.cache[index] = [part[rows] for part in pair]
