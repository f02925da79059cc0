"""A model that has been trained before, here or elsewhere, and is now trained further."""

from dataclasses import dataclass
from typing import Any

import torch
from datasets import Dataset
from transformers import MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING as STOCK_SEQ2SEQ
from transformers import AutoTokenizer, GenerationConfig

from ...bundled import model_path
from ...errors import InputError
from ...inference.loading import adapter_folder, load_model
from ...modeling.configuration import HeadlineConfig
from ...modeling.metadata import Metadata
from ..arguments import at_least, key
from .base import (
    PIECES_NOT_REPEATED,
    PIECES_READ,
    Built,
    Family,
    Recipe,
    check_positions,
    family_of,
    special_token_settings,
)
from .from_encoder import check_coverage, load_config

SENTINEL = "<extra_id_"  # what a T5 wrote in pretraining, before each gap that it filled
EMBEDDINGS = ("model.shared.", "model.encoder.embed_", "model.encoder.layernorm_embedding.")  # of a BART
ARABIC_CODES = ("ar_AR", "arb_Arab")  # of mBART and of NLLB


@dataclass(frozen=True)
class Trained(Family):
    """Where a key is left out, the model's own value stands."""

    model_name_or_path: str = "starter-tiny"
    frozen_layers: int = key(
        0, "Leave a BART's token vectors and lowest encoder layers as they are.", at_least(0)
    )
    source_prefix: str | None = key(None, "An instruction that stands before every article, as for a T5.")
    max_source_length: int | None = None
    dropout: float | None = None
    word_dropout: float | None = None
    copy_emphasis: float | None = None
    copy_share: float | None = None
    length_penalty: Any = None
    no_repeat_ngram_size: Any = None

    @property
    def base(self) -> str:
        return model_path(self.model_name_or_path)

    def check(self, recipe: Recipe) -> None:
        name, config = self.model_name_or_path, load_config(self.base)
        if not (isinstance(config, HeadlineConfig) or type(config) in STOCK_SEQ2SEQ):
            raise InputError(
                f"{name} is a {config.model_type} model, no encoder-decoder. For an encoder, use camelbert"
            )
        if recipe.training.fp16 and "t5" in config.model_type:
            raise InputError(f"{name} is a T5, which overflows in fp16. Leave out --fp16")
        metadata = Metadata.of(config)
        reads_in_its_own_way = metadata.trained_here and not metadata.pretrained_decoder
        if reads_in_its_own_way and (
            keys := sorted({"max_source_length", "source_prefix"} & recipe.resolved.keys())
        ):
            raise InputError(f"{keys[0]} does not apply to {name}, which keeps its own")
        if self.frozen_layers and config.model_type not in ("bart", "mbart", "marian"):
            raise InputError(f"frozen_layers does not apply to {name}, which is no BART or Marian model")
        keys = [one for one in recipe.resolved if one.startswith("lora_")]
        if keys and adapter_folder(self.base):
            raise InputError(f"{keys[0]} does not apply: {name} is an adapter, and goes on with its own")
        family_of(config).check_continuing(recipe)

    def build(self, rows: Dataset, recipe: Recipe) -> Built:
        model, tokenizer = load_model(self.base, dtype=torch.float32)
        config = model.config
        if not Metadata.of(config).trained_here:
            check_coverage(tokenizer, rows, self.base)
            for code in set(ARABIC_CODES).intersection(tokenizer.all_special_tokens):
                tokenizer = AutoTokenizer.from_pretrained(self.base, src_lang=code, tgt_lang=code)
            _adopt(model, tokenizer)
        changes = {
            "context_length": self.max_source_length,
            "dropout": self.dropout,
            "dropout_rate": self.dropout,  # as a T5 calls it
            "word_dropout": self.word_dropout,
            "copy_emphasis": self.copy_emphasis,
            "copy_share": self.copy_share,
        }
        config.update({one: new for one, new in changes.items() if new is not None and one in vars(config)})
        if self.source_prefix is not None:
            config.source_prefix = self.source_prefix
        if most := _positions(config):
            check_positions(most, config.context_length, recipe)
        built = Built(model, tokenizer)
        family_of(config).refit(built, rows, recipe)
        return built

    def search_settings(self, model: Any) -> dict[str, Any]:
        own, settings = model.generation_config, Family().search_settings(model)
        settings["length_penalty"] = own.length_penalty or settings["length_penalty"]
        if Metadata.of(model.config).pretrained_decoder:
            settings["no_repeat_ngram_size"] = own.no_repeat_ngram_size or PIECES_NOT_REPEATED
        given = super().search_settings(model)
        return settings | {name: value for name, value in given.items() if value is not None}

    def earlier_model(self) -> Any:
        return (
            load_model(self.base, dtype=torch.float32)[0]
            if Metadata.of(load_config(self.base)).trained_here
            else None
        )

    def is_frozen(self, name: str) -> bool:
        """The backward pass then ends above these, which is what saves time."""
        layers = (f"model.encoder.layers.{layer}." for layer in range(self.frozen_layers))
        return bool(self.frozen_layers) and name.startswith((*EMBEDDINGS, *layers))


def _positions(config: Any) -> int | None:
    """How many tokens it can read, where it has a limit."""
    settings = config.to_dict()
    return settings.get("encoder", settings).get("max_position_embeddings")


def _adopt(model: Any, tokenizer: Any) -> None:
    """Make a foreign checkpoint one of ours. Its generation settings were for another task, so all go."""
    config = model.config
    if not tokenizer("").input_ids and tokenizer.bos_token and tokenizer.eos_token:
        # AraBART's tokenizer class marks no ends of a text unless its files say so.
        tokenizer.add_bos_token = tokenizer.add_eos_token = True
    model.generation_config = settings = _generation_settings(model, tokenizer)
    config.update({"task_specific_params": None, "prefix": None, "pretrained_decoder": True})
    config.update(dict.fromkeys({"forced_bos_token_id", "forced_eos_token_id"} & vars(config).keys()))
    config.decoder_start_token_id = settings.decoder_start_token_id
    config.context_length = min(PIECES_READ, _positions(config) or PIECES_READ)


def _generation_settings(model: Any, tokenizer: Any) -> GenerationConfig:
    """They follow from the tokens that the tokenizer puts around a headline."""
    around = tokenizer(text_target="").input_ids
    if tokenizer.pad_token_id is None or tokenizer.eos_token_id not in around:
        raise InputError(f"the tokenizer of {model.name_or_path} lacks a padding token or an end token")
    end = around.index(tokenizer.eos_token_id)
    before, after = around[:end], around[end + 1 :]
    # The first mBART starts from the language's token, which its tokenizer puts last.
    starts = [*after, model.generation_config.decoder_start_token_id, tokenizer.eos_token_id]
    settings = special_token_settings(tokenizer, next(start for start in starts if start is not None))
    if before and before[0] != settings.decoder_start_token_id:
        settings.forced_bos_token_id = before[0]
    never = {index for piece, index in tokenizer.get_vocab().items() if SENTINEL in piece}
    never |= {*settings.suppress_tokens, *range(len(tokenizer), len(model.get_output_embeddings().weight))}
    settings.suppress_tokens = sorted(never - {settings.forced_bos_token_id})
    return settings
