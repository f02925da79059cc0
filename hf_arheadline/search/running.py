"""Choose where a search runs: in torch at first, and in ONNX Runtime once compiling is worth a second."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import torch
import torch.nn.functional as F
from torch import Tensor
from transformers.utils import logging

from .beam_search import Allows, Found, beam_search
from .copying_beams import ModelBeams, Runner, torch_runner
from .options import SearchOptions
from .traced import onnx_runner

# Work is counted in articles and not in seconds, so that the same calls always take the same path.
WORK_BEFORE_COMPILING = 200
WORK_OF_A_CALL = 7
ARTICLES_A_THREAD = 16  # at a time, so that a large batch is shared out evenly in bounded memory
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
    guards: Sequence[Allows] = (),
    opening: Sequence[int] = (),
) -> list[list[Found]]:
    config, width = model.config, options.num_beams
    cut = input_ids[:, : config.context_length].long()
    articles = F.pad(cut, (0, config.context_length - cut.shape[1]), value=config.pad_token_id).cpu().numpy()
    compiled = _compiled(model, width)
    compiled.work += WORK_OF_A_CALL + len(articles)
    if compiled.work >= WORK_BEFORE_COMPILING and not compiled.tried:
        _compile(model, width, compiled)

    def search(runner: Runner, part: slice) -> list[list[Found]]:
        return beam_search(ModelBeams(runner, model, articles[part], width), options, guards[part], opening)

    if (runner := compiled.runner) is None:
        with torch.inference_mode():
            return search(torch_runner(model), slice(None))
    threads = min(torch.get_num_threads(), len(articles))
    count = threads * -(-len(articles) // (threads * ARTICLES_A_THREAD))
    parts = [slice(*ends) for ends in pairwise(len(articles) * part // count for part in range(count + 1))]
    if threads == 1:
        return [best for part in parts for best in search(runner, part)]
    with ThreadPoolExecutor(threads) as pool:
        return [best for found in pool.map(search, [runner] * len(parts), parts) for best in found]


def compile_search(model: Any, width: int) -> bool:
    compiled = _compiled(model, width)
    _compile(model, width, compiled)
    return compiled.runner is not None


def _compiled(model: Any, width: int) -> _Compiled:
    """What is known for the weights as they are now. A last value shows edits that bypass the version."""
    stamp: list[Any] = [dict(vars(model.config))]
    for module in model.modules():
        stamp.append(id(module))
        for tensor in (*module._parameters.values(), *module._buffers.values()):
            if tensor is not None and tensor.is_cpu:
                version = None if tensor.is_inference() else tensor._version
                stamp += (tensor.data_ptr(), version, tensor.reshape(-1)[-1].item())
    by_width = _COMPILED.setdefault(model, {})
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
