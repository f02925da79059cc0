"""The beam search of a BART or a Marian model in ONNX Runtime. It needs no torch."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..writing.interfaces import Found, Query, Settings
from .beam_search import beam_search
from .options import SearchOptions
from .sessions import Cores, Sessions
from .transformer_graphs import Config

MASKED = np.float32(-1e9)


class OnnxSearch:
    """`graphs` are those of `transformer_graphs.convert`."""

    def __init__(self, config: Config, defaults: Settings, graphs: Sequence[bytes], cores: Cores) -> None:
        self.config, self.defaults = config, defaults
        self.encoder, self.step, *judge = (Sessions(graph, cores) for graph in graphs)
        self.judge = judge[0] if judge else None

    def __call__(
        self, queries: Sequence[Query], settings: Settings, prefix: Sequence[int] = ()
    ) -> list[list[Found]]:
        if (options := SearchOptions.of(self.defaults, settings)) is None:
            raise ValueError(f"these settings do not fit together or need transformers: {dict(settings)}")
        if options.most_tokens > (places := self.config["max_position_embeddings"]):
            options = replace(options, max_new_tokens=places)
        encodings = [self.encode(query.ids, query.encodings) for query in queries]
        return beam_search(TransformerBeams(self, encodings, options.num_beams), options, queries, prefix)

    def encode(self, ids: Sequence[int], kept: dict[Any, Any]) -> list[np.ndarray]:
        """The article's states, then each decoder layer's keys and values, all (1, source, width)."""
        tokens = np.array([ids[: self.config["max_position_embeddings"]]])
        if (key := (self, *ids)) not in kept:
            kept[key] = self.encoder(tokens, np.arange(tokens.shape[1])[None])
        return kept[key]

    def next_token_probs(self, encoding: list[np.ndarray], tokens: Sequence[int]) -> np.ndarray:
        """(tokens, vocabulary), in one step: each token is a beam, which sees the beams before it."""
        count, beams = len(tokens), TransformerBeams(self, [encoding], len(tokens))
        causal, banned = np.triu(np.full((1, 1, count, count), MASKED), 1), np.zeros(0, int)
        inputs = (np.array([tokens]), np.arange(count)[None], causal, beams.padding, banned, np.array([1]))
        return self.step(*inputs, *beams.memory, *beams.cache)[2][0]


class TransformerBeams:
    """See `beam_search.Beams`. Every token of the vocabulary has a slot, and none is copied."""

    def __init__(self, search: OnnxSearch, encodings: Sequence[list[np.ndarray]], width: int) -> None:
        config, count = search.config, len(encodings)
        heads, self.step = config["decoder_attention_heads"], search.step
        self.generated, self.copied = np.arange(config["vocab_size"]), np.zeros((count, 0), int)
        # All are padded to the model's own length, so that a row's sums ignore its neighbours.
        lengths = np.array([encoding[0].shape[1] for encoding in encodings])
        source, head_width = max(config["context_length"], *lengths), config["d_model"] // heads
        self.memory = [np.zeros((count, heads, source, head_width), np.float32) for _ in encodings[0][1:]]
        for row, (length, encoding) in enumerate(zip(lengths, encodings, strict=True)):
            for padded, values in zip(self.memory, encoding[1:], strict=True):
                padded[row, :, :length] = values.reshape(length, heads, head_width).swapaxes(0, 1)
        is_padding = np.arange(source) >= lengths[:, None, None, None]
        self.padding = (is_padding * MASKED).repeat(width, 2)  # (articles, 1, beams, source)
        self.cache = [np.zeros((count, heads, 0, head_width), np.float32)] * len(self.memory)
        self.ancestors = np.zeros((count, 1, width, 0), np.float32)  # 0 at a beam's own entries of the cache
        self.itself = (1 - np.eye(width, dtype=np.float32)) * MASKED

    def advance(
        self, tokens: np.ndarray, parents: np.ndarray, weights: np.ndarray, banned: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        (count, width), seen = tokens.shape, self.ancestors.shape[3]
        ancestors = np.empty((count, 1, width, seen + width), np.float32)
        ancestors[:, 0, :, :seen] = self.ancestors.reshape(count * width, seen)[parents]
        ancestors[..., seen:] = self.itself
        self.ancestors, self.weights = ancestors, weights[..., None]
        place, tried = np.array([[seen // width]]), np.array([min(2 * width, len(self.generated))])
        inputs = (tokens, place, ancestors, self.padding, banned, tried, *self.memory, *self.cache)
        best, slots, self.probs, *self.cache = self.step(*inputs)  # (articles, beams, tried) twice
        products = (best * self.weights).reshape(count, -1)
        places = (slots + len(self.generated) * np.arange(width)[:, None]).reshape(count, -1)
        chosen = np.arange(count)[:, None], (-products).argsort(kind="stable")[:, : 2 * width]
        return products[chosen], places[chosen]

    def all_products(self) -> np.ndarray:
        return (self.probs * self.weights).reshape(len(self.probs), -1)

    def keep(self, articles: np.ndarray) -> None:
        self.copied, self.padding = self.copied[articles], self.padding[articles]
        self.ancestors = self.ancestors[articles]
        self.memory = [values[articles] for values in self.memory]
        self.cache = [values[articles] for values in self.cache]
