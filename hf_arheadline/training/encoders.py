"""Load a pretrained BERT or RoBERTa encoder, cut to what the recipe asks for."""

from typing import Any

import numpy as np
import torch
from datasets import Dataset
from transformers import AutoTokenizer

from ..errors import InputError
from ..inference.checkpoints import load_part, opening
from ..text.pretrained import keep_spelling
from .arguments import ModelArguments

ENCODERS = ("bert", "roberta", "xlm-roberta", "camembert")
MOST_UNKNOWN = 0.05  # of the words
ROWS_TRIED, WORDS_TRIED = 200, 50


def check_encoder(config: Any, arguments: ModelArguments) -> None:
    name = arguments.model_name_or_path
    if config.model_type not in ENCODERS:
        hint = ". The recipes finetune and arat5-lora take it" if config.is_encoder_decoder else ""
        raise InputError(f"{name} is a {config.model_type} model, and no BERT or RoBERTa encoder{hint}")
    if (arguments.keep_layers or 0) > config.num_hidden_layers:
        raise InputError(f"keep_layers is {arguments.keep_layers}, and {name} has {config.num_hidden_layers}")


def load_encoder(rows: Dataset, arguments: ModelArguments) -> tuple[Any, Any]:
    name = arguments.model_name_or_path
    with opening(name):
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    # The pointer model writes in tokens of its own, so its reader may be blind to hamza.
    keep_spelling(tokenizer, may_strip=arguments.architecture == "warm-pointer")
    check_coverage(tokenizer, rows, name)
    encoder, missing = load_part(name, arguments.keep_layers)
    if lacking := sorted(weight for weight in missing if not weight.startswith("pooler.")):
        raise InputError(f"{name} lacks {len(lacking)} of the encoder's weights, such as {lacking[0]}")
    return encoder, tokenizer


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


def keep_pieces(encoder: Any, kept: np.ndarray) -> None:
    """Leave only these rows of the embedding, in this order."""
    table = encoder.get_input_embeddings()
    rows = table.weight.detach()[kept]
    encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(rows, False, table.padding_idx))
    encoder.config.vocab_size = len(kept)


def freeze_unused(model: Any, freeze_encoder: bool) -> None:
    """Freeze a BERT's pooler, which nothing reads, and on request the whole pretrained encoder."""
    encoder = model.get_encoder()
    encoder = getattr(encoder, "reader", encoder)
    if freeze_encoder:
        encoder.requires_grad_(False)
    elif getattr(encoder, "pooler", None) is not None:
        encoder.pooler.requires_grad_(False)
