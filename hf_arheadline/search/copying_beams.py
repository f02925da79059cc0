"""A model's side of the search, as two functions of plain tensors that torch or ONNX Runtime can run."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn


class Begin(nn.Module):
    """Read articles. Return where each copied slot's probability gathers, then the memory's tensors."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.encoder, self.vocab_size = model.encoder, model.config.vocab_size

    def forward(self, input_ids: Tensor) -> tuple[Tensor, ...]:
        memory = self.encoder(input_ids)
        tokens, generated = memory.copy_tokens, self.encoder.lexicon.generated.long()
        slots = torch.arange(len(generated) + tokens.shape[1], dtype=torch.int32, device=tokens.device)
        # Any one of a token's slots will do, but a generated slot keeps its own mass and so must win.
        copied = slots.new_zeros(tokens.shape[0], self.vocab_size)
        copied = copied.scatter_(1, tokens, slots[len(generated) :].expand_as(tokens)).gather(1, tokens)
        free = slots.new_full((self.vocab_size,), -1).scatter_(0, generated, slots[: len(generated)])[tokens]
        return torch.where(free >= 0, free, copied).long(), *memory.values()


class Step(nn.Module):
    """See `beam_search.Beams.advance`. `rest` is what `Begin` returned, then the decoder's state."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.lexicon, self.decoder, self.bias = model.encoder.lexicon, model.decoder, model.generator_bias
        self.memory_class = model.encoder.memory_class
        self.generator = self.lexicon.generator()  # (generator, width)

    def forward(
        self, tokens: Tensor, parents: Tensor, weights: Tensor, banned: Tensor, *rest: Tensor
    ) -> tuple[Tensor, ...]:
        gathering_slots, *memory = rest[: -len(self.decoder.state_sizes)]
        state = tuple(
            part.flatten(0, 1)[parents].to(self.bias) for part in rest[-len(self.decoder.state_sizes) :]
        )
        tokens = tokens[:, :, None]  # (articles, beams, one token)
        queries, copy_scores, state = self.decoder(self.memory_class(*memory), tokens, self.lexicon, state)
        scores = torch.cat([F.linear(queries, self.generator, self.bias).float(), copy_scores], -1)
        probs = scores.softmax(-1) * weights[:, :, None]  # (articles, beams, slots)
        generated, copied = probs.split([len(self.bias), gathering_slots.shape[1]], -1)
        probs = torch.cat([generated, 0 * copied], -1).scatter_add(
            2, gathering_slots[:, None].expand_as(copied), copied
        )
        probs = probs.flatten().scatter(0, banned, 0.0).reshape(-1, probs.shape[1] * probs.shape[2])
        return *probs.topk(2 * tokens.shape[1]), probs, *state


class Runner(NamedTuple):
    """`Begin` and `Step` on some runtime, and the ways between its arrays and numpy's."""

    begin: Callable[..., Any]
    step: Callable[..., Any]
    load: Callable[[np.ndarray], Any] = lambda array: array
    unload: Callable[[Any], np.ndarray] = lambda array: array


def torch_runner(model: Any) -> Runner:
    load = partial(torch.as_tensor, device=model.device)
    return Runner(Begin(model), Step(model), load, lambda tensor: tensor.cpu().numpy())


class ModelBeams:
    """See `beam_search.Beams`."""

    def __init__(self, runner: Runner, model: Any, input_ids: np.ndarray, width: int) -> None:
        self.runner = runner
        self.memory = runner.begin(runner.load(input_ids))
        self.generated = model.encoder.lexicon.generated.cpu().numpy()
        self.copied = runner.unload(self.memory[1])
        shapes = ((len(input_ids), width, size) for size in model.decoder.state_sizes)
        self.state = [runner.load(np.zeros(shape, np.float32)) for shape in shapes]

    def advance(self, *arrays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        runner = self.runner
        inputs = (*map(runner.load, arrays), *self.memory, *self.state)
        products, places, self.products, *self.state = runner.step(*inputs)
        return runner.unload(products), runner.unload(places)

    def all_products(self) -> np.ndarray:
        return self.runner.unload(self.products)

    def keep(self, articles: np.ndarray) -> None:
        self.copied = self.copied[articles]
        self.memory = [values[articles] for values in self.memory]
        self.state = [values[articles] for values in self.state]
