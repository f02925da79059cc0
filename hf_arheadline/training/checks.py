"""What is asked before a run, so that it fails early, and after it, so that a failure is not kept quiet."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from transformers import MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING as STOCK_SEQ2SEQ
from transformers import AutoConfig

from ..errors import InputError
from ..inference.checkpoints import opening
from ..inference.loading import adapter_folder
from ..modeling.articles import ArticleTokenizer, pad
from ..modeling.configuration import HeadlineConfig, Seq2SeqConfig
from ..modeling.metadata import Metadata
from .arguments import PRETRAINED
from .continuing import SENTINEL
from .encoders import check_encoder
from .recipe import Recipe

ARTICLES_TRIED = 8
logger = logging.getLogger(__name__)


def check_start(recipe: Recipe) -> None:
    """Judge the model to start from by its config, before any data is read."""
    if recipe.model.architecture not in PRETRAINED:
        return
    name = recipe.start_from
    if Path(name).resolve() == Path(recipe.training.output_dir or "").resolve():
        raise InputError(f"{name} is the model to start from. Name another --output_dir")
    with opening(name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
    if recipe.model.architecture != "trained":
        check_encoder(config, recipe.model)
        return
    if not (isinstance(config, HeadlineConfig) or type(config) in STOCK_SEQ2SEQ):
        raise InputError(
            f"{name} is a {config.model_type} model, and no encoder-decoder. For an encoder, use camelbert"
        )
    if recipe.training.fp16 and "t5" in config.model_type:
        raise InputError(f"{name} is a T5, which overflows in fp16. Leave out --fp16")
    is_fixed = Metadata.of(config).trained_here and not Metadata.of(config).pretrained_decoder
    if is_fixed and "max_source_length" in recipe.resolved:
        raise InputError(f"max_source_length does not apply to {name}, which keeps its own")
    if recipe.lora.use_peft and isinstance(config, Seq2SeqConfig):
        raise InputError(f"LoRA cannot adapt the LSTMs of the recurrent model {name}. Leave out --use_peft")
    if (keys := [key for key in recipe.resolved if key.startswith("lora_")]) and adapter_folder(name):
        raise InputError(f"{keys[0]} does not apply: {name} is an adapter, and goes on with its own")


def check_headlines(model: Any, tokenizer: Any, rows: dict[str, list[str]]) -> None:
    """Warn of a model that has learnt nothing, which the pipeline's guards would hide."""
    articles = ArticleTokenizer.for_model(tokenizer, model.config)
    read = [articles.read([text]) for text in rows["article"]]
    ids = pad([article.ids for article in read], tokenizer.pad_token_id).to(model.device)
    written = model.eval().generate(input_ids=ids, attention_mask=(ids != tokenizer.pad_token_id).long())
    if fault := fault_of(list(map(articles.decode, written.tolist(), read))):
        logger.warning(
            "Warning: the model's headlines for %d of its training articles are %s. "
            "Train for longer, on more rows, or at another learning rate.",
            len(read),
            fault,
        )


def fault_of(headlines: Sequence[str]) -> str | None:
    half = len(headlines) / 2
    if sum(SENTINEL in headline for headline in headlines) >= half:
        return f"sentinels such as {SENTINEL}0>"
    if sum(not any(map(str.isalpha, headline)) for headline in headlines) >= half:
        return "empty"
    return f"all the same: {headlines[0]}" if len(set(headlines)) == 1 else None
