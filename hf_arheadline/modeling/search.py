"""The beam search of every custom model. It finds what the stock search finds, with less work.

Beams share one copy of their article's memory. They choose among the article's own slots and not the
whole vocabulary. An article leaves the batch as soon as its result can no longer change.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from .search_options import SearchOptions

TINY = float(np.finfo(np.float32).tiny)


class Beams(Protocol):
    """A model's state for a batch of articles. A flat index counts through articles, beams and slots."""

    slot_tokens: np.ndarray  # (articles, slots)

    def advance(
        self, tokens: np.ndarray, parents: np.ndarray, weights: np.ndarray, banned: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Continue the flat beams `parents` with `tokens`, and multiply their probabilities by `weights`.

        All three are (articles, beams). The flat slots `banned` get no probability. Return the best
        products and their places among an article's beams × slots, both (articles, 2 × beams).
        """

    def keep(self, articles: np.ndarray) -> None:
        """Forget the other articles."""


def beam_search(beams: Beams, options: SearchOptions) -> list[list[list[int]]]:
    """Return each article's best sequences of tokens, best first."""
    width, (count, slot_count) = options.num_beams, beams.slot_tokens.shape
    results = _Results(count, options)
    bans = _Bans(beams.slot_tokens, options)
    rows = np.arange(count)[:, None]  # (articles, 1)
    origins = np.zeros((count, width), int)  # the beam that each one continues
    scores = np.full((count, width), -1e9, np.float32)
    scores[:, 0] = 0  # the beams start alike, so only one of them counts
    # Each beam's tokens, and the slots that they came from: (articles, beams, 2, length)
    paths = np.full((count, width, 2, options.most_tokens + 1), options.decoder_start_token_id)

    for length in range(1, options.most_tokens + 1):
        best = scores[:, :1]
        products, places = beams.advance(
            paths[:, :, 0, length - 1],
            rows * width + origins,
            np.exp(scores - best),
            bans.at(paths[..., :length]),
        )
        scores = np.log(np.maximum(products, TINY)) + best  # (articles, 2 × beams)
        origins, slots = np.divmod(places, slot_count)
        tokens = beams.slot_tokens[rows, slots]
        ends = (tokens == options.eos_token_id) | (length == options.most_tokens)
        going_on = np.s_[:, :width]
        if ends.any():
            for row, rank in zip(*ends[:, :width].nonzero(), strict=True):
                sequence = [*paths[row, origins[row, rank], 0, :length].tolist(), int(tokens[row, rank])]
                results.add(row, float(scores[row, rank]), sequence)
            going_on = (rows, ends.argsort(axis=1, kind="stable")[:, :width])  # type: ignore[assignment]
        scores, origins = scores[going_on], origins[going_on]
        paths = paths[rows, origins]
        paths[:, :, 0, length], paths[:, :, 1, length] = tokens[going_on], slots[going_on]

        unsettled = results.unsettled(scores[:, 0], length)
        if len(unsettled) == 0:
            break
        if len(unsettled) < len(rows):
            scores, origins, paths = scores[unsettled], origins[unsettled], paths[unsettled]
            rows = rows[: len(unsettled)]
            beams.keep(unsettled)
            results.keep(unsettled)
            bans = _Bans(beams.slot_tokens, options)
    return results.best()


class _Results:
    """The finished sequences of each article, and the score that a running beam has to beat."""

    def __init__(self, count: int, options: SearchOptions) -> None:
        self.options = options
        self.finished: list[list[tuple[float, list[int]]]] = [[] for _ in range(count)]
        self.articles = np.arange(count)  # of each row that is still searched
        self.to_enter = np.full(count, -np.inf)  # the worst of `num_beams` results, once there are as many
        self.to_matter = np.full(count, -np.inf)  # the worst result that will be returned

    def add(self, row: int, score: float, sequence: list[int]) -> None:
        options, finished = self.options, self.finished[self.articles[row]]
        finished.append((score / (len(sequence) - 1) ** options.length_penalty, sequence))
        finished.sort(key=lambda result: -result[0])
        if len(finished) >= options.num_return_sequences:
            self.to_matter[row] = finished[options.num_return_sequences - 1][0]
        if len(finished) < options.num_beams:
            return
        if options.early_stopping is True or options.num_beams == 1:
            self.to_enter[row] = np.inf
        elif options.early_stopping != "never":
            self.to_enter[row] = finished[options.num_beams - 1][0]

    def unsettled(self, best: np.ndarray, length: int) -> np.ndarray:
        """The rows that neither the stock rule nor the exact bound on a beam's final score can stop."""
        penalty = self.options.length_penalty
        kindest = max(length**penalty, self.options.most_tokens**penalty)
        settled = (best / length**penalty <= self.to_enter) | (best / kindest <= self.to_matter)
        return (~settled).nonzero()[0]

    def keep(self, rows: np.ndarray) -> None:
        self.articles = self.articles[rows]
        self.to_enter, self.to_matter = self.to_enter[rows], self.to_matter[rows]

    def best(self) -> list[list[list[int]]]:
        count = self.options.num_return_sequences
        return [[sequence for _, sequence in finished[:count]] for finished in self.finished]


class _Bans:
    """The flat slots that may not come next."""

    def __init__(self, slot_tokens: np.ndarray, options: SearchOptions) -> None:
        self.options, self.slot_count = options, slot_tokens.shape[1]
        self.always = self._holding(slot_tokens, options.suppress_tokens)
        self.ends = self._holding(slot_tokens, [options.eos_token_id] * (options.fewest_tokens > 0))

    def _holding(self, slot_tokens: np.ndarray, tokens: Sequence[int]) -> np.ndarray:
        rows, slots = np.isin(slot_tokens, tokens, kind="sort").nonzero()
        beams = rows[:, None] * self.options.num_beams + np.arange(self.options.num_beams)
        return (beams * self.slot_count + slots[:, None]).ravel()

    def at(self, paths: np.ndarray) -> np.ndarray:
        length, size = paths.shape[-1], self.options.no_repeat_ngram_size
        banned = [self.always, self.ends] if length <= self.options.fewest_tokens else [self.always]
        if size and length > size:
            tokens, slots = paths.reshape(-1, 2, length).transpose(1, 0, 2)  # (articles × beams, length)
            # Where the last size - 1 tokens have stood before, what followed them there is banned.
            repeats = np.ones((len(tokens), length - size), bool)
            for back in range(1, size):
                repeats &= tokens[:, size - back : length - back] == tokens[:, -back, None]
            beams, places = repeats.nonzero()
            banned.append(beams * self.slot_count + slots[beams, places + size])
        return np.concatenate(banned)
