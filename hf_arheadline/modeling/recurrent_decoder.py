"""The decoder of the paper's recurrent systems: plain, with attention, or with attention and CopyNet."""

import torch
from torch import Tensor, nn

from .configuration import AttentionConfig, CopyNetConfig, Seq2SeqConfig
from .layers import MASKED, Dropout, recur
from .outputs import State
from .recurrent_encoder import RecurrentMemory, WordVectors


def scaled_scores(queries: Tensor, keys: Tensor, padding: Tensor) -> Tensor:
    """The paper's equation 2. (articles, beams, width) and (articles, source, width) give a score a pair."""
    return (queries * queries.shape[-1] ** -0.5) @ keys.transpose(1, 2) + padding


def attention_weights(queries: Tensor, memory: RecurrentMemory) -> Tensor:
    """The paper's equation 1, (articles, beams, source)."""
    return scaled_scores(queries, memory.states, memory.padding).softmax(-1)


def selective_read(tokens: Tensor, copy_scores: Tensor, memory: RecurrentMemory) -> Tensor:
    """Equation 9 of Gu et al. (2016): the states of the places that the last token may have been copied
    from, weighted by how likely each was. Zero for a token that is not in the article."""
    match = tokens[..., None] == memory.copy_tokens[:, None]  # (articles, beams, source)
    weights = copy_scores.masked_fill(~match, MASKED).softmax(-1) * match
    return weights.to(memory.states.dtype) @ memory.states


class RecurrentDecoder(nn.Module):
    def __init__(self, config: Seq2SeqConfig) -> None:
        super().__init__()
        self.width = width = config.hidden_size
        self.start = config.decoder_start_token_id
        self.attends, self.copies = isinstance(config, AttentionConfig), isinstance(config, CopyNetConfig)
        inputs = [(1 + self.attends + self.copies) * width, *[width] * (config.decoder_layers - 1)]
        self.cells = nn.ModuleList(nn.LSTMCell(size, width) for size in inputs)
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear((1 + self.attends) * width, width)
        self.dropout = Dropout(config.dropout)
        # Every layer's hidden state and cell, the last output, and its scores for copying.
        layers = config.decoder_layers * width
        self.state_sizes = (layers, layers, width, config.context_length if self.copies else 1)

    def forward(
        self,
        memory: RecurrentMemory,
        tokens: Tensor,
        lexicon: WordVectors,
        state: State,
        attentions: list[Tensor] | None = None,
    ) -> tuple[Tensor, Tensor, State]:
        """Read `tokens`, (articles, beams, length). Steps are beams × length.

        Return the generator's queries, (articles, steps, width), the scores for copying,
        (articles, steps, copied slots), and the next state. The attention is added to `attentions`.
        """
        hidden, cell, output, copy_scores = state
        cell = cell + (tokens[:, :, :1] == self.start) * memory.summary[:, None]
        hiddens, cells = (list(part.flatten(0, 1).split(self.width, -1)) for part in (hidden, cell))
        outputs, all_copy_scores, weights = [], [], []
        for token, embedded in zip(tokens.unbind(2), lexicon(tokens).unbind(2), strict=True):
            inputs = [embedded, output] if self.attends else [embedded]  # input feeding
            if self.copies:
                inputs.append(selective_read(token, copy_scores, memory))
            below = torch.cat(inputs, -1).flatten(0, 1)  # (articles × beams, inputs × width)
            for depth, layer in enumerate(self.cells):
                hiddens[depth], cells[depth] = recur(layer, self.dropout(below), hiddens[depth], cells[depth])
                below = hiddens[depth] + below if depth else hiddens[depth]
            top = self.norm(below).view_as(embedded)  # (articles, beams, width)
            if self.attends:
                weights.append(attention_weights(top, memory))
                top = torch.cat([top, weights[-1] @ memory.states], -1)
            output = self.output(self.dropout(top))
            if memory.copy_keys is not None:
                copy_scores = scaled_scores(4 * output, memory.copy_keys, memory.padding).float()
            outputs.append(output)
            all_copy_scores.append(copy_scores if self.copies else 0 * copy_scores + MASKED)

        if attentions is not None and self.attends:
            attentions.append(torch.stack(weights, 2).flatten(1, 2)[:, None])  # as one head
        queries, scores = (torch.stack(steps, 2).flatten(1, 2) for steps in (outputs, all_copy_scores))
        hidden, cell = (torch.cat(parts, -1).view_as(hidden) for parts in (hiddens, cells))
        return queries * self.width**-0.5, scores.float(), (hidden, cell, output, copy_scores)
