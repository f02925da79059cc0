"""Choose where a search runs: in torch at first, and in ONNX Runtime once compiling is worth a second."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import torch
import torch.nn.functional as F
from torch import Tensor
from transformers.utils import logging

from ..writing.interfaces import Found, Query
from .beam_search import beam_search
from .copying_beams import ModelBeams, Runner, torch_runner
from .options import SearchOptions
from .sessions import in_parts
from .traced import onnx_runner

# Work is counted in articles and not in seconds, so that the same calls always take the same path.
WORK_BEFORE_COMPILING = 200
WORK_OF_A_CALL = 7
logger = logging.get_logger("transformers.generation.headlines")


@dataclass
class _Compiled:
    """The graphs of one state of a model's weights, for one number of beams."""

    stamp: list[Any] = field(default_factory=list)
    work: int = 0
    tried: bool = False
    runner: Runner | None = None


_COMPILED: WeakKeyDictionary[Any, dict[int, _Compiled]] = WeakKeyDictionary()
_COMPILING = Lock()  # the exporter keeps its state in globals


def run_search(
    model: Any,
    input_ids: Tensor,
    options: SearchOptions,
    queries: Sequence[Query] = (),
    prefix: Sequence[int] = (),
) -> list[list[Found]]:
    config, width = model.config, options.num_beams
    cut = input_ids[:, : config.context_length].long()
    articles = F.pad(cut, (0, config.context_length - cut.shape[1]), value=config.pad_token_id).cpu().numpy()
    compiled = _compiled(model, width)
    compiled.work += WORK_OF_A_CALL + len(articles)
    if compiled.work >= WORK_BEFORE_COMPILING and not compiled.tried:
        _compile(model, width, compiled)

    def search(runner: Runner, rows: Sequence[int]) -> list[list[Found]]:
        part = slice(rows[0], rows[-1] + 1)
        return beam_search(ModelBeams(runner, model, articles[part], width), options, queries[part], prefix)

    if (runner := compiled.runner) is None:
        with torch.inference_mode():
            return search(torch_runner(model), range(len(articles)))
    return in_parts(partial(search, runner), range(len(articles)), torch.get_num_threads())


def compile_search(model: Any, width: int) -> bool:
    compiled = _compiled(model, width)
    _compile(model, width, compiled)
    return compiled.runner is not None


def weights_stamp(model: Any) -> list[Any]:
    """Changes with the model's config and weights. A last value shows edits that bypass the version."""
    stamp: list[Any] = [dict(vars(model.config))]
    for module in model.modules():
        stamp.append(id(module))
        for tensor in (*module._parameters.values(), *module._buffers.values()):
            if tensor is not None:
                version = None if tensor.is_inference() else tensor._version
                stamp += (tensor.data_ptr(), version, tensor.is_cpu and tensor.reshape(-1)[-1].item())
    return stamp


def _compiled(model: Any, width: int) -> _Compiled:
    stamp, by_width = weights_stamp(model), _COMPILED.setdefault(model, {})
    if any(compiled.stamp != stamp for compiled in by_width.values()):
        by_width.clear()
    return by_width.setdefault(width, _Compiled(stamp))


def _compile(model: Any, width: int, compiled: _Compiled) -> None:
    # An adapter can be switched off without any change to the weights, which a graph would not follow.
    has_adapter = any(hasattr(module, "base_layer") for module in model.modules())
    with _COMPILING:
        tried, compiled.tried = compiled.tried, True
        if tried or has_adapter or model.device.type != "cpu" or model.dtype != torch.float32:
            return
        try:
            compiled.runner = onnx_runner(model, width)
        except Exception as error:  # as where onnxruntime is not installed: only speed is lost
            logger.warning(f"The search stays in torch, because ONNX Runtime cannot take it: {error}")
