"""The paper's Transformer. Marian is the stock class with its post-norm layers and sinusoidal positions."""

from dataclasses import dataclass
from typing import Any

import torch
from datasets import Dataset
from transformers import AutoModelForSeq2SeqLM, MarianConfig

from ...errors import InputError
from ...text.assembly import with_padding_last
from ..arguments import POSITIVE, key
from .base import Built, Recipe, special_token_settings
from .from_scratch import PaperSystem


@dataclass(frozen=True)
class Transformer(PaperSystem):
    model_types = (MarianConfig.model_type,)

    intermediate_size: int = 512
    num_attention_heads: int = key(4, "A divisor of hidden_size.", POSITIVE)

    def check(self, recipe: Recipe) -> None:
        if self.hidden_size % self.num_attention_heads:
            raise InputError("num_attention_heads must divide hidden_size")
        super().check(recipe)

    def build(self, rows: Dataset, recipe: Recipe) -> Built:
        tokenizer = with_padding_last(self.build_tokenizer(rows, recipe))
        config = MarianConfig(
            vocab_size=len(tokenizer),
            context_length=self.max_source_length + 1,
            max_position_embeddings=max(512, self.max_source_length + 1),
            d_model=self.hidden_size,
            encoder_layers=self.encoder_layers,
            decoder_layers=self.decoder_layers,
            encoder_attention_heads=self.num_attention_heads,
            decoder_attention_heads=self.num_attention_heads,
            encoder_ffn_dim=self.intermediate_size,
            decoder_ffn_dim=self.intermediate_size,
            dropout=self.dropout,
            activation_function="relu",
            scale_embedding=True,
            init_std=0.5 * self.hidden_size**-0.5,
            pad_token_id=tokenizer.pad_token_id,
            bos_token_id=tokenizer.bos_token_id,
            eos_token_id=tokenizer.eos_token_id,
            decoder_start_token_id=tokenizer.pad_token_id,
            forced_eos_token_id=None,
        )
        model = AutoModelForSeq2SeqLM.from_config(config)
        model.generation_config = special_token_settings(tokenizer, tokenizer.pad_token_id)
        return Built(model, tokenizer)

    @classmethod
    def prepare(cls, model: Any) -> None:
        for half in (model.get_encoder(), model.get_decoder()):
            half.embed_positions.requires_grad_(False)  # sinusoids, which loading leaves trainable
        # The decoder starts from the padding token. CTranslate2 relies on its vector staying zero,
        # although the output layer shares it.
        if (table := model.get_input_embeddings().weight).requires_grad:
            is_padding = torch.arange(len(table), device=table.device)[:, None] == model.config.pad_token_id
            table.register_hook(lambda gradient: gradient.masked_fill(is_padding, 0))
