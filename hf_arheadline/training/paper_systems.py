"""Build the paper's networks, untrained: the three recurrent ones and the Transformer."""

from typing import Any

from datasets import Dataset
from transformers import AutoConfig, AutoModelForSeq2SeqLM, MarianConfig, PreTrainedTokenizerFast

from ..modeling.configuration import Seq2SeqConfig
from ..text.assembly import with_padding_last
from .recipe import Recipe
from .vocabularies import build_tokenizer, settings_for, special_token_settings


def build_recurrent(rows: Dataset, recipe: Recipe) -> tuple[Any, PreTrainedTokenizerFast]:
    arguments = recipe.model
    tokenizer = build_tokenizer(rows, arguments)
    length = arguments.max_source_length + 1  # with the end token
    # Pieces spell every word, so only a vocabulary of words has unknown ones to copy.
    is_of_words = arguments.tokenizer_type == "words" and not arguments.tokenizer_file
    spare = length if arguments.architecture == "copynet" and is_of_words else 0
    settings = settings_for(Seq2SeqConfig, arguments)
    settings.update(vocab_size=len(tokenizer) + spare, spare_tokens=spare, context_length=length)
    config = AutoConfig.for_model(f"arheadline-{arguments.architecture}", **settings)
    model = AutoModelForSeq2SeqLM.from_config(config)
    model.generation_config = special_token_settings(tokenizer, tokenizer.bos_token_id)
    return model, tokenizer


def build_transformer(rows: Dataset, recipe: Recipe) -> tuple[Any, PreTrainedTokenizerFast]:
    """Marian is the stock class with the paper's post-norm layers and sinusoidal positions.

    Its decoder starts from the padding token, whose vector is zero, and CTranslate2 relies on that.
    """
    arguments = recipe.model
    tokenizer = with_padding_last(build_tokenizer(rows, arguments))
    config = MarianConfig(
        vocab_size=len(tokenizer),
        context_length=arguments.max_source_length + 1,
        max_position_embeddings=max(512, arguments.max_source_length + 1),
        d_model=arguments.hidden_size,
        encoder_layers=arguments.encoder_layers,
        decoder_layers=arguments.decoder_layers,
        encoder_attention_heads=arguments.num_attention_heads,
        decoder_attention_heads=arguments.num_attention_heads,
        encoder_ffn_dim=arguments.intermediate_size,
        decoder_ffn_dim=arguments.intermediate_size,
        dropout=arguments.dropout,
        activation_function="relu",
        scale_embedding=True,
        init_std=0.5 * arguments.hidden_size**-0.5,
        pad_token_id=tokenizer.pad_token_id,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        decoder_start_token_id=tokenizer.pad_token_id,
        forced_eos_token_id=None,
    )
    model = AutoModelForSeq2SeqLM.from_config(config)
    model.generation_config = special_token_settings(tokenizer, tokenizer.pad_token_id)
    return model, tokenizer
