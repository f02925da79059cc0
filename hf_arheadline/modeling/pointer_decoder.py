"""The pointer model's decoder: it scores what to write freely, and what to copy in which form."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .configuration import PointerConfig
from .layers import Dropout, in_autocast_precision, recur
from .lexicon import AFFIX_CLASSES, Lexicon
from .outputs import State
from .pointer_encoder import PointerMemory

CUES = 8


class PointerDecoder(nn.Module):
    """An LSTM, attention to the article and a feed-forward layer. Nothing that a step computes from its
    output is fed to the next, so training runs all steps at once."""

    copies = True

    def __init__(self, config: PointerConfig) -> None:
        super().__init__()
        self.width = width = config.hidden_size
        self.heads, self.forms = config.num_attention_heads, config.forms_per_token
        self.state_sizes = (width, width, config.max_source_length, config.max_source_length)
        self.copy_share = nn.Linear(1, width, bias=False)
        self.read = nn.Linear(width, width)
        self.lstm = nn.LSTM(width, width, batch_first=True)
        self.attention_norm = nn.LayerNorm(width)
        self.query = nn.Linear(width, width)
        self.attended = nn.Linear(width, width)
        self.feed_forward_norm = nn.LayerNorm(width)
        self.up = nn.Linear(width, config.intermediate_size)
        self.down = nn.Linear(config.intermediate_size, width)
        self.norm = nn.LayerNorm(width)
        self.outputs = nn.Linear(width, 2 * width + AFFIX_CLASSES + CUES)
        self.dropout = Dropout(config.dropout)

    def forward(
        self,
        memory: PointerMemory,
        tokens: Tensor,
        lexicon: Lexicon,
        state: State,
        attentions: list[Tensor] | None = None,
    ) -> tuple[Tensor, Tensor, State]:
        """Read `tokens`, (articles, beams, length). Steps are beams × length.

        Return the generator's queries, (articles, steps, width), the scores for copying,
        (articles, steps, forms × source), and the next state. The attention is added to `attentions`.
        """
        hidden, cell, last_match, covered = state
        (_, beams, length), width = tokens.shape, self.width
        # Where in the article each token may have come from. All are (articles, beams, length, source).
        is_form = tokens[..., None] == memory.copy_tokens[:, None, None]
        is_form = is_form.unflatten(-1, (self.forms, memory.tokens.shape[1])).any(-2)
        match = (is_form | (lexicon.stems[tokens][..., None] == memory.stems[:, None, None])).to(
            covered.dtype
        )
        earlier = torch.cat([last_match[:, :, None], match], 2)[:, :, :-1]
        run = match * _shifted(earlier, 1)  # the token before it matched the place before
        origin = match + (tokens[..., None] == memory.tokens[:, None, None]) + 4 * run
        origin = origin / (origin.sum(-1, keepdim=True) + 1e-3)
        coverage = (covered[:, :, None] + match.cumsum(2)).clamp(max=1)
        origin, run, seen = (values.flatten(1, 2) for values in (origin, run, coverage))

        # CopyNet's selective read: a copied token brings along its state from the encoder.
        read = self.read(origin @ memory.states.transpose(1, 2))  # (articles, steps, width)
        conditions = memory.controls + self.copy_share(3 * (memory.copy_share[:, None] - 0.5))
        states = lexicon(tokens).flatten(1, 2) + read + conditions[:, None]
        states = self.dropout(in_autocast_precision(states))
        recurrent, (hidden, cell) = recur(
            self.lstm,
            states.reshape(-1, length, width),
            hidden.reshape(1, -1, width),
            cell.reshape(1, -1, width),
        )
        states = states + 2 * self.dropout(recurrent.reshape(-1, beams * length, width))
        states = states + self.dropout(self._attend(self.attention_norm(states), memory, attentions))
        states = states + self.dropout(self.down(F.relu(self.up(self.feed_forward_norm(states)))))
        generate, copy, affix, trust = self.outputs(self.norm(states)).split(
            [width, width, AFFIX_CLASSES, CUES], -1
        )

        # Cues that a small corpus would be slow to teach. The state says how far to trust each.
        ahead = origin.cumsum(-1) - origin
        cues = torch.stack(
            [_shifted(origin, 1), _shifted(origin, 2), _shifted(run, 1), ahead, seen, _shifted(seen, 1)], 2
        )
        offset, salient, cued = (2 * trust.float()).split([1, 1, CUES - 2], -1)
        scores = ((copy * width**-0.5) @ memory.states).float() + offset  # (articles, steps, source)
        scores = scores + (cued[..., None] * cues).sum(2) + (1 + 0.2 * salient) * memory.salience[:, None]
        scores = (
            torch.cat([scores] * self.forms, -1) + affix @ memory.form_affixes + memory.form_bias[:, None]
        )
        state = (
            hidden.view(-1, beams, width),
            cell.view(-1, beams, width),
            match[:, :, -1],
            coverage[:, :, -1],
        )
        return generate * width**-0.5, scores, state

    def _attend(self, states: Tensor, memory: PointerMemory, attentions: list[Tensor] | None) -> Tensor:
        steps, head_width = states.shape[1], self.width // self.heads
        keys = memory.states.view(-1, self.heads, head_width, memory.states.shape[2])
        queries = (self.query(states) * head_width**-0.5).view(-1, steps, self.heads, head_width)
        scores = queries.transpose(1, 2) @ keys + memory.padding[:, None, None]
        weights = scores.softmax(-1)  # (articles, heads, steps, source)
        if attentions is not None:
            attentions.append(weights)
        attended = weights @ keys.transpose(2, 3)  # (articles, heads, steps, head width)
        return self.attended(attended.transpose(1, 2).reshape(-1, steps, self.width))


def _shifted(values: Tensor, places: int) -> Tensor:
    """Move each value that many places further into the article."""
    return F.pad(values, (places, 0))[..., :-places]
