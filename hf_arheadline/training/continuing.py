"""Take up a model that has been trained before, here or elsewhere."""

from typing import Any

import torch
from datasets import Dataset
from transformers import AutoTokenizer, GenerationConfig

from ..errors import InputError
from ..inference.loading import load_model
from ..modeling.configuration import PointerConfig
from ..modeling.metadata import Metadata
from .encoders import check_coverage
from .pointers import refit_pointer
from .recipe import PIECE_DEFAULTS, Recipe
from .vocabularies import special_token_settings

ADJUSTABLE = ("dropout", "word_dropout", "copy_emphasis", "copy_share")
SENTINEL = "<extra_id_"  # what a T5 wrote in pretraining, before each gap that it filled
ARABIC_CODES = ("ar_AR", "arb_Arab")  # of mBART and of NLLB


def load_trained(rows: Dataset, recipe: Recipe) -> tuple[Any, Any]:
    name = recipe.start_from
    model, tokenizer = load_model(name, dtype=torch.float32)
    config = model.config
    if not Metadata.of(config).trained_here:
        check_coverage(tokenizer, rows, name)
        for code in set(ARABIC_CODES).intersection(tokenizer.all_special_tokens):
            tokenizer = AutoTokenizer.from_pretrained(name, src_lang=code, tgt_lang=code)
        _adopt(model, tokenizer)
    config.context_length = recipe.resolved.get("max_source_length", config.context_length)
    if Metadata.of(config).pretrained_decoder:
        recipe.model.no_repeat_ngram_size = (PIECE_DEFAULTS | recipe.resolved)["no_repeat_ngram_size"]
        most = getattr(getattr(config, "encoder", config), "max_position_embeddings", None)
        if most and max(config.context_length, recipe.data.max_target_length + 1) > most:
            raise InputError(f"{name} takes no source or target of more than {most} tokens")
    if "length_penalty" not in recipe.resolved:
        recipe.model.length_penalty = model.generation_config.length_penalty or recipe.model.length_penalty
    for key in ADJUSTABLE:
        if key in recipe.resolved and hasattr(config, key):
            setattr(config, key, recipe.resolved[key])
    if "dropout" in recipe.resolved and hasattr(config, "dropout_rate"):  # as a T5 calls it
        config.dropout_rate = recipe.model.dropout
    if isinstance(config, PointerConfig) and not recipe.lora.use_peft:
        refit_pointer(model, rows, tokenizer, recipe)
    return model, tokenizer


def _adopt(model: Any, tokenizer: Any) -> None:
    """Make a foreign checkpoint one of ours. Its generation settings were for another task, so all go."""
    config = model.config
    if not tokenizer("").input_ids and tokenizer.bos_token and tokenizer.eos_token:
        # AraBART's tokenizer class marks no ends of a text unless its files say so.
        tokenizer.add_bos_token = tokenizer.add_eos_token = True
    model.generation_config = settings = _generation_settings(model, tokenizer)
    config.update({"task_specific_params": None, "prefix": None, "pretrained_decoder": True})
    config.decoder_start_token_id = settings.decoder_start_token_id
    length = PIECE_DEFAULTS["max_source_length"]
    config.context_length = min(length, getattr(config, "max_position_embeddings", length))
    for name in ("forced_bos_token_id", "forced_eos_token_id"):
        if getattr(config, name, None) is not None:
            setattr(config, name, None)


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
