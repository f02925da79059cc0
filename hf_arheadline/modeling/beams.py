"""A model's side of the search: one step for all beams, as a function of plain tensors."""

from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .outputs import Memory, State


class Step(nn.Module):
    """See `search.Beams.advance`."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.lexicon, self.decoder, self.bias = model.encoder.lexicon, model.decoder, model.generator_bias
        self.generator = self.lexicon(self.lexicon.generated)  # (generator, width)

    def forward(
        self,
        tokens: Tensor,
        parents: Tensor,
        weights: Tensor,
        banned: Tensor,
        homes: Tensor,
        memory: Memory,
        state: State,
    ) -> tuple[Tensor, ...]:
        beams, generated = tokens.shape[1], len(self.generator)
        state = tuple(part.flatten(0, 1)[parents] for part in state)
        tokens = tokens[:, :, None]  # (articles, beams, one step)
        queries, copy_scores, state = self.decoder(
            memory, tokens, self.lexicon.stems[tokens], self.lexicon.embed_few(tokens), state
        )
        scores = torch.cat([F.linear(queries, self.generator, self.bias).float(), copy_scores], -1)
        probs = scores.softmax(-1) * weights[:, :, None]  # (articles, beams, slots)
        copies = probs[..., generated:]
        probs = F.pad(probs[..., :generated], (0, copies.shape[2])).scatter_add(2, homes, copies)
        probs = probs.flatten().scatter(0, banned, 0.0).reshape(-1, beams * probs.shape[2])
        return *probs.topk(2 * beams), *state


def home_slots(slot_tokens: Tensor, generated: int, vocab_size: int) -> Tensor:
    """For each copied slot, the first slot of its article with the same token: (articles, copied slots)."""
    count, slots = slot_tokens.shape
    places = torch.arange(slots, dtype=torch.int32, device=slot_tokens.device).expand(count, -1)
    first = places.new_empty(count, vocab_size).scatter_reduce_(
        1, slot_tokens, places, "amin", include_self=False
    )
    return first.gather(1, slot_tokens[:, generated:]).long()


class ModelBeams:
    def __init__(self, model: Any, memory: Memory, width: int) -> None:
        self.step, self.memory, self.device = Step(model), memory, model.device
        self.state = model.decoder.start(memory, width)
        self.slot_tokens = memory.slot_tokens.cpu().numpy()
        homes = home_slots(memory.slot_tokens, len(model.generator_bias), model.config.vocab_size)
        self.homes = homes[:, None].expand(-1, width, -1)

    def advance(self, *arrays: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        tensors = (torch.as_tensor(array, device=self.device) for array in arrays)
        products, places, *self.state = self.step(*tensors, self.homes, self.memory, self.state)
        return products.cpu().numpy(), places.cpu().numpy()

    def keep(self, articles: np.ndarray) -> None:
        self.slot_tokens, self.homes = self.slot_tokens[articles], self.homes[articles]
        self.memory = type(self.memory)(**{name: values[articles] for name, values in self.memory.items()})
