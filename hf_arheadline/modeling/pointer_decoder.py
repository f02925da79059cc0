"""The pointer model's decoder: it scores what to write freely, and what to copy in which form."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .configuration import PointerConfig
from .layers import Dropout, in_autocast_precision
from .lexicon import AFFIX_CLASSES
from .outputs import State
from .pointer_encoder import PointerMemory

CUES = 8


class PointerDecoder(nn.Module):
    """An LSTM, attention to the article and a feed-forward layer. Nothing that a step computes from its
    output is fed to the next, so training runs all steps at once."""

    def __init__(self, config: PointerConfig) -> None:
        super().__init__()
        width = config.hidden_size
        self.heads, self.forms = config.num_attention_heads, config.forms_per_token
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

    def start(self, memory: PointerMemory, beams: int) -> State:
        count, source, width = memory.states.shape
        return tuple(memory.states.new_zeros(count, beams, size) for size in (width, width, source, source))

    def forward(
        self, memory: PointerMemory, tokens: Tensor, stems: Tensor, embedded: Tensor, state: State
    ) -> tuple[Tensor, Tensor, State]:
        """Read `tokens`, (articles, beams, steps). With steps standing for beams × steps, return queries for
        the generator, (articles, steps, width), and scores for copying, (articles, steps, source × forms).
        """
        hidden, cell, last_match, covered = state
        beams, width = tokens.shape[1], embedded.shape[-1]
        # Where in the article each token may have come from. All are (articles, beams, steps, source).
        match = (stems[..., None] == memory.stems[:, None, None]).to(covered.dtype)
        matches = torch.cat([last_match[:, :, None], match], 2)
        run = match * _shifted(matches[:, :, :-1], 1)  # the token before it matched the place before
        origin = match + (tokens[..., None] == memory.tokens[:, None, None]) + 4 * run
        origin = origin / (origin.sum(-1, keepdim=True) + 1e-3)
        coverage = (covered[:, :, None] + match.cumsum(2)).clamp(max=1)
        origin, run = origin.flatten(1, 2), run.flatten(1, 2)

        # CopyNet's selective read: a copied token brings along its state from the encoder.
        states = embedded.flatten(1, 2) + self.read(origin @ memory.states)  # (articles, steps, width)
        states = self.dropout(states + self.copy_share(3 * (memory.copy_share[:, None, None] - 0.5)))
        recurrent, (hidden, cell) = self.lstm(
            in_autocast_precision(states).reshape(-1, tokens.shape[2], width),
            tuple(in_autocast_precision(part).reshape(1, -1, width) for part in (hidden, cell)),
        )
        states = states + 2 * self.dropout(recurrent.reshape(states.shape))
        states = states + self.dropout(self._attend(self.attention_norm(states), memory))
        states = states + self.dropout(self.down(F.relu(self.up(self.feed_forward_norm(states)))))
        generate, copy, affix, trust = self.outputs(self.norm(states)).split(
            [width, width, AFFIX_CLASSES, CUES], -1
        )

        # Cues that a small corpus would be slow to teach. The state says how far to trust each.
        seen = coverage.flatten(1, 2)
        cues = [
            _shifted(origin, 1),
            _shifted(origin, 2),
            _shifted(run, 1),
            origin.cumsum(-1) - origin,
            seen,
            _shifted(seen, 1),
        ]
        trust = 2 * trust.float()
        scores = ((copy * width**-0.5) @ memory.copy_keys).float()  # (articles, steps, source)
        scores = scores + (trust[..., 2:, None] * torch.stack(cues, 2)).sum(2) + trust[..., :1]
        scores = scores + (1 + 0.2 * trust[..., 1:2]) * memory.salience[:, None]
        forms = (affix @ memory.form_keys) + memory.form_bias[:, None]  # (articles, steps, source × forms)
        scores = (forms.reshape(-1, self.forms) + scores.reshape(-1, 1)).reshape(forms.shape)
        state = (
            hidden.view(-1, beams, width),
            cell.view(-1, beams, width),
            match[:, :, -1],
            coverage[:, :, -1],
        )
        return generate * width**-0.5, scores, state

    def _attend(self, states: Tensor, memory: PointerMemory) -> Tensor:
        head_width = memory.attention_keys.shape[2]
        queries = (self.query(states) * head_width**-0.5).reshape(-1, states.shape[1], self.heads, head_width)
        scores = (
            queries.transpose(1, 2) @ memory.attention_keys + memory.padding[:, None, None]
        )  # (articles, heads, steps, source)
        return self.attended((scores.softmax(-1) @ memory.attention_values).transpose(1, 2).flatten(2))


def _shifted(values: Tensor, places: int) -> Tensor:
    """Move each value that many places further into the article."""
    return F.pad(values, (places, 0))[..., :-places]
