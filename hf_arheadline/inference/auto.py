"""The class through which `pipeline("summarization")` and the commands open a model."""

from pathlib import Path
from typing import Any

from transformers import AutoModelForSeq2SeqLM

from ..modeling.metadata import Metadata
from .checkpoints import ADAPTER_BASE, NO_HUB_KERNELS, weights_digest


class AutoHeadlineModel(AutoModelForSeq2SeqLM):
    @classmethod
    def from_pretrained(cls, name: str | Path, **kwargs: Any) -> Any:
        """An adapter's folder gives its base, with the adapter merged in."""
        if not Path(name, ADAPTER_BASE).is_file():
            return AutoModelForSeq2SeqLM.from_pretrained(name, **NO_HUB_KERNELS | kwargs)
        from .adapters import Adapter  # peft is slow to import

        model, dtype = Adapter.open(name).merge(), kwargs.get("dtype")
        model.config.origin = {
            **(Metadata.of(model.config).origin or {}),
            "weights_digest": weights_digest(model),
        }
        return model if dtype in (None, "auto") else model.to(dtype)
