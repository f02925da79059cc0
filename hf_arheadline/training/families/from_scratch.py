"""What the families share that learn a vocabulary from the corpus."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Literal

from datasets import Dataset
from transformers import PreTrainedTokenizerFast

from ...errors import InputError
from ...modeling.configuration import PointerConfig
from ...provenance.privacy import FEWEST_ROWS, counted_texts, fewest_articles
from ...text.bpe import train_bpe
from ...text.rare_tokens import without_rare_tokens
from ...text.sentencepieces import from_sentencepiece, train_sentencepiece
from ...text.words import train_words
from ..arguments import POSITIVE, SHARE, key
from .base import Family, Recipe


@dataclass(frozen=True)
class FromScratch(Family):
    vocab_size: int = key(PointerConfig.vocab_size, "The most tokens in the vocabulary.", POSITIVE)
    fold_spelling: bool = key(False, "Fold hamza, taa marbuta and alif maqsura. Headlines are folded too.")
    max_source_length: int = key(
        PointerConfig.max_source_length, "The article's first tokens, which the encoder reads.", POSITIVE
    )
    hidden_size: int = key(PointerConfig.hidden_size, "The width of the network: a multiple of 8.", POSITIVE)
    encoder_layers: int = key(PointerConfig.encoder_layers, "The depth of the encoder.", POSITIVE)
    dropout: float = key(PointerConfig.dropout, "The share of activations dropped in training.", SHARE)

    def __post_init__(self) -> None:
        if self.hidden_size % 8:
            raise InputError(f"hidden_size must be a multiple of 8, not {self.hidden_size}")

    def learn_tokenizer(self, rows: Dataset) -> PreTrainedTokenizerFast:
        raise NotImplementedError

    def build_tokenizer(self, rows: Dataset, recipe: Recipe) -> PreTrainedTokenizerFast:
        tokenizer, fewest = self.learn_tokenizer(rows), fewest_articles(recipe.data.train_data, rows)
        if fewest == 1 or len(rows) < FEWEST_ROWS:
            return tokenizer
        return without_rare_tokens(tokenizer, counted_texts(rows), fewest)

    def texts(self, rows: Dataset) -> Iterator[str]:
        """What the encoder will read. Headlines count twice, so that their words stay whole."""
        length = self.max_source_length
        for batch in rows.iter(1000):
            for article, headline in zip(batch["article"], batch["headline"], strict=True):
                yield " ".join([*article.split(None, length)[:length], headline, headline])

    def settings_for(self, config_class: Any) -> dict[str, Any]:
        """The keys that this family and a config have in common."""
        known = {field.name for field in fields(config_class)}
        return {name: value for name, value in asdict(self).items() if name in known and value is not None}


@dataclass(frozen=True)
class PaperSystem(FromScratch):
    tokenizer_type: Literal["bpe", "sentencepiece", "words"] = key("bpe", "What learns the vocabulary.")
    tokenizer_file: str | None = key(None, "A SentencePiece .model file, in place of a learnt vocabulary.")
    decoder_layers: int = key(2, "The depth of the decoder.", POSITIVE)

    def build_tokenizer(self, rows: Dataset, recipe: Recipe) -> PreTrainedTokenizerFast:
        if self.tokenizer_file:
            return from_sentencepiece(Path(self.tokenizer_file).read_bytes(), self.fold_spelling)
        return super().build_tokenizer(rows, recipe)

    def learn_tokenizer(self, rows: Dataset) -> PreTrainedTokenizerFast:
        train = {"bpe": train_bpe, "sentencepiece": train_sentencepiece, "words": train_words}
        return train[self.tokenizer_type](self.texts(rows), self.vocab_size, self.fold_spelling)
