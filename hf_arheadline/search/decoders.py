"""A torch model over the whole vocabulary, one token at a time, for either beam search."""

from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor
from transformers import DynamicCache, EncoderDecoderCache

from .options import SearchOptions

STOCK_TYPES = ("bart", "marian")


class Decoder(Protocol):
    def step(self, tokens: Tensor, origins: Tensor) -> Tensor:
        """Continue each article's beams `origins` with `tokens`: (rows, beams) to (rows, beams, logits)."""

    def keep(self, rows: Tensor) -> None:
        """Forget the other articles."""


def has_decoder(model: Any) -> bool:
    return hasattr(model, "start_decoding") or model.config.model_type in STOCK_TYPES


def start_decoding(model: Any, input_ids: Tensor, options: SearchOptions) -> Decoder:
    if model.config.model_type in STOCK_TYPES:
        return StockDecoder(model, input_ids, options)
    return model.start_decoding(input_ids, options)


class StockDecoder:
    """It is given whole masks, because transformers waits for the device to inspect any other kind."""

    def __init__(self, model: Any, input_ids: Tensor, options: SearchOptions) -> None:
        self.model, self.beams = model, options.num_beams
        is_real = input_ids != options.pad_token_id
        states = model.get_encoder()(input_ids, is_real).last_hidden_state
        padding = torch.zeros_like(states[..., 0]).masked_fill(~is_real, -torch.inf)
        self.states = states.repeat_interleave(self.beams, 0)  # (rows × beams, source, width)
        self.padding = padding[:, None, None].repeat_interleave(self.beams, 0)
        self.cache = EncoderDecoderCache(DynamicCache(), DynamicCache())

    def step(self, tokens: Tensor, origins: Tensor) -> Tensor:
        firsts = self.beams * torch.arange(len(tokens), device=tokens.device)
        self.cache.self_attention_cache.reorder_cache((firsts[:, None] + origins).flatten())
        outputs = self.model(
            encoder_outputs=(self.states,),
            attention_mask=self.padding,
            decoder_input_ids=tokens.reshape(-1, 1),
            decoder_attention_mask=self.padding.new_zeros(1, 1, 1, self.cache.get_seq_length() + 1),
            cache=self.cache,
            use_cache=True,
        )
        return outputs.logits.view(*tokens.shape, -1)

    def keep(self, rows: Tensor) -> None:
        beams = (self.beams * rows[:, None] + torch.arange(self.beams, device=rows.device)).flatten()
        self.states, self.padding = self.states[beams], self.padding[beams]
        self.cache.reorder_cache(beams)


class DecoderBeams:
    """See `beam_search.Beams`, which asks the guards at every token. Each token has a slot."""

    def __init__(self, model: Any, input_ids: Tensor, options: SearchOptions) -> None:
        self.decoder, self.device = start_decoding(model, input_ids, options), input_ids.device
        self.generated, self.copied = np.arange(model.config.vocab_size), np.zeros((len(input_ids), 0), int)

    def advance(
        self, tokens: np.ndarray, parents: np.ndarray, weights: np.ndarray, banned: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        beams = tokens.shape[1]
        probs = self.decoder.step(self._tensor(tokens), self._tensor(parents % beams)).float().softmax(2)
        probs.view(-1)[self._tensor(banned)] = 0
        self.products = (probs * self._tensor(weights)[..., None]).flatten(1)
        best, places = self.products.topk(2 * beams)
        return best.numpy(force=True), places.numpy(force=True)

    def all_products(self) -> np.ndarray:
        return self.products.numpy(force=True)

    def keep(self, articles: np.ndarray) -> None:
        self.copied = self.copied[articles]
        self.decoder.keep(self._tensor(articles))

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.tensor(array, device=self.device)
