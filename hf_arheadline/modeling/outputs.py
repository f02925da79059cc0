"""What the networks hand on."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor
from transformers.utils import ModelOutput

REQUIRED: Any = None  # a ModelOutput's fields must default to None
State = tuple[Tensor, ...]  # a decoder's state between steps; each tensor is (articles, beams, ...)


@dataclass
class Memory(ModelOutput):
    """What an encoder leaves for its decoder. Every tensor has one row an article."""

    copy_tokens: Tensor = REQUIRED  # (articles, copied slots): the token that each one writes


@dataclass
class DecoderCache:
    """The state as the stock `generate()` carries it, with each beam as an article of its own."""

    state: State
    generator: Tensor  # (generator, width), which no step changes

    def reorder_cache(self, beams: Tensor) -> None:
        self.state = tuple(tensor.index_select(0, beams) for tensor in self.state)


@dataclass
class HeadlineOutput(ModelOutput):
    """`logits` are log-probabilities. With `loss_only` they are left out, which saves most of the time."""

    loss: Tensor | None = None
    logits: Tensor | None = None  # (rows, target, vocabulary)
    cache: DecoderCache | None = None
    # The attention, (rows, heads, target, source), where the model has one. Then, where it copies,
    # the probability of copying each of the article's tokens, (rows, 1, target, source).
    cross_attentions: tuple[Tensor, ...] | None = None
    decoder_attentions: None = None  # `generate()` asks for these two, which an LSTM does not have
    decoder_hidden_states: None = None
