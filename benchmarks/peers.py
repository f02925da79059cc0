"""The peers: CTranslate2 for generation, and a small stock BART for the pointer model's training."""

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


def translators(model: str, folder: Path, threads: int) -> dict[str, Any]:
    """The same weights in CTranslate2 int8, with its threads on different articles or on one."""
    import ctranslate2

    converted = ctranslate2.converters.TransformersConverter(model).convert(str(folder), quantization="int8")
    return {
        name: ctranslate2.Translator(converted, compute_type="int8", inter_threads=inter, intra_threads=intra)
        for name, inter, intra in (("across", threads, 1), ("within", 1, threads))
    }
