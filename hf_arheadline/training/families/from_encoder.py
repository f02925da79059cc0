"""What the families share that start from a pretrained BERT or RoBERTa encoder."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from datasets import Dataset
from transformers import AutoConfig, AutoTokenizer

from ...errors import InputError
from ...inference.checkpoints import load_part, loading_quietly
from ...text.pretrained import keep_spelling
from ..arguments import POSITIVE, key
from .base import Family, Recipe

ENCODERS = ("bert", "roberta", "xlm-roberta", "camembert")
MOST_UNKNOWN = 0.05  # of the words
ROWS_TRIED, WORDS_TRIED = 200, 50


@dataclass(frozen=True)
class FromEncoder(Family):
    model_name_or_path: str = key(None, "The name, folder or Hub id of the model or encoder to start from.")
    keep_layers: int | None = key(None, "Keep only the first layers of a pretrained encoder.", POSITIVE)

    @property
    def base(self) -> str:
        return self.model_name_or_path

    def check(self, recipe: Recipe) -> None:
        if not (name := self.base):
            raise InputError("--model_name_or_path is required: the encoder to start from")
        config = load_config(name)
        if config.model_type not in ENCODERS:
            hint = ". The recipes finetune and arat5-lora take it" if config.is_encoder_decoder else ""
            raise InputError(f"{name} is a {config.model_type} model, and no BERT or RoBERTa encoder{hint}")
        if (self.keep_layers or 0) > config.num_hidden_layers:
            raise InputError(f"keep_layers is {self.keep_layers}, and {name} has {config.num_hidden_layers}")

    def load_tokenizer(self, rows: Dataset, may_strip_hamza: bool = False) -> Any:
        with loading_quietly(self.base):
            tokenizer = AutoTokenizer.from_pretrained(self.base, trust_remote_code=False)
        keep_spelling(tokenizer, may_strip_hamza)
        check_coverage(tokenizer, rows, self.base)
        return tokenizer

    def load_encoder(self, rows: Dataset, may_strip_hamza: bool = False) -> tuple[Any, Any]:
        """Return the encoder's first layers and its tokenizer."""
        name, tokenizer = self.base, self.load_tokenizer(rows, may_strip_hamza)
        encoder, missing = load_part(name, self.keep_layers)
        if lacking := sorted(weight for weight in missing if not weight.startswith("pooler.")):
            raise InputError(f"{name} lacks {len(lacking)} of the encoder's weights, such as {lacking[0]}")
        return encoder, tokenizer


def load_config(name: str) -> Any:
    with loading_quietly(name):
        return AutoConfig.from_pretrained(name, trust_remote_code=False)


def check_coverage(tokenizer: Any, rows: Dataset, name: str) -> None:
    """A model can neither read nor write a word that its tokenizer does not know."""
    tried = rows[:: max(1, len(rows) // ROWS_TRIED)]
    texts = [*tried["headline"], *tried["article"]]
    words = [word for text in texts for word in text.split(None, WORDS_TRIED)[:WORDS_TRIED]]
    spelt = tokenizer(words, add_special_tokens=False).input_ids
    if (share := np.mean([tokenizer.unk_token_id in ids for ids in spelt])) > MOST_UNKNOWN:
        raise InputError(
            f"the tokenizer of {name} turns {share:.0%} of the corpus's words into unknown tokens. "
            "Name a checkpoint that was pretrained on Arabic"
        )
