"""The stock `generate()` behind the tuned search's interface: for stock classes, and for sampling."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import LogitsProcessor, LogitsProcessorList

from ..writing.interfaces import Allows, Found, Query, Settings
from .guarding import TRIED_A_BEAM

ALLOWED_A_BEAM = 4


class _Guarding(LogitsProcessor):
    """Leaves each beam the likeliest tokens that its guard allows. A beam with none is ended."""

    def __init__(self, guards: Sequence[Allows], ends: list[int]) -> None:
        self.guards, self.ends = guards, ends

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        likeliest = scores.topk(min(TRIED_A_BEAM, scores.shape[1])).indices.tolist()  # (rows, tried)
        kept = torch.full_like(scores, -torch.inf)
        for row, (start, tokens) in enumerate(zip(input_ids.tolist(), likeliest, strict=True)):
            allows = self.guards[row * len(self.guards) // len(scores)]
            allowed: list[int] = []
            for token in dict.fromkeys([*self.ends, *tokens]):
                if len(allowed) <= ALLOWED_A_BEAM and allows([*start, token], token in self.ends):
                    allowed.append(token)
            kept[row, allowed] = scores[row, allowed]
            if kept[row].isinf().all():
                kept[row, self.ends] = -1e4
        return kept


def stock_search(
    model: Any,
    input_ids: Tensor,
    settings: Settings,
    queries: Sequence[Query] = (),
    prefix: Sequence[int] = (),
) -> list[list[Found]]:
    """Without `output_scores`, which needs several beams and keeps every step's logits, all scores are 0."""
    config, settings = model.generation_config, dict(settings)
    ends = config.eos_token_id if isinstance(config.eos_token_id, list) else [config.eos_token_id]
    if guards := [query.allows for query in queries if query.allows]:
        others = settings.get("logits_processor", ())
        settings["logits_processor"] = LogitsProcessorList([*others, _Guarding(guards, ends)])
    if prefix:
        forced = [] if config.forced_bos_token_id is None else [config.forced_bos_token_id]
        start = [config.decoder_start_token_id, *forced, *prefix]
        settings["decoder_input_ids"] = torch.tensor([start] * len(input_ids), device=input_ids.device)
    settings["return_dict_in_generate"], scored = True, settings.get("output_scores")
    mask = (input_ids != config.pad_token_id).long()
    output = model.generate(input_ids=input_ids, attention_mask=mask, **settings)
    sequences = output.sequences.tolist()
    scores = output.sequences_scores.tolist() if scored else [0.0] * len(sequences)
    found, count = list(map(Found, scores, sequences)), len(sequences) // len(input_ids)
    return [found[first : first + count] for first in range(0, len(found), count)]


def pad(rows: Sequence[Sequence[int]], value: int) -> Tensor:
    padded = np.full((len(rows), max(map(len, rows))), value, np.int64)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(padded)
