"""The two models that are made almost wholly of a pretrained encoder, and write in its own pieces."""

from dataclasses import dataclass
from typing import Any

import torch
from datasets import Dataset
from transformers import AutoModelForSeq2SeqLM, BartConfig

from ...errors import InputError
from ...inference.encoder_weights import first_position, inherited_weights
from ...modeling.configuration import PrefixLMConfig
from ...text.pretrained import add_tokens, for_headlines, trim
from ...writing.controls import CONTROL_TOKENS
from ...writing.known_words import KnownWords
from ..arguments import POSITIVE, SHARE, key
from ..denoising import GAP
from .base import Built, Recipe, check_positions, special_token_settings
from .from_encoder import FromEncoder, load_config

ROWS_COUNTED = 5000  # for how common each token is
TOKENS_A_HEADLINE = 20


@dataclass(frozen=True)
class WholeEncoder(FromEncoder):
    trim_vocabulary: bool = key(True, "Keep only the pieces that Arabic news needs.")
    denoising_share: float = key(0.0, "The first share of the run, which restores damaged articles.", SHARE)
    controls: bool = True
    max_source_length: int = 128
    no_repeat_ngram_size: int = 3
    dropout: float = 0.1

    def config(self, encoder: Any, recipe: Recipe, **shared: Any) -> Any:
        """`encoder` is the checkpoint's config, and `shared` has the keys of every subclass."""
        raise NotImplementedError

    def build(self, rows: Dataset, recipe: Recipe) -> Built:
        encoder, tokenizer = load_config(self.base), for_headlines(self.load_tokenizer(rows))
        if tokenizer.mask_token is None:
            raise InputError(f"the tokenizer of {self.base} has no mask token")
        size, pieces = len(tokenizer), list(range(len(tokenizer)))
        if self.trim_vocabulary:
            tokenizer, pieces = trim(tokenizer)
        controls = CONTROL_TOKENS if self.controls else []
        add_tokens(tokenizer, [*controls, GAP])
        # A new token starts from the vector of a piece that was trimmed away, or else from that of any other.
        pieces = [*pieces, *sorted(set(range(size)).difference(pieces)), *pieces][: len(tokenizer)]
        config = self.config(
            encoder,
            recipe,
            vocab_size=len(tokenizer),
            encoder_layers=self.keep_layers or encoder.num_hidden_layers,
            max_position_embeddings=encoder.max_position_embeddings - first_position(encoder),
            dropout=self.dropout,
            context_length=self.max_source_length,
            control_tokens=len(controls),
            pretrained_decoder=True,
            decoder_start_token_id=tokenizer.bos_token_id,
            **{
                name: getattr(tokenizer, name)
                for name in (f"{role}_token_id" for role in ("pad", "bos", "eos", "unk", "mask"))
            },
        )
        model = AutoModelForSeq2SeqLM.from_config(config)
        model.load_state_dict(inherited_weights(config, self.base, pieces), strict=False)
        model.generation_config = special_token_settings(tokenizer, tokenizer.bos_token_id)
        return Built(model, tokenizer, pieces)


@dataclass(frozen=True)
class PrefixLM(WholeEncoder):
    model_types = (PrefixLMConfig.model_type,)

    copy_share: float = PrefixLMConfig.copy_share

    def config(self, encoder: Any, recipe: Recipe, **shared: Any) -> Any:
        most = shared["max_position_embeddings"] - recipe.data.max_target_length - 1
        if self.max_source_length > most:
            raise InputError(f"beside the headline, {self.base} takes no more than {most} tokens")
        sizes = ("hidden_size", "intermediate_size", "num_attention_heads", "hidden_act", "layer_norm_eps")
        return PrefixLMConfig(
            **{name: getattr(encoder, name) for name in sizes},
            headline_position=self.max_source_length,
            copy_share=self.copy_share,
            **shared,
        )

    @classmethod
    def is_pretrained(cls, config: Any, name: str) -> bool:
        return not name.startswith("embed_copy_share.")


@dataclass(frozen=True)
class Bart(WholeEncoder):
    """Its decoder starts from a few of the encoder's layers, with new cross-attention."""

    decoder_layers: int = key(3, "The depth of the decoder.", POSITIVE)

    def config(self, encoder: Any, recipe: Recipe, **shared: Any) -> Any:
        check_positions(shared["max_position_embeddings"], self.max_source_length, recipe)
        return BartConfig(
            d_model=encoder.hidden_size,
            decoder_layers=self.decoder_layers,
            encoder_attention_heads=encoder.num_attention_heads,
            decoder_attention_heads=encoder.num_attention_heads,
            encoder_ffn_dim=encoder.intermediate_size,
            decoder_ffn_dim=encoder.intermediate_size,
            activation_function=encoder.hidden_act,
            init_std=0.6 * encoder.hidden_size**-0.5,
            forced_eos_token_id=None,
            known_words=KnownWords(None).saved(),  # the corpus fills it: a new decoder knows no other words
            normalize_before=False,  # CTranslate2 reads these two
            normalize_embedding=True,
            **shared,
        )

    def build(self, rows: Dataset, recipe: Recipe) -> Built:
        """The output starts at each token's frequency, so that the tied vectors need not learn that."""
        model, tokenizer, _ = built = super().build(rows, recipe)
        texts = rows[:: 1 + len(rows) // ROWS_COUNTED]["article"]
        spelt = tokenizer(texts, truncation=True, max_length=self.max_source_length).input_ids
        tokens = torch.tensor([token for ids in spelt for token in ids])
        counts = tokens.bincount(minlength=len(tokenizer)) + 1.0
        counts[tokenizer.eos_token_id] = len(tokens) / TOKENS_A_HEADLINE
        model.final_logits_bias.copy_((counts / counts.mean()).log())
        return built
