"""Run the search's two functions in ONNX Runtime, which on a CPU is two to three times as fast.

The graphs are traced from the model's own modules, in float32, so they hold no logic of their own.
"""

import io
import warnings
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .copying_beams import Begin, Runner, Step
from .sessions import open_session


class TracedGraph:
    """A module whose tensors all have a free first axis: the articles, unless `axes` names another."""

    def __init__(self, module: nn.Module, example: tuple[Tensor, ...], axes: dict[int, str]) -> None:
        self.names = [f"input{place}" for place in range(len(example))]
        free = {name: {0: axes.get(place, "articles")} for place, name in enumerate(self.names)}
        graph: Any = io.BytesIO()
        with warnings.catch_warnings(action="ignore"):
            # The tracing exporter needs under a second, which matters because users wait for it.
            torch.onnx.export(
                module.eval(),
                example,
                graph,
                input_names=self.names,
                dynamic_axes=free,
                opset_version=18,
                dynamo=False,
            )

        # With every shape known, the operations on shapes fold away, which counts for one article.
        self.for_any, self.for_one = (
            open_session(graph.getvalue()),
            open_session(graph.getvalue(), articles=1),
        )
        self.used = [(self.names.index(input.name), input.name) for input in self.for_any.get_inputs()]
        self.outputs = [output.name for output in self.for_any.get_outputs()]

    def __call__(self, *arrays: np.ndarray) -> list[np.ndarray]:
        session = self.for_one if len(arrays[0]) == 1 else self.for_any
        return session.run(self.outputs, {name: arrays[place] for place, name in self.used})


@torch.no_grad()
def onnx_runner(model: Any, width: int) -> Runner:
    begin, step = Begin(model), Step(model)
    input_ids = torch.full((2, model.config.context_length), model.config.unk_token_id)
    beams = torch.zeros(2, width, dtype=torch.long)
    state = (torch.zeros(2, width, size) for size in model.decoder.state_sizes)
    example = (
        beams,
        beams.clone(),
        beams.float(),
        torch.zeros(3, dtype=torch.long),
        *begin(input_ids),
        *state,
    )
    return Runner(TracedGraph(begin, (input_ids,), {}), TracedGraph(step, example, {3: "banned"}))
