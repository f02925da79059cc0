"""The encoder that the paper's recurrent systems share."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from .configuration import CopyNetConfig, Seq2SeqConfig
from .layers import MASKED, BidirectionalLSTM, Dropout, fit_length, in_autocast_precision
from .outputs import REQUIRED, Memory


class WordVectors(nn.Module):
    """One table for the article, the headline and the output, so that attention can repeat a word."""

    def __init__(self, config: Seq2SeqConfig) -> None:
        super().__init__()
        self.embedding = nn.Embedding(config.vocab_size - config.spare_tokens, config.hidden_size)
        self.size, self.unknown = self.embedding.num_embeddings, config.unk_token_id

    @property
    def generated(self) -> Tensor:
        return torch.arange(self.size, device=self.embedding.weight.device)

    def generator(self) -> Tensor:
        return self.embedding.weight

    def forward(self, tokens: Tensor) -> Tensor:
        return self.embedding(tokens.masked_fill(tokens >= self.size, self.unknown))


@dataclass
class RecurrentMemory(Memory):
    summary: Tensor = REQUIRED  # (articles, decoder layers × width): where the decoder starts
    states: Tensor = REQUIRED  # (articles, source, width)
    padding: Tensor = REQUIRED  # (articles, 1, source): MASKED at padding, else 0
    copy_keys: Tensor | None = None  # (articles, source, width)


class RecurrentEncoder(nn.Module):
    main_input_name = "input_ids"
    memory_class = RecurrentMemory

    def __init__(self, config: Seq2SeqConfig) -> None:
        super().__init__()
        self.config = config
        width = config.hidden_size
        self.lexicon = WordVectors(config)
        self.layers = nn.ModuleList(BidirectionalLSTM(width, width) for _ in range(config.encoder_layers))
        self.norm = nn.LayerNorm(width)
        self.dropout = Dropout(config.dropout)
        self.bridge = nn.Linear(width, config.decoder_layers * width)
        self.copy_keys = nn.Linear(width, width) if isinstance(config, CopyNetConfig) else None

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None, **_: Any) -> RecurrentMemory:
        config = self.config
        if attention_mask is not None:
            input_ids = input_ids.masked_fill(attention_mask == 0, config.pad_token_id)
        tokens = fit_length(input_ids, config.context_length, config.pad_token_id)  # (articles, source)
        mask = tokens != config.pad_token_id

        states = self.dropout(in_autocast_precision(self.lexicon(tokens)))  # (articles, source, width)
        for layer in self.layers:
            read = layer(states, mask)
            states = states + self.dropout(read)  # so that a state still says which word it stands on
        states = self.norm(states)

        ahead, behind = read.chunk(2, -1)
        is_last = mask.long().cumsum(1).eq(mask.sum(1, keepdim=True)) & mask
        ends = torch.cat([(ahead * is_last[..., None]).sum(1), behind[:, 0]], -1)  # (articles, width)
        return RecurrentMemory(
            # A model that cannot copy has one slot for it, which never gets any probability.
            copy_tokens=tokens if self.copy_keys else torch.full_like(tokens[:, :1], config.pad_token_id),
            summary=self.bridge(ends),
            states=states,
            padding=(~mask[:, None]).to(states.dtype) * MASKED,
            copy_keys=self.copy_keys(states).tanh() if self.copy_keys else None,
        )
