"""Build a new model's tokenizer, and the settings that every new model takes from it."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from datasets import Dataset
from transformers import GenerationConfig, PreTrainedTokenizerFast

from ..text.bpe import train_bpe
from ..text.sentencepieces import from_sentencepiece, train_sentencepiece
from ..text.words import train_words
from ..writing.controls import CONTROL_TOKENS
from .arguments import ModelArguments


def build_tokenizer(rows: Dataset, arguments: ModelArguments) -> PreTrainedTokenizerFast:
    """Learn from what the encoder will read. Headlines count twice, so that their words stay whole."""

    def texts() -> Iterator[str]:
        length = arguments.max_source_length
        for batch in rows.iter(1000):
            for article, headline in zip(batch["article"], batch["headline"], strict=True):
                yield " ".join([*article.split(None, length)[:length], headline, headline])

    size, folds = arguments.vocab_size, arguments.fold_spelling
    if arguments.tokenizer_file:
        return from_sentencepiece(Path(arguments.tokenizer_file).read_bytes(), folds)
    if arguments.tokenizer_type == "bpe":
        return train_bpe(texts(), size, folds, CONTROL_TOKENS if arguments.controls else ())
    return (train_words if arguments.tokenizer_type == "words" else train_sentencepiece)(texts(), size, folds)


def settings_for(config_class: Any, arguments: ModelArguments) -> dict[str, Any]:
    """The keys that the recipe and a config have in common."""
    known = {field.name for field in fields(config_class)}
    return {name: value for name, value in asdict(arguments).items() if name in known and value is not None}


def special_token_settings(tokenizer: PreTrainedTokenizerFast, start: int) -> GenerationConfig:
    never = {index for index, token in tokenizer.added_tokens_decoder.items() if token.special}
    return GenerationConfig(
        decoder_start_token_id=start,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
        suppress_tokens=sorted(never - {tokenizer.eos_token_id}),
    )
