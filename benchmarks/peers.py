"""The stock BART that the pointer model is measured against, and its CTranslate2 conversion."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from transformers import BartConfig, BartForConditionalGeneration, PreTrainedTokenizerBase

from hf_arheadline.text.bpe import train_bpe

VOCAB_SIZE = 8000
SOURCE_LENGTH = 96


def bart_tokenizer(articles: Iterable[str]) -> PreTrainedTokenizerBase:
    return train_bpe((article[:600] for article in articles), VOCAB_SIZE)


def stock_bart(tokenizer: PreTrainedTokenizerBase) -> BartForConditionalGeneration:
    config = BartConfig(
        vocab_size=len(tokenizer),
        max_position_embeddings=128,
        d_model=192,
        encoder_layers=2,
        decoder_layers=2,
        encoder_attention_heads=4,
        decoder_attention_heads=4,
        encoder_ffn_dim=576,
        decoder_ffn_dim=576,
        pad_token_id=tokenizer.pad_token_id,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        decoder_start_token_id=tokenizer.bos_token_id,
        forced_eos_token_id=None,
    )
    return BartForConditionalGeneration(config)


def converted_bart(tokenizer: PreTrainedTokenizerBase, folder: Path, precision: str, workers: int) -> Any:
    import ctranslate2

    model = stock_bart(tokenizer)
    model.config.normalize_before = False  # the converter asks for it
    model.save_pretrained(folder / "bart")
    tokenizer.save_pretrained(folder / "bart")
    converter = ctranslate2.converters.TransformersConverter(str(folder / "bart"))
    converted = converter.convert(str(folder / precision), quantization=precision, force=True)
    return ctranslate2.Translator(converted, compute_type=precision, inter_threads=workers, intra_threads=1)
