"""The stock beam search in tensors alone, so that a GPU is not kept waiting for each row or token."""

from collections.abc import Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from ..writing.interfaces import Found, Query
from .beam_search import beam_search
from .decoders import DecoderBeams, start_decoding
from .options import SearchOptions

NEVER = -1e9
STEPS_BETWEEN_CHECKS = 4  # of which articles are done, for which the host has to wait
# cuDNN's attention is left out: it makes a new plan for each length, which is at every step.
KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


@torch.no_grad()
def decoder_search(
    model: Any, input_ids: Tensor, options: SearchOptions, queries: Sequence[Query], prefix: Sequence[int]
) -> list[list[Found]]:
    """For a model that `has_decoder`. Only a search with guards or an opening is led by the host."""
    if prefix or queries[0].allows:
        with sdpa_kernel(KERNELS):
            return beam_search(DecoderBeams(model, input_ids, options), options, queries, prefix)
    sequences, scores, lengths = (part.tolist() for part in device_search(model, input_ids, options))
    return [
        [Found(score, tokens[:length]) for tokens, score, length in zip(*row, strict=True)]
        for row in zip(sequences, scores, lengths, strict=True)
    ]


def generate_on_device(
    model: Any, input_ids: Tensor | None, attention_mask: Tensor | None = None, **settings: Any
) -> Tensor | None:
    """What `generate()` returns, or None where this search does not cover the settings."""
    options = SearchOptions.of(vars(model.generation_config), settings)
    if options is None or input_ids is None:
        return None
    if attention_mask is not None:
        input_ids = input_ids.masked_fill(attention_mask == 0, options.pad_token_id)
    sequences, _, lengths = device_search(model, input_ids, options)
    return sequences.flatten(0, 1)[:, : int(lengths.max())]


@torch.no_grad()
@sdpa_kernel(KERNELS)
def device_search(model: Any, input_ids: Tensor, options: SearchOptions) -> tuple[Tensor, Tensor, Tensor]:
    """The best sequences (articles, returned, 1 + most tokens), with their scores and lengths."""
    count, beams, most, device = len(input_ids), options.num_beams, options.most_tokens, input_ids.device
    decoder, finished = start_decoding(model, input_ids, options), _Finished(count, options, device)
    suppressed = torch.tensor(options.suppress_tokens, dtype=torch.long, device=device)
    articles = torch.arange(count, device=device)  # those that are still searched
    tokens = input_ids.new_full((count, beams, 1), options.decoder_start_token_id)
    origins = input_ids.new_zeros(count, beams)
    scores = F.pad(torch.zeros(count, 1, device=device), (0, beams - 1), value=NEVER)  # beams start alike

    for length in range(1, most + 1):
        log_probs = decoder.step(tokens[..., -1], origins).float().log_softmax(2)
        _ban(log_probs.index_fill_(2, suppressed, NEVER), tokens, options)
        scores, places = log_probs.add_(scores[..., None]).flatten(1).topk(2 * beams)
        origins, chosen = places // log_probs.shape[2], places % log_probs.shape[2]
        tokens = torch.cat([tokens.take_along_dim(origins[..., None], 1), chosen[..., None]], 2)
        ends = (chosen == options.eos_token_id) | (length == most)
        finished.add(articles, tokens[:, :beams], scores.masked_fill(~ends, -torch.inf)[:, :beams])

        scores, going_on = scores.masked_fill(ends, -torch.inf).topk(beams)
        tokens, origins = tokens.take_along_dim(going_on[..., None], 1), origins.gather(1, going_on)
        is_open = finished.can_improve(articles, scores[:, 0], length)
        scores = scores.masked_fill(~is_open[:, None], -torch.inf)
        if length % STEPS_BETWEEN_CHECKS == 0:
            rows = is_open.nonzero()[:, 0]
            if len(rows) == 0:
                break
            if len(rows) <= len(articles) // 2:  # which repays copying the cache
                articles, tokens, scores, origins = articles[rows], tokens[rows], scores[rows], origins[rows]
                decoder.keep(rows)
    returned = slice(options.num_return_sequences)
    return finished.sequences[:, returned], finished.scores[:, returned], finished.lengths[:, returned]


def _ban(log_probs: Tensor, tokens: Tensor, options: SearchOptions) -> None:
    length, size = tokens.shape[2], options.no_repeat_ngram_size
    if length <= options.fewest_tokens:
        log_probs[..., options.eos_token_id].fill_(NEVER)
    if 0 < size <= length:
        runs = tokens.unfold(2, size, 1)  # (articles, beams, runs, size)
        repeats = (runs[..., :-1] == tokens[..., None, length - size + 1 :]).all(3)
        log_probs.scatter_add_(2, runs[..., -1], NEVER * repeats.float())


class _Finished:
    """Each article's best ended sequences, as many as it has beams, best first."""

    def __init__(self, count: int, options: SearchOptions, device: torch.device) -> None:
        self.options, shape = options, (count, options.num_beams)
        self.sequences = torch.full((*shape, 1 + options.most_tokens), options.pad_token_id, device=device)
        self.scores = torch.full(shape, -torch.inf, device=device)
        self.lengths = torch.ones(shape, dtype=torch.long, device=device)

    def add(self, articles: Tensor, tokens: Tensor, scores: Tensor) -> None:
        options, length = self.options, tokens.shape[2]
        scores = torch.cat([self.scores[articles], scores / (length - 1) ** options.length_penalty], 1)
        self.scores[articles], best = scores.topk(options.num_beams)
        padded = F.pad(tokens, (0, self.sequences.shape[2] - length), value=options.pad_token_id)
        sequences = torch.cat([self.sequences[articles], padded], 1)
        self.sequences[articles] = sequences.take_along_dim(best[..., None], 1)
        lengths = F.pad(self.lengths[articles], (0, options.num_beams), value=length)
        self.lengths[articles] = lengths.gather(1, best)

    def can_improve(self, articles: Tensor, best_running: Tensor, length: int) -> Tensor:
        """By the stock rules for `early_stopping`."""
        options, worst = self.options, self.scores[articles, -1]
        if options.early_stopping is True or options.num_beams == 1:
            return worst.isinf()
        if options.early_stopping == "never" and options.length_penalty > 0:
            length = options.most_tokens
        return best_running / length**options.length_penalty > worst
