"""One step of a beam search under a guard, with some beams steered toward the tokens that are required."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from ..writing.interfaces import Query

TRIED_A_BEAM = 16  # the likeliest next tokens that are put to the guard


class Choice(NamedTuple):
    product: float
    place: int  # among the article's beams × slots
    tokens: list[int]


def best_allowed(
    products: np.ndarray,
    slot_tokens: np.ndarray,
    prefixes: list[list[int]],
    query: Query,
    end: int,
    is_last: bool,
) -> list[Choice]:
    """One article's next beams, with the ends among them. `products` is (beams, slots).

    The guard is asked no more than is needed. The slot of the token `end` is its id.
    """
    (width, slot_count), required = products.shape, query.required
    tried = min(TRIED_A_BEAM, slot_count - 1)
    choices = []
    for beam, prefix in enumerate(prefixes):
        slots = {end, *(-products[beam]).argpartition(tried)[:tried].tolist()}
        if (done := _progress(prefix, required)) < len(required):
            slots.update((slot_tokens == required[done]).nonzero()[0].tolist())
        for slot in sorted(slots):
            if product := float(products[beam, slot]):
                choices.append(Choice(product, beam * slot_count + slot, [*prefix, int(slot_tokens[slot])]))
    choices.sort(key=lambda choice: -choice.product)

    def going_on(choice: Choice) -> bool:
        return choice.tokens[-1] != end

    def allowed(choice: Choice) -> bool:
        return not query.allows or query.allows(choice.tokens, is_last or not going_on(choice))

    chosen: list[Choice] = []
    for choice in filter(allowed, _by_turns(choices, required)):
        chosen.append(choice)
        if sum(map(going_on, chosen)) == width:
            break
    # A steered beam is less likely than a free one, so its end would not rank among those that count.
    return sorted(chosen, key=lambda choice: (bool(required) and going_on(choice), -choice.product))


def _by_turns(choices: list[Choice], required: Sequence[int]) -> Iterator[Choice]:
    """Dynamic beam allocation (Post and Vilar, 2018): each degree of progress gets a share of the beams."""
    banks: dict[int, list[Choice]] = defaultdict(list)
    for choice in choices:
        banks[_progress(choice.tokens, required)].append(choice)
    whole = banks.pop(len(required), [])  # which gets two turns
    turns = zip_longest(whole[::2], whole[1::2], *(banks[done] for done in sorted(banks, reverse=True)))
    return filter(None, chain.from_iterable(turns))


def _progress(tokens: list[int], required: Sequence[int]) -> int:
    """How many of the required tokens stand in `tokens`: all of them, or the first ones at its end."""
    wanted, size = list(required), len(required)
    if not size or any(tokens[start : start + size] == wanted for start in range(len(tokens))):
        return size
    return next((done for done in range(size - 1, 0, -1) if tokens[-done:] == wanted[:done]), 0)
