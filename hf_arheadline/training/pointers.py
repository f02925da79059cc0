"""Build an untrained pointer model, and its tokenizer, to fit a corpus."""

from array import array
from typing import Any

import numpy as np
from datasets import Dataset
from transformers import PreTrainedTokenizerFast

from ..modeling.articles import QuickTokenizer, pad
from ..modeling.base import IGNORED
from ..modeling.configuration import PointerConfig
from ..modeling.pointer import PointerForConditionalGeneration
from ..text.assembly import SPECIAL_TOKENS
from ..writing.controls import CONTROL_TOKENS
from .forms import Pairs
from .lexicon import learn_tables, refit_generator
from .recipe import Recipe
from .vocabularies import build_tokenizer, settings_for, special_token_settings

COPY_SHARE_QUANTILE = 0.94
ROWS_FOR_COPY_SHARE = 4000


def build_pointer(rows: Dataset, recipe: Recipe) -> tuple[Any, PreTrainedTokenizerFast]:
    tokenizer = build_tokenizer(rows, recipe.model)
    pairs = token_pairs(rows, tokenizer, recipe)
    model = PointerForConditionalGeneration(PointerConfig(**pointer_settings(tokenizer, recipe)))
    return fill_tables(model, pairs, tokenizer, recipe), tokenizer


def refit_pointer(model: Any, rows: Dataset, tokenizer: PreTrainedTokenizerFast, recipe: Recipe) -> None:
    refit_generator(model, token_pairs(rows, tokenizer, recipe, model.config.max_source_length))


def token_pairs(rows: Dataset, tokenizer: PreTrainedTokenizerFast, recipe: Recipe, length: int = 0) -> Pairs:
    length, pairs = length or recipe.model.max_source_length, []
    articles = QuickTokenizer(tokenizer, PointerConfig(context_length=length + 1))
    for batch in rows.iter(1000):
        for text, headline in zip(batch["article"], batch["headline"], strict=True):
            article = articles.read([text])
            labels = articles.labels(headline, article, recipe.data.max_target_length)
            pairs.append((array("i", article.ids[:length]), array("i", labels)))  # lists are far larger
    return pairs


def pointer_settings(tokenizer: PreTrainedTokenizerFast, recipe: Recipe) -> dict[str, Any]:
    arguments = recipe.model
    return settings_for(PointerConfig, arguments) | {
        "vocab_size": len(tokenizer),
        "generator_size": int(np.clip(arguments.generator_size, len(SPECIAL_TOKENS), len(tokenizer))),
        "control_tokens": len(CONTROL_TOKENS) if arguments.controls else 0,
    }


def fill_tables(model: Any, pairs: Pairs, tokenizer: PreTrainedTokenizerFast, recipe: Recipe) -> Any:
    tokens = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
    model.encoder.lexicon.load_state_dict(learn_tables(tokens, pairs, model.config), strict=False)
    if recipe.model.copy_share is None:
        sources, labels = zip(*pairs[:: 1 + len(pairs) // ROWS_FOR_COPY_SHARE], strict=True)
        shares = model.copied_shares(pad(sources, 0), pad(labels, IGNORED))
        model.config.copy_share = round(shares.quantile(COPY_SHARE_QUANTILE).item(), 2)
    model.generation_config = special_token_settings(tokenizer, tokenizer.bos_token_id)
    return model
