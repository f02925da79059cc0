"""The search of a torch model, on the fastest engine that takes the model and the settings."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

import torch
from safetensors.numpy import load_file

from ..writing.interfaces import Found, Query, Settings
from .decoders import has_decoder
from .device_search import decoder_search
from .onnx_search import OnnxSearch
from .options import SearchOptions
from .running import run_search, weights_stamp
from .sessions import Cores
from .stock_search import pad, stock_search
from .transformer_graphs import convert, is_convertible


class ModelSearch:
    """Without `quantize`, a converted model keeps its float32 arithmetic. `judge` is a judge's weights."""

    def __init__(self, model: Any, quantize: bool = True, judge: Path | None = None) -> None:
        self.model, self.quantize, self.judge = model, quantize, judge
        self.cores = Cores(torch.get_num_threads)
        self._stamp: list[Any] = []
        self._converted: OnnxSearch | None = None
        self._converting = Lock()

    @property
    def defaults(self) -> Settings:
        return vars(self.model.generation_config)

    @property
    def copies(self) -> bool:
        """Whether the model is one of ours that scores slots."""
        return hasattr(self.model, "compile_search")

    def __call__(
        self, queries: Sequence[Query], settings: Settings, prefix: Sequence[int] = ()
    ) -> list[list[Found]]:
        options = SearchOptions.of(self.defaults, settings)
        if options and self._converted and self.model.device.type == "cpu":
            return self._converted(queries, settings, prefix)
        input_ids = pad([query.ids for query in queries], self.defaults["pad_token_id"])
        if options and self.copies:
            return run_search(self.model, input_ids, options, queries, prefix)
        if options and has_decoder(self.model):
            return decoder_search(self.model, input_ids.to(self.model.device), options, queries, prefix)
        return stock_search(self.model, input_ids.to(self.model.device), settings, queries, prefix)

    def refresh(self) -> OnnxSearch | None:
        """Convert the model for ONNX Runtime if it can be, and again if its weights have changed."""
        model = self.model
        with self._converting:
            if not self._can_convert():
                self._converted, self._stamp = None, []
            elif (stamp := weights_stamp(model)) != self._stamp:
                weights = {
                    name: value.float().numpy(force=True) for name, value in model.state_dict().items()
                }
                config, judge = model.config.to_dict(), load_file(self.judge) if self.judge else None
                graphs = convert(config, weights, judge, self.quantize)
                self._converted, self._stamp = OnnxSearch(config, self.defaults, graphs, self.cores), stamp
            if self._converted:
                self._converted.defaults = self.defaults
            return self._converted

    def _can_convert(self) -> bool:
        model = self.model
        is_installed = all(map(find_spec, ("onnx", "onnxruntime")))
        # An adapter can be switched off without any change to the weights, which a graph would not follow.
        is_plain = not hasattr(model, "peft_config")
        is_needed = model.device.type == "cpu" or self.judge is not None  # a judge always runs on the CPU
        return is_installed and is_plain and is_needed and is_convertible(model.config.to_dict())
