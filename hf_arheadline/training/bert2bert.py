"""Build an encoder-decoder whose two halves both start from one pretrained encoder (Rothe et al., 2020)."""

from typing import Any

from datasets import Dataset
from transformers import EncoderDecoderConfig, EncoderDecoderModel, PreTrainedTokenizerFast

from ..errors import InputError
from ..inference.checkpoints import cut_weights, load_part
from ..text.pretrained import for_headlines, trim
from .encoders import load_encoder
from .recipe import Recipe
from .vocabularies import special_token_settings


def build_bert2bert(rows: Dataset, recipe: Recipe) -> tuple[Any, PreTrainedTokenizerFast]:
    arguments = recipe.model
    encoder, tokenizer = load_encoder(rows, arguments)
    length = arguments.max_source_length
    if max(length, recipe.data.max_target_length + 1) > (most := encoder.config.max_position_embeddings - 2):
        raise InputError(
            f"{arguments.model_name_or_path} takes no source or target of more than {most} tokens"
        )
    decoder, _ = load_part(arguments.model_name_or_path, arguments.keep_layers, as_decoder=True)
    tokenizer = for_headlines(tokenizer)
    kept = list(range(len(tokenizer)))
    if arguments.trim_vocabulary:
        tokenizer, kept = trim(tokenizer, _words(rows, length))

    ids = {f"{role}_token_id": getattr(tokenizer, f"{role}_token_id") for role in ("pad", "bos", "eos")}
    for part in (encoder, decoder):
        part.config.update(ids | {"vocab_size": len(kept), "hidden_dropout_prob": arguments.dropout})
    config = EncoderDecoderConfig.from_encoder_decoder_configs(
        encoder.config,
        decoder.config,
        decoder_start_token_id=tokenizer.bos_token_id,
        context_length=length,
        pretrained_decoder=True,
        **ids,
    )
    model = EncoderDecoderModel(config)
    model.encoder.load_state_dict(cut_weights(encoder, kept))
    model.decoder.load_state_dict(cut_weights(decoder, kept))
    model.generation_config = special_token_settings(tokenizer, tokenizer.bos_token_id)
    model.encoder_pieces = kept  # from which an adapter finds its base's rows again
    return model, tokenizer


def _words(rows: Dataset, length: int) -> set[str]:
    """Those that the model can meet in training."""
    words: set[str] = set()
    for batch in rows.iter(1000):
        for article, headline in zip(batch["article"], batch["headline"], strict=True):
            words.update(article.split(None, length)[:length], headline.split())
    return words
