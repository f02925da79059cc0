"""An encoder-decoder whose two halves both start from one pretrained encoder (Rothe et al., 2020)."""

from dataclasses import dataclass
from typing import Any

from datasets import Dataset
from transformers import EncoderDecoderConfig, EncoderDecoderModel

from ...inference.checkpoints import cut_weights, load_part
from ...text.pretrained import for_headlines, trim
from .base import PIECES_NOT_REPEATED, PIECES_READ, Built, Recipe, check_positions, special_token_settings
from .from_encoder import FromEncoder


@dataclass(frozen=True)
class Bert2Bert(FromEncoder):
    model_types = (EncoderDecoderConfig.model_type,)

    trim_vocabulary: bool = True
    freeze_encoder: bool = False
    max_source_length: int = PIECES_READ
    no_repeat_ngram_size: int = PIECES_NOT_REPEATED
    dropout: float = 0.1

    def build(self, rows: Dataset, recipe: Recipe) -> Built:
        encoder, tokenizer = self.load_encoder(rows)
        check_positions(encoder.config.max_position_embeddings - 2, self.max_source_length, recipe)
        decoder, _ = load_part(self.base, self.keep_layers, as_decoder=True)
        tokenizer = for_headlines(tokenizer)
        kept = list(range(len(tokenizer)))
        if self.trim_vocabulary:
            tokenizer, kept = trim(tokenizer)

        ids = {f"{role}_token_id": getattr(tokenizer, f"{role}_token_id") for role in ("pad", "bos", "eos")}
        for part in (encoder, decoder):
            part.config.update(ids | {"vocab_size": len(kept), "hidden_dropout_prob": self.dropout})
        config = EncoderDecoderConfig.from_encoder_decoder_configs(
            encoder.config,
            decoder.config,
            decoder_start_token_id=tokenizer.bos_token_id,
            context_length=self.max_source_length,
            pretrained_decoder=True,
            **ids,
        )
        model = EncoderDecoderModel(config)
        model.encoder.load_state_dict(cut_weights(encoder, kept))
        model.decoder.load_state_dict(cut_weights(decoder, kept))
        model.generation_config = special_token_settings(tokenizer, tokenizer.bos_token_id)
        return Built(model, tokenizer, kept)

    def is_frozen(self, name: str) -> bool:
        return self.freeze_encoder and name.startswith("encoder.")

    @classmethod
    def prepare(cls, model: Any) -> None:
        for name, weight in model.named_parameters():
            weight.requires_grad &= ".pooler." not in name  # which nothing reads

    @classmethod
    def is_pretrained(cls, config: Any, name: str) -> bool:
        return "crossattention" not in name
