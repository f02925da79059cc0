"""The pointer model with a pretrained BERT or RoBERTa encoder, the reader, in front of its own."""

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from .configuration import WarmPointerConfig
from .pointer import PointerForConditionalGeneration
from .pointer_encoder import PointerEncoder


class WarmPointerEncoder(PointerEncoder):
    """The model keeps its own tokenizer, whose tokens are mostly whole words. A table spells each one in
    the reader's pieces, and a token's features include the mean of their states."""

    config: WarmPointerConfig
    pieces: Tensor  # (vocabulary, pieces a token): the reader's ids, then -1

    def __init__(self, config: WarmPointerConfig) -> None:
        super().__init__(config)
        self.reader = AutoModel.from_config(AutoConfig.for_model(**(config.reader or {})))
        self.reader.pooler = None
        self.from_reader = nn.Linear(self.reader.config.hidden_size, config.hidden_size)
        pieces = torch.zeros(config.vocab_size, config.pieces_per_token, dtype=torch.int32)
        self.register_buffer("pieces", pieces)

    def features(self, context: Tensor) -> Tensor:
        config = self.config
        first = torch.full_like(context[:, :1], config.bos_token_id)  # spelt as the reader's own first piece
        pieces = self.pieces[torch.cat([first, context[:, : config.max_source_length]], 1)].long()
        counts = (pieces >= 0).sum(2, keepdim=True)  # (articles, 1 + source, 1)
        ends = counts.cumsum(1)
        places = torch.arange(config.reader_length, device=context.device)
        owns = (ends - counts <= places) & (places < ends)  # (articles, 1 + source, reader length)

        nth = (places - (ends - counts)).clamp(0, config.pieces_per_token - 1)
        mask = owns.any(1)  # (articles, reader length)
        ids = torch.where(mask, (pieces.gather(2, nth) * owns).sum(1), self.reader.config.pad_token_id)
        states = self.from_reader(self.reader(ids, attention_mask=mask.long()).last_hidden_state)
        means = (owns / counts.clamp_min(1))[:, 1:].to(states.dtype) @ states  # (articles, source, width)
        return super().features(context) + 2 * means


class WarmPointerForConditionalGeneration(PointerForConditionalGeneration):
    config: WarmPointerConfig
    encoder_class = WarmPointerEncoder
