"""The beam search of every tuned engine. It finds what the stock search finds, with less work.

Beams share one copy of their article's memory. Those of a copying model choose among the article's own
slots and not the whole vocabulary. An article leaves the batch as soon as its result can no longer change.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ..writing.interfaces import Found, Query
from .guarding import best_allowed
from .options import SearchOptions

TINY = float(np.finfo(np.float32).tiny)


class Beams(Protocol):
    """A model's state for a batch of articles. A flat index counts through articles, beams and slots."""

    generated: np.ndarray  # (generator,): the tokens of the first slots
    copied: np.ndarray  # (articles, copied slots): those of the others

    def advance(
        self, tokens: np.ndarray, parents: np.ndarray, weights: np.ndarray, banned: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Continue the flat beams `parents` with `tokens`, and multiply their probabilities by `weights`.

        All three are (articles, beams). The flat slots `banned` get no probability. Return the best
        products and their places among an article's beams × slots, both (articles, 2 × beams).
        """

    def all_products(self) -> np.ndarray:
        """Those of the last step, (articles, beams × slots)."""

    def keep(self, articles: np.ndarray) -> None:
        """Forget the other articles."""


def beam_search(
    beams: Beams, options: SearchOptions, queries: Sequence[Query] = (), prefix: Sequence[int] = ()
) -> list[list[Found]]:
    """Return each article's best sequences, best first. All start with `prefix`."""
    width, count = options.num_beams, len(beams.copied)
    slot_count = len(beams.generated) + beams.copied.shape[1]
    results = _Results(count, options)
    bans = _Bans(beams, options)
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
        if length <= len(prefix):  # which need not be in any slot
            paths[:, :, 0, length] = prefix[length - 1]
            continue
        if queries and queries[0].allows:
            waiting = [queries[article] for article in results.articles.tolist()]
            products, places = _best_allowed(beams, paths[:, :, 0, :length], waiting, options)
        scores = np.log(np.maximum(products, TINY)) + best  # (articles, 2 × beams)
        origins, slots = np.divmod(places, slot_count)
        tokens = _tokens_in(beams, rows, slots)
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
            bans.keep(len(unsettled))
    return results.best()


def _tokens_in(beams: Beams, rows: np.ndarray | int, slots: np.ndarray) -> np.ndarray:
    if not beams.copied.size:
        return beams.generated[slots]
    beyond = slots - len(beams.generated)
    free = beams.generated.take(slots, mode="clip")
    return np.where(beyond < 0, free, beams.copied[rows, np.maximum(beyond, 0)])


def _best_allowed(
    beams: Beams, prefixes: np.ndarray, queries: Sequence[Query], options: SearchOptions
) -> tuple[np.ndarray, np.ndarray]:
    """As `advance` returns them, among what each guard allows."""
    count, width, length = prefixes.shape
    products = beams.all_products().reshape(count, width, -1)
    best, places = np.zeros((count, 2 * width), np.float32), np.zeros((count, 2 * width), int)
    for row, query in enumerate(queries):
        slot_tokens = np.concatenate([beams.generated, beams.copied[row]])
        is_last = length == options.most_tokens
        choices = best_allowed(
            products[row], slot_tokens, prefixes[row].tolist(), query, options.eos_token_id, is_last
        )
        for rank, choice in enumerate(choices):
            best[row, rank], places[row, rank] = choice.product, choice.place
    return best, places


class _Results:
    """The finished sequences of each article, and the score that a running beam has to beat."""

    def __init__(self, count: int, options: SearchOptions) -> None:
        self.options = options
        self.finished: list[list[Found]] = [[] for _ in range(count)]
        self.articles = np.arange(count)  # of each row that is still searched
        self.to_enter = np.full(count, -np.inf)  # the worst of `num_beams` results, once there are as many
        self.to_matter = np.full(count, -np.inf)  # the worst result that will be returned

    def add(self, row: int, score: float, sequence: list[int]) -> None:
        options, finished = self.options, self.finished[self.articles[row]]
        finished.append(Found(score / (len(sequence) - 1) ** options.length_penalty, sequence))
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

    def best(self) -> list[list[Found]]:
        return [finished[: self.options.num_return_sequences] for finished in self.finished]


class _Bans:
    """The flat slots that may not come next."""

    def __init__(self, beams: Beams, options: SearchOptions) -> None:
        self.beams, self.options = beams, options
        self.slot_count = len(beams.generated) + beams.copied.shape[1]
        self.suppressed = np.isin(beams.generated, options.suppress_tokens, kind="sort").nonzero()[0]
        # A generated slot gathers the mass of its token's copies, so only the other tokens are looked for.
        self.only_copied = list(set(options.suppress_tokens).difference(beams.generated[self.suppressed]))
        self.keep(len(beams.copied))

    def keep(self, count: int) -> None:
        """Follow the beams, which now have so many articles."""
        firsts = self.slot_count * np.arange(count * self.options.num_beams).reshape(count, -1)
        self.always = (firsts[..., None] + self.suppressed).ravel()
        self.ends = firsts.ravel() + self.options.eos_token_id  # special tokens have the first slots
        if self.only_copied:
            rows, slots = np.isin(self.beams.copied, self.only_copied, kind="sort").nonzero()
            self.always = np.append(self.always, firsts[rows] + len(self.beams.generated) + slots[:, None])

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
