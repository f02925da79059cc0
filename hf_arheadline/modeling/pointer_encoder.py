"""The pointer model's encoder: it reads the top of the article, and counts words in the rest."""

from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .configuration import PointerConfig
from .layers import MASKED, BidirectionalLSTM, Dropout, fit_length, in_autocast_precision
from .lexicon import AFFIX_CLASSES, Lexicon
from .outputs import REQUIRED, Memory

COUNT_BANDS = (1, 2, 3, 5, 8)
OTHER_FORM_BIAS = -2.0  # most words are copied as they stand


@dataclass
class PointerMemory(Memory):
    """Attention, copying and the selective read all use `states` as it is. A step of the search is bound
    by how much memory it reads, and keys and values of their own did not lower the loss."""

    tokens: Tensor = REQUIRED  # (articles, source)
    stems: Tensor = REQUIRED  # (articles, source)
    states: Tensor = REQUIRED  # (articles, width, source)
    padding: Tensor = REQUIRED  # (articles, source): MASKED at padding, else 0
    salience: Tensor = REQUIRED  # (articles, source): the logit that a token's stem is in the headline
    form_affixes: Tensor = REQUIRED  # (articles, affix classes, forms × source): 1 at its two classes
    form_bias: Tensor = REQUIRED  # (articles, forms × source)
    copy_share: Tensor = REQUIRED  # (articles,): how much of the headline is to come from the article
    controls: Tensor = REQUIRED  # (articles, width): the sum of the control tokens' vectors


class PointerEncoder(nn.Module):
    main_input_name = "input_ids"
    memory_class = PointerMemory

    def __init__(self, config: PointerConfig) -> None:
        super().__init__()
        self.config = config
        width = config.hidden_size
        self.lexicon = Lexicon(config)
        self.positions = nn.Embedding(config.max_source_length, width)
        self.repetition = nn.Embedding(2 * (len(COUNT_BANDS) + 1) ** 2, width)
        self.layers = nn.ModuleList(BidirectionalLSTM(width, width) for _ in range(config.encoder_layers))
        self.norm = nn.LayerNorm(width)
        self.dropout = Dropout(config.dropout)
        self.salience = nn.Linear(width, 1)
        self.affix = nn.Linear(width, AFFIX_CLASSES)

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None, **_: Any) -> PointerMemory:
        config, lexicon = self.config, self.lexicon
        if attention_mask is not None:
            input_ids = input_ids.masked_fill(attention_mask == 0, config.pad_token_id)
        context = fit_length(input_ids, config.context_length, config.pad_token_id)  # (articles, context)
        tokens = context[:, : config.max_source_length]  # (articles, source)
        mask = tokens != config.pad_token_id

        states = lexicon(tokens)  # (articles, source, width)
        is_control = (tokens > config.unk_token_id) & (tokens <= config.unk_token_id + config.control_tokens)
        controls = (states * is_control[..., None]).sum(1)
        if self.training:
            states = states * (torch.rand_like(mask, dtype=torch.float) >= config.word_dropout)[..., None]
        states = self.dropout(in_autocast_precision(states + self.features(context)))
        for layer in self.layers:
            states = states + 2 * self.dropout(layer(states, mask))
        states = self.norm(states)

        forms = lexicon.forms[tokens].transpose(1, 2).long()  # (articles, forms, source)
        classes = lexicon.affixes[forms.flatten(1)].transpose(1, 2).long()  # (articles, 2, forms × source)
        affixes = states.new_zeros(tokens.shape[0], AFFIX_CLASSES, classes.shape[2]).scatter_(1, classes, 1)
        fits = self.affix(states).transpose(1, 2)[:, :, None] * affixes.unflatten(2, forms.shape[1:])
        bias = fits.sum(1).float() + 0.3 * lexicon.log_counts[forms]  # (articles, forms, source)
        bias = F.pad(bias[:, 1:] - bias[:, :1] + OTHER_FORM_BIAS, (0, 0, 1, 0))
        return PointerMemory(
            copy_tokens=forms.flatten(1),
            tokens=tokens,
            stems=lexicon.stems[tokens],
            states=states.transpose(1, 2).contiguous(),
            padding=(~mask).to(states.dtype) * MASKED,
            salience=self.salience(states)[..., 0].float(),
            form_affixes=affixes,
            form_bias=bias.masked_fill(forms == config.pad_token_id, MASKED).flatten(1),
            copy_share=torch.full_like(states[:, 0, 0], config.copy_share),
            controls=controls,
        )

    def features(self, context: Tensor) -> Tensor:
        """What is known of each token besides its vector, (articles, source, width)."""
        return self.positions.weight + self.repetition(self._repetition(context))

    def _repetition(self, context: Tensor) -> Tensor:
        """Class each token by how often it and its stem stand in the context, and whether it came before."""
        length = self.config.max_source_length
        bands = torch.tensor(COUNT_BANDS, device=context.device)

        def band(ids: Tensor) -> Tensor:
            source = ids[:, :length]
            counts = ids.new_zeros(ids.shape[0], self.config.vocab_size).scatter_add_(
                1, ids, torch.ones_like(ids)
            )
            return (counts.gather(1, source)[..., None] > bands).sum(-1)  # (articles, source)

        tokens = context[:, :length]
        places = torch.arange(tokens.shape[1], device=context.device)
        came_before = ((tokens[:, :, None] == tokens[:, None]) & (places < places[:, None])).any(-1)
        stems = self.lexicon.stems[context].long()
        return (band(context) * (len(COUNT_BANDS) + 1) + band(stems)) * 2 + came_before
