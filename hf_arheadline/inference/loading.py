"""Open a model or an adapter by its folder or its Hub id."""

from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import snapshot_download

from ..bundled import model_path
from ..errors import InputError
from ..modeling.configuration import HeadlineConfig
from .auto import ADAPTER_BASE, AutoHeadlineModel
from .checkpoints import loading_quietly


def load_model(name: str, **settings: Any) -> tuple[Any, Any]:
    """Return the model and its tokenizer. An adapter comes merged into its base, as a plain model."""
    with loading_quietly(name := model_path(name)):
        source = adapter_folder(name) or name
        model = AutoHeadlineModel.from_pretrained(source, trust_remote_code=False, **settings)
        if isinstance(model.config, HeadlineConfig):
            # Without this file transformers goes on in silence, with defaults that print unknown tokens.
            transformers.GenerationConfig.from_pretrained(source)
        try:
            return model, transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        except TypeError:  # T5's class takes only a unigram tokenizer.json, and AraT5's is BPE
            return model, transformers.PreTrainedTokenizerFast.from_pretrained(source)


def load_pipeline(model: str, device: str | None = None) -> Any:
    if device and not getattr(torch, device.partition(":")[0]).is_available():
        raise InputError(f"torch finds no {device} device on this machine; leave out --device")
    network, tokenizer = load_model(model)
    with loading_quietly(model_path(model)):
        return transformers.pipeline("summarization", model=network, tokenizer=tokenizer, device=device)


def adapter_folder(name: str) -> str | None:
    """Where the adapter's files are, once fetched. None for a whole model."""
    if Path(name).exists():
        return name if Path(name, ADAPTER_BASE).is_file() else None
    found = transformers.utils.cached_file(
        name,
        ADAPTER_BASE,
        _raise_exceptions_for_missing_entries=False,
        _raise_exceptions_for_connection_errors=False,  # a cached model loads without the network
    )
    return snapshot_download(name, ignore_patterns=["checkpoint-*", "runs/*"]) if found else None
