"""The paper's three recurrent networks. The class of the config says which parts each one has."""

import torch
from torch import nn

from .base import HeadlineModel
from .configuration import AttentionConfig, CopyNetConfig, Seq2SeqConfig
from .recurrent_decoder import RecurrentDecoder
from .recurrent_encoder import RecurrentEncoder


class Seq2SeqForConditionalGeneration(HeadlineModel):
    """The decoder knows the article only by the state that it starts in."""

    config: Seq2SeqConfig
    embedding_std = 0.4

    def __init__(self, config: Seq2SeqConfig) -> None:
        super().__init__(config)
        self.encoder = RecurrentEncoder(config)
        self.decoder = RecurrentDecoder(config)
        self.generator_bias = nn.Parameter(torch.zeros(config.vocab_size - config.spare_tokens))
        self.post_init()


class AttentionForConditionalGeneration(Seq2SeqForConditionalGeneration):
    """Adds scaled multiplicative attention, whose result is fed to the next step."""

    config: AttentionConfig


class CopyNetForConditionalGeneration(AttentionForConditionalGeneration):
    """Adds a slot for every word of the article, known or not, and the selective read."""

    config: CopyNetConfig
