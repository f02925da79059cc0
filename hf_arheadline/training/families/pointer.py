"""The pointer model, which copies from the article and changes the forms of words."""

from array import array
from dataclasses import dataclass
from typing import Any

import numpy as np
from datasets import Dataset
from torch import Tensor

from ...modeling.articles import QuickTokenizer
from ...modeling.base import IGNORED
from ...modeling.configuration import PointerConfig
from ...modeling.pointer import PointerForConditionalGeneration
from ...search.stock_search import pad
from ...text.assembly import SPECIAL_TOKENS
from ...text.bpe import train_bpe
from ...writing.controls import CONTROL_TOKENS
from ..arguments import POSITIVE, SHARE, at_least, key
from ..forms import Pairs
from ..lexicon import learn_tables, refit_generator
from ..risk import risk
from .base import Built, Recipe, special_token_settings
from .from_scratch import FromScratch

COPY_SHARE_QUANTILE = 0.94
ROWS_FOR_COPY_SHARE = 4000
RANK_OF_WORD_VECTORS = 64


@dataclass(frozen=True)
class Pointer(FromScratch):
    model_types = (PointerConfig.model_type,)

    controls: bool = key(False, "Learn the control tokens for style, length and a required word.")
    context_length: int = key(
        PointerConfig.context_length, "The tokens in which it counts how often each word returns.", POSITIVE
    )
    generator_size: int = key(
        PointerConfig.generator_size, "The tokens that can be written without being copied.", POSITIVE
    )
    forms_per_token: int = key(
        PointerConfig.forms_per_token, "The forms in which a word can be copied, its own included.", POSITIVE
    )
    embedding_rows: int = key(
        PointerConfig.embedding_rows, "The vectors from which those of the tokens are summed.", at_least(16)
    )
    intermediate_size: int = key(PointerConfig.intermediate_size, "The feed-forward width.", POSITIVE)
    word_dropout: float = key(PointerConfig.word_dropout, "The share of an article's tokens to hide.", SHARE)
    copy_emphasis: float = key(
        PointerConfig.copy_emphasis, "Higher values give less weight to headlines unlike their article."
    )
    copy_share: float | None = key(None, "How much of a headline to copy. Left out, it follows the corpus.")

    def build(self, rows: Dataset, recipe: Recipe) -> Built:
        tokenizer = self.build_tokenizer(rows, recipe)
        pairs = token_pairs(rows, tokenizer, self.max_source_length, recipe)
        model = PointerForConditionalGeneration(PointerConfig(**self.config_settings(tokenizer)))
        self.fill_tables(model, tokenizer, pairs)
        return Built(model, tokenizer)

    def learn_tokenizer(self, rows: Dataset) -> Any:
        controls = CONTROL_TOKENS if self.controls else ()
        return train_bpe(self.texts(rows), self.vocab_size, self.fold_spelling, controls)

    def config_settings(self, tokenizer: Any) -> dict[str, Any]:
        return self.settings_for(PointerConfig) | {
            "vocab_size": len(tokenizer),
            "context_length": max(self.context_length, self.max_source_length),
            "generator_size": int(np.clip(self.generator_size, len(SPECIAL_TOKENS), len(tokenizer))),
            "control_tokens": len(CONTROL_TOKENS) if self.controls else 0,
        }

    def fill_tables(self, model: Any, tokenizer: Any, pairs: Pairs) -> None:
        tokens = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
        model.encoder.lexicon.load_state_dict(learn_tables(tokens, pairs, model.config), strict=False)
        if self.copy_share is None:
            sources, labels = zip(*pairs[:: 1 + len(pairs) // ROWS_FOR_COPY_SHARE], strict=True)
            shares = model.copied_shares(pad(sources, 0), pad(labels, IGNORED))
            model.config.copy_share = round(shares.quantile(COPY_SHARE_QUANTILE).item(), 2)
        model.generation_config = special_token_settings(tokenizer, tokenizer.bos_token_id)

    @classmethod
    def refit(cls, built: Built, rows: Dataset, recipe: Recipe) -> None:
        if not recipe.lora.use_peft:  # an adapter cannot change its base's tables
            length = built.model.config.max_source_length
            refit_generator(built.model, token_pairs(rows, built.tokenizer, length, recipe))

    @classmethod
    def risk(cls, model: Any, tokenizer: Any, inputs: dict[str, Tensor]) -> Tensor:
        return risk(model, tokenizer, inputs["input_ids"], inputs["labels"])

    @classmethod
    def lora_settings(cls, model: Any, inherited: set[str], recipe: Recipe) -> dict[str, Any]:
        """It learns a new archive through its word vectors: adapting its linear layers gains nothing."""
        if recipe.lora.lora_target_modules or model.config.model_type != PointerConfig.model_type:
            return super().lora_settings(model, inherited, recipe)
        rank = recipe.lora.lora_r or RANK_OF_WORD_VECTORS
        return {
            "r": rank,
            "lora_alpha": recipe.lora.lora_alpha or 2 * rank,
            "target_modules": [],
            "target_parameters": ["encoder.lexicon.embedding.weight"],
        }


def token_pairs(rows: Dataset, tokenizer: Any, length: int, recipe: Recipe) -> Pairs:
    articles, pairs = QuickTokenizer(tokenizer, PointerConfig(context_length=length + 1)), []
    for batch in rows.iter(1000):
        for text, headline in zip(batch["article"], batch["headline"], strict=True):
            article = articles.read([text])
            labels = articles.labels(headline, article, recipe.data.max_target_length)
            pairs.append((array("i", article.ids[:length]), array("i", labels)))  # lists are far larger
    return pairs
