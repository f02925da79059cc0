"""A BERT that writes: a prefix language model, as in UniLM (Dong et al., 2019).

One stack of layers reads the article in both directions, and then the headline from left to right. Each
token is predicted at a mask token in its place, which is what the masked-word head was trained to do.
"""

from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers import GenerationConfig, GenerationMixin, PreTrainedModel
from transformers import initialization as init
from transformers.activations import ACT2FN
from transformers.modeling_outputs import Seq2SeqLMOutput
from transformers.utils import ModelOutput

from ..search.device_search import generate_on_device
from ..search.options import SearchOptions
from .base import IGNORED, shift_right
from .configuration import PrefixLMConfig
from .outputs import REQUIRED
from .prefix_lm_layers import PrefixLMDecoder, PrefixLMLayer

# They part headlines by the share of their tokens, and pairs of tokens, that stand in the article.
COPY_SHARE_BOUNDS = (0.35, 0.5, 0.65, 0.8)


@dataclass
class ArticleMemory(ModelOutput):
    """As the stock `generate()` needs it: each field is one tensor with a row for each article."""

    last_hidden_state: Tensor = REQUIRED  # (rows, source, width)
    keys_and_values: Tensor = REQUIRED  # (rows, layers, 2, heads, source, head width)
    is_real: Tensor = REQUIRED  # (rows, source)


class PrefixLMStack(nn.Module):
    """Its parts have the names of a BART's, so that one table loads a BERT into either."""

    main_input_name = "input_ids"

    def __init__(self, config: PrefixLMConfig) -> None:
        super().__init__()
        self.config, width = config, config.hidden_size
        self.embed_tokens = nn.Embedding(config.vocab_size, width)
        self.embed_positions = nn.Embedding(config.max_position_embeddings, width)
        self.layernorm_embedding = nn.LayerNorm(width, config.layer_norm_eps)
        self.layers = nn.ModuleList(PrefixLMLayer(config) for _ in range(config.encoder_layers))
        self.gradient_checkpointing = False

    def embed(self, tokens: Tensor, positions: Tensor, segment: Tensor | int = 0) -> Tensor:
        positions = positions.clamp_max(self.config.max_position_embeddings - 1)
        states = self.embed_tokens(tokens) + self.embed_positions(positions) + segment
        return F.dropout(self.layernorm_embedding(states), self.config.dropout, self.training)

    def read(self, input_ids: Tensor, is_real: Tensor) -> tuple[Tensor, list[tuple[Tensor, Tensor]]]:
        """The article's last states, and each layer's keys and values."""
        states = self.embed(input_ids, torch.arange(input_ids.shape[1], device=input_ids.device))
        memory = []
        for layer in self.layers:
            states, keys, values = layer(states, is_real[:, None, None])
            memory.append((keys, values))
        return states, memory

    def is_real(self, input_ids: Tensor, attention_mask: Tensor | None) -> Tensor:
        return input_ids != self.config.pad_token_id if attention_mask is None else attention_mask.bool()

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None, **_: Any) -> ArticleMemory:
        states, memory = self.read(input_ids, is_real := self.is_real(input_ids, attention_mask))
        return ArticleMemory(states, torch.stack([torch.stack(pair, 1) for pair in memory], 1), is_real)


class MaskedWordHead(nn.Module):
    def __init__(self, config: PrefixLMConfig) -> None:
        super().__init__()
        self.dense = nn.Linear(config.hidden_size, config.hidden_size)
        self.activation = ACT2FN[config.hidden_act]
        self.layer_norm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)
        self.decoder = nn.Linear(config.hidden_size, config.vocab_size)

    def forward(self, states: Tensor) -> Tensor:
        return self.decoder(self.layer_norm(self.activation(self.dense(states))))


