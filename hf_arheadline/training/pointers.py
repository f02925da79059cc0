"""Build an untrained pointer model, and its tokenizer, to fit a corpus."""

from typing import Any

import numpy as np
from datasets import Dataset
from transformers import PreTrainedTokenizerFast

from ..modeling.articles import QuickTokenizer
from ..modeling.configuration import PointerConfig
from ..modeling.controls import CONTROL_TOKENS
from ..modeling.pointer import PointerForConditionalGeneration
from ..text.assembly import SPECIAL_TOKENS
from .lexicon import learn_tables
from .recipe import Recipe
from .vocabularies import build_tokenizer, settings_for, special_token_settings

COPY_SHARE_QUANTILE = 0.85
Pairs = list[tuple[np.ndarray, np.ndarray]]  # the tokens that the encoder reads, and those of the headline


def build_pointer(rows: Dataset, recipe: Recipe) -> tuple[Any, PreTrainedTokenizerFast]:
    tokenizer = build_tokenizer(rows, recipe.model)
    pairs = token_pairs(rows, tokenizer, recipe)
    model = PointerForConditionalGeneration(PointerConfig(**pointer_settings(pairs, tokenizer, recipe)))
    return fill_tables(model, pairs, tokenizer), tokenizer


def token_pairs(rows: Dataset, tokenizer: PreTrainedTokenizerFast, recipe: Recipe) -> Pairs:
    length, pairs = recipe.model.max_source_length, []
    articles = QuickTokenizer(tokenizer, PointerConfig(context_length=length + 1))
    for batch in rows.iter(1000):
        for text, headline in zip(batch["article"], batch["headline"], strict=True):
            article = articles.read([text])
            labels = articles.labels(headline, article, recipe.data.max_target_length)
            pairs.append((np.array(article.ids[:length], np.int32), np.array(labels, np.int32)))
    return pairs


def pointer_settings(pairs: Pairs, tokenizer: PreTrainedTokenizerFast, recipe: Recipe) -> dict[str, Any]:
    arguments = recipe.model
    settings = settings_for(PointerConfig, arguments)
    if arguments.copy_share is None:
        shares = [
            np.mean([token in source for token in labels[:-1]] or 0) for source, labels in _lists(pairs)
        ]
        settings["copy_share"] = round(float(np.quantile(shares, COPY_SHARE_QUANTILE)), 2)
    return settings | {
        "vocab_size": len(tokenizer),
        "generator_size": int(np.clip(arguments.generator_size, len(SPECIAL_TOKENS), len(tokenizer))),
        "control_tokens": len(CONTROL_TOKENS) if arguments.controls else 0,
    }


def fill_tables(model: Any, pairs: Pairs, tokenizer: PreTrainedTokenizerFast) -> Any:
    tokens = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
    model.encoder.lexicon.load_state_dict(learn_tables(tokens, _lists(pairs), model.config), strict=False)
    model.generation_config = special_token_settings(tokenizer, tokenizer.bos_token_id)
    return model


def _lists(pairs: Pairs) -> Any:
    return ((source.tolist(), labels.tolist()) for source, labels in pairs)
