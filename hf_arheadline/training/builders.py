"""Build an untrained model, and its tokenizer, to fit a corpus."""

from collections.abc import Iterator
from dataclasses import asdict, fields

import numpy as np
from datasets import Dataset
from transformers import GenerationConfig, PreTrainedTokenizerFast

from ..modeling.configuration import PointerConfig
from ..modeling.pointer import PointerForConditionalGeneration
from ..text.bpe import SPECIAL_TOKENS, train_bpe
from .arguments import ModelArguments
from .lexicon import learn_tables
from .recipe import Recipe

COPY_SHARE_QUANTILE = 0.85


def build_tokenizer(rows: Dataset, arguments: ModelArguments) -> PreTrainedTokenizerFast:
    """Learn from what the encoder will read. Headlines count twice, so that their words stay whole."""

    def texts() -> Iterator[str]:
        length = arguments.max_source_length
        for batch in rows.iter(1000):
            for article, headline in zip(batch["article"], batch["headline"], strict=True):
                yield " ".join([*article.split(None, length)[:length], headline, headline])

    tokenizer = train_bpe(texts(), arguments.vocab_size, arguments.fold_spelling)
    tokenizer.model_max_length = arguments.context_length
    return tokenizer


def build_pointer(
    examples: Dataset, tokenizer: PreTrainedTokenizerFast, boilerplate: list[str], recipe: Recipe
) -> PointerForConditionalGeneration:
    arguments = recipe.model

    def pairs() -> Iterator[tuple[list[int], list[int]]]:
        for batch in examples.with_format("numpy").iter(1000):
            for context, labels in zip(batch["input_ids"], batch["labels"], strict=True):
                yield context[: arguments.max_source_length].tolist(), labels.tolist()

    known = {field.name for field in fields(PointerConfig)}
    settings = {name: value for name, value in asdict(arguments).items() if name in known}
    if arguments.copy_share is None:
        shares = [np.mean([token in source for token in labels[:-1]] or 0) for source, labels in pairs()]
        settings["copy_share"] = round(float(np.quantile(shares, COPY_SHARE_QUANTILE)), 2)
    settings.update(
        vocab_size=len(tokenizer),
        generator_size=int(np.clip(arguments.generator_size, len(SPECIAL_TOKENS), len(tokenizer))),
        boilerplate=boilerplate,
        label_smoothing=recipe.training.label_smoothing_factor,
    )
    model = PointerForConditionalGeneration(PointerConfig(**settings))
    tokens = tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))
    model.encoder.lexicon.load_state_dict(learn_tables(tokens, pairs(), model.config), strict=False)
    model.generation_config = _generation_config(tokenizer, recipe)
    return model


def _generation_config(tokenizer: PreTrainedTokenizerFast, recipe: Recipe) -> GenerationConfig:
    beams = recipe.training.generation_num_beams or 1
    return GenerationConfig(
        decoder_start_token_id=tokenizer.bos_token_id,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
        suppress_tokens=[tokenizer.pad_token_id, tokenizer.bos_token_id, tokenizer.unk_token_id],
        min_length=3,  # the start token and two more, so that no headline is empty
        max_length=recipe.training.generation_max_length or recipe.data.max_target_length + 1,
        no_repeat_ngram_size=recipe.model.no_repeat_ngram_size,
        num_beams=beams,
        length_penalty=recipe.model.length_penalty if beams > 1 else None,
    )