class PrefixLMForConditionalGeneration(PreTrainedModel, GenerationMixin):
    """In training it is told how much each headline copies. Afterwards it is asked for `copy_share`."""

    config: PrefixLMConfig
    supports_gradient_checkpointing = _supports_sdpa = True
    _tied_weights_keys = {"lm_head.decoder.weight": "encoder.embed_tokens.weight"}

    def __init__(self, config: PrefixLMConfig) -> None:
        super().__init__(config)
        self.encoder = PrefixLMStack(config)
        self.embed_copy_share = nn.Embedding(len(COPY_SHARE_BOUNDS) + 1, config.hidden_size)
        self.lm_head = MaskedWordHead(config)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if module is self.embed_copy_share:
            init.zeros_(module.weight)
        else:
            super()._init_weights(module)

    def get_input_embeddings(self) -> nn.Module:
        return self.encoder.embed_tokens

    def set_input_embeddings(self, table: nn.Embedding) -> None:
        self.encoder.embed_tokens = table

    def get_output_embeddings(self) -> nn.Module:
        return self.lm_head.decoder

    def set_output_embeddings(self, layer: nn.Linear) -> None:
        self.lm_head.decoder = layer

    def forward(
        self,
        input_ids: Tensor = REQUIRED,
        attention_mask: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        labels: Tensor | None = None,
        encoder_outputs: ArticleMemory | None = None,
        num_items_in_batch: Tensor | int | None = None,
        **_: Any,
    ) -> Seq2SeqLMOutput:
        if decoder_input_ids is None:
            if labels is None:
                raise ValueError("pass `labels` or `decoder_input_ids`")
            decoder_input_ids = self.prepare_decoder_input_ids_from_labels(labels)
        if encoder_outputs is None:
            is_real = self.encoder.is_real(input_ids, attention_mask)
            article, memory = self.encoder.read(input_ids, is_real)
        else:
            article, stacked, is_real = encoder_outputs.to_tuple()
            memory = [pair.unbind(1) for pair in stacked.unbind(1)]

        count = decoder_input_ids.shape[1]
        places = torch.arange(count, device=is_real.device)
        is_learning = self.training and encoder_outputs is None
        shares = self.copied_shares(input_ids, decoder_input_ids[:, 1:]) if is_learning else None
        states = self.embed_headline(decoder_input_ids, places, shares)  # (rows, 2 × target, width)
        # A token and the mask after it see the tokens so far. A mask is seen only by itself.
        earlier, itself = places[:, None] >= places, places[:, None] == places
        own = torch.cat([earlier.repeat(2, 1), F.pad(itself, (0, 0, count, 0))], 1)
        seen = torch.cat([is_real[:, None].expand(-1, 2 * count, -1), own.expand(len(is_real), -1, -1)], 2)
        for layer, (keys, values) in zip(self.encoder.layers, memory, strict=True):
            states = layer(states, seen[:, None], keys, values)[0]
        logits, loss = self.lm_head(states[:, count:]), None
        if labels is not None:
            loss = F.cross_entropy(
                logits.flatten(0, 1).float(),
                labels.flatten(),
                reduction="sum",
                label_smoothing=self.config.label_smoothing * self.training,
            )
            loss = loss / ((labels != IGNORED).sum() if num_items_in_batch is None else num_items_in_batch)
        return Seq2SeqLMOutput(loss=loss, logits=logits, encoder_last_hidden_state=article)

    def embed_headline(self, tokens: Tensor, places: Tensor, shares: Tensor | None = None) -> Tensor:
        """The tokens, and then a mask in the place after each: (rows, count) to (rows, 2 × count, width)."""
        config = self.config
        if shares is None:
            shares = torch.full((1,), config.copy_share, device=tokens.device)
        band = torch.stack([shares > bound for bound in COPY_SHARE_BOUNDS]).sum(0)
        tokens = torch.cat([tokens, torch.full_like(tokens, config.mask_token_id)], 1)
        positions = config.headline_position + torch.cat([places, places + 1])
        return self.encoder.embed(tokens, positions, self.embed_copy_share(band)[:, None])

    def copied_shares(self, input_ids: Tensor, headlines: Tensor) -> Tensor:
        """Of each headline's tokens and pairs of tokens, the share that its article has: (rows,)."""
        is_word = (headlines != self.config.pad_token_id) & (headlines != self.config.eos_token_id)
        hits = (headlines[..., None] == input_ids[:, None]) & is_word[..., None]  # (rows, target, source)
        copied = hits.any(2).sum(1) + (hits[:, :-1, :-1] & hits[:, 1:, 1:]).any(2).sum(1)
        return copied / (2 * is_word.sum(1) - 1).clamp_min(1)

    def prepare_decoder_input_ids_from_labels(self, labels: Tensor) -> Tensor:
        return shift_right(labels, self.config)

    def start_decoding(self, input_ids: Tensor, options: SearchOptions) -> PrefixLMDecoder:
        return PrefixLMDecoder(self, input_ids, options)

    def generate(
        self,
        inputs: Tensor | None = None,
        generation_config: GenerationConfig | None = None,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        """The cached search where it covers the settings. The stock one reads the headline at each step."""
        given = vars(generation_config) | kwargs if generation_config else kwargs
        if not args and (found := generate_on_device(self, **{"input_ids": inputs} | given)) is not None:
            return found
        return super().generate(inputs, generation_config, *args, **kwargs | {"use_cache": False})
