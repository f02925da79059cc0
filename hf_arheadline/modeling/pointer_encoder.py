"""The pointer model's encoder: it reads the top of the article, and counts words in the rest."""

from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .configuration import PointerConfig
from .layers import MASKED, BidirectionalLSTM, Dropout, in_autocast_precision
from .lexicon import AFFIX_CLASSES, Lexicon
from .outputs import Memory

COUNT_BANDS = (1, 2, 3, 5, 8)
OTHER_FORM_BIAS = -2.0  # most words are copied as they stand


@dataclass
class PointerMemory(Memory):
    """Laid out as the decoder multiplies it, so that no step has to transpose."""

    tokens: Tensor = None  # (articles, source)
    stems: Tensor = None  # (articles, source)
    states: Tensor = None  # (articles, source, width)
    attention_keys: Tensor = None  # (articles, heads, head width, source)
    attention_values: Tensor = None  # (articles, heads, source, head width)
    padding: Tensor = None  # (articles, source): MASKED at padding, else 0
    salience: Tensor = None  # (articles, source): the logit that a token's stem is in the headline
    copy_keys: Tensor = None  # (articles, width, source)
    form_keys: Tensor = None  # (articles, affix classes, source × forms)
    form_bias: Tensor = None  # (articles, source × forms)
    copy_share: Tensor = None  # (articles,): how much of the headline is to come from the article


class PointerEncoder(nn.Module):
    main_input_name = "input_ids"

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
        self.key_value = nn.Linear(width, 2 * width, bias=False)
        self.copy_key = nn.Linear(width, width, bias=False)
        self.affix = nn.Linear(width, AFFIX_CLASSES)

    def forward(self, input_ids: Tensor, attention_mask: Tensor | None = None, **_: Any) -> PointerMemory:
        config, lexicon = self.config, self.lexicon
        if attention_mask is not None:
            input_ids = input_ids.masked_fill(attention_mask == 0, config.pad_token_id)
        context = input_ids[:, : config.context_length]  # (articles, context)
        tokens = context[:, : config.max_source_length]  # (articles, source)
        mask = tokens != config.pad_token_id

        states = lexicon(tokens)  # (articles, source, width)
        if self.training:
            states = states * (torch.rand_like(mask, dtype=torch.float) >= config.word_dropout)[..., None]
        states = (
            states + self.positions.weight[: tokens.shape[1]] + self.repetition(self._repetition(context))
        )
        states = self.dropout(in_autocast_precision(states))
        for layer in self.layers:
            states = states + 2 * self.dropout(layer(states, mask))
        states = self.norm(states)

        forms = lexicon.forms[tokens].long()  # (articles, source, forms)
        affixes = states.new_zeros(*forms.shape, AFFIX_CLASSES).scatter_(-1, lexicon.affixes[forms].long(), 1)
        form_bias = (affixes * self.affix(states)[:, :, None]).sum(-1).float() + 0.3 * lexicon.log_counts[
            forms
        ]
        form_bias = F.pad((form_bias - form_bias[..., :1])[..., 1:] + OTHER_FORM_BIAS, (1, 0))
        keys, values = self.key_value(states).unflatten(-1, (2, config.num_attention_heads, -1)).unbind(2)
        return PointerMemory(
            slot_tokens=torch.cat([lexicon.generated.expand(len(tokens), -1), forms.flatten(1)], 1),
            tokens=tokens,
            stems=lexicon.stems[tokens],
            states=states,
            attention_keys=keys.permute(0, 2, 3, 1).contiguous(),
            attention_values=values.transpose(1, 2).contiguous(),
            padding=(~mask).to(states.dtype) * MASKED,
            salience=self.salience(states)[..., 0].float(),
            copy_keys=self.copy_key(states).transpose(1, 2).contiguous(),
            form_keys=affixes.flatten(1, 2).transpose(1, 2).contiguous(),
            form_bias=form_bias.masked_fill(forms == config.pad_token_id, MASKED).flatten(1),
            copy_share=states.new_full((len(tokens),), config.copy_share),
        )

    def _repetition(self, context: Tensor) -> Tensor:
        """Class each token by how often it and its stem stand in the context, and whether it came before."""
        length = self.config.max_source_length
        bands = torch.tensor(COUNT_BANDS, device=context.device)

        def band(ids: Tensor) -> Tensor:
            ordered, wanted = ids.sort().values, ids[:, :length].contiguous()
            counts = torch.searchsorted(ordered, wanted, right=True) - torch.searchsorted(ordered, wanted)
            return torch.bucketize(counts, bands)  # (articles, source)

        tokens = context[:, :length]
        came_before = (tokens[:, :, None] == tokens[:, None]).tril(-1).any(-1)
        return (band(context) * (len(bands) + 1) + band(self.lexicon.stems[context])) * 2 + came_before
