"""The word judge: a small network that finds the false word in an editor's headline.

The judge of `judge.py` knows a model's faults. An editor's are others: fluent Arabic with one fact changed.
"""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors.numpy import load_file

from ..bundled import STARTER
from ..writing.alignment import Alignment
from .converted import bundled_judge
from .word_features import Encoded, ModelView, prediction_features, word_features

WEIGHTS = Path(STARTER, "word-judge.safetensors")
MOST_TOKENS = 48  # of a headline
SENTENCES_READ = 3


class Doubt(NamedTuple):
    false: float  # the probability that the headline is false, where half of all headlines are
    word: int  # the place of the word that is most likely at fault


def doubt_of(pair: Alignment, view: ModelView) -> Doubt:
    logits = word_logits(_weights(), *word_features(pair, view))
    return Doubt(float(1 / (1 + np.exp(-np.logaddexp.reduce(logits)))), int(logits.argmax()))


def word_logits(weights: Mapping[str, np.ndarray], numbers: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """The network of scripts/train_word_judge.py, without torch. Returns (words,)."""

    def linear(layer: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ weights[f"{layer}.weight"].T + weights[f"{layer}.bias"]

    numbers = (numbers - weights["numbers_mean"]) / weights["numbers_scale"]
    vectors = (vectors - weights["vectors_mean"]) / weights["vectors_scale"]
    own, nearest = linear("own", vectors[:, 0]), linear("nearest", vectors[:, 1])
    words = np.maximum(
        linear("word", np.hstack([numbers, own, nearest, own * nearest])), 0
    )  # (words, hidden)
    padded, whole = np.pad(words, ((1, 1), (0, 0))), np.broadcast_to(words.max(0), words.shape)
    in_context = linear("context", np.hstack([words, padded[:-2], padded[2:], whole]))
    return linear("output", np.maximum(in_context, 0))[:, 0]


class Viewer:
    """Shows headlines to the starter. One viewer serves one article, and encodes each passage once."""

    def __init__(self) -> None:
        self.judge = bundled_judge()
        self.read = cache(self.judge.tokens.read)

    def __call__(self, pair: Alignment) -> ModelView:
        search, text = self.judge.search, pair.headline.text
        passage, tokens = self.read(closest_sentences(pair)), self.judge.tokens.backend.encode(text)
        kept = [*range(min(len(tokens), MOST_TOKENS) - 1), -1]
        ids, encoding = np.array(tokens.ids)[kept], search.encode(passage.ids, passage.encodings)
        return ModelView(
            Encoded(np.array(passage.ids), encoding[0][0]),
            Encoded(ids, search.encode(ids.tolist(), {})[0][0]),
            np.array(tokens.offsets)[kept],
            prediction_features(
                search.next_token_probs(encoding, ids[:-1].tolist()), ids, np.array(passage.ids)
            ),
            self.judge(passage, [text])[0],
        )


def closest_sentences(pair: Alignment) -> tuple[str, ...]:
    """A few of the article's. Each has the most words of the headline that those before it lack."""
    article, first = pair.article, pair.article.sentence(0)
    words_in: dict[range, set[int]] = defaultdict(set, {first: set()})
    for index, places in enumerate(pair.matches):
        for place in places:
            words_in[article.sentence(place)].add(index)
    chosen: list[range] = []
    covered: set[int] = set()
    while words_in and len(chosen) < SENTENCES_READ:
        chosen.append(max(words_in, key=lambda one: (len(words_in[one] - covered), -one.start)))
        covered |= words_in.pop(chosen[-1])
    return tuple(article.quote(one.start, min(one.stop, len(article)) - 1) for one in chosen)


@cache
def _weights() -> dict[str, np.ndarray]:
    return {name: value.astype(np.float32) for name, value in load_file(WEIGHTS).items()}
