"""The pointer model: it writes a headline mostly by copying from the article, changing forms as it goes."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .base import HeadlineModel
from .configuration import PointerConfig
from .pointer_decoder import PointerDecoder
from .pointer_encoder import PointerEncoder, PointerMemory


def copy_sources(forms: Tensor, labels: Tensor, config: PointerConfig) -> tuple[Tensor, Tensor]:
    """`forms` is (rows, forms, source). Return the places that each label can be copied from,
    (rows, target, source), and which labels are neither ignored nor special, (rows, target)."""
    words = labels > config.unk_token_id
    return (labels[:, :, None, None] == forms[:, None]).any(2) & words[:, :, None], words


def copied_share(matches: Tensor, words: Tensor) -> Tensor:
    """Of each headline's tokens, and of its pairs of neighbours, the share that the article has too.

    Pairs count because a sentence breaks where a headline joins what the article does not.
    """
    pairs = (matches[:, :-1, :-1] & matches[:, 1:, 1:]).any(2).sum(1)
    return (matches.any(2).sum(1) + pairs) / (2 * words.sum(1) - 1).clamp_min(1)


class PointerForConditionalGeneration(HeadlineModel):
    config: PointerConfig
    encoder_class = PointerEncoder
    embedding_std = 0.18  # a token sums about ten rows

    def __init__(self, config: PointerConfig) -> None:
        super().__init__(config)
        self.encoder = self.encoder_class(config)
        self.decoder = PointerDecoder(config)
        self.generator_bias = nn.Parameter(torch.zeros(config.generator_size))
        self.post_init()

    def copied_shares(self, input_ids: Tensor, labels: Tensor) -> Tensor:
        """See `copied_share`. (rows, context) and (rows, target) give (rows,)."""
        forms = self.encoder.lexicon.forms[input_ids[:, : self.config.max_source_length]].transpose(1, 2)
        return copied_share(*copy_sources(forms, labels, self.config))

    def condition_on_headlines(self, memory: PointerMemory, labels: Tensor) -> tuple[Tensor, Tensor]:
        """Tell the decoder how much of each headline is copied, and teach the encoder which words are.

        Headlines that say what the article does not, such as the titles of columns, then stop blurring
        the others: they weigh less, and generation asks for a high share.
        """
        forms = memory.copy_tokens.unflatten(1, (self.config.forms_per_token, -1))
        matches, words = copy_sources(forms, labels, self.config)
        memory.copy_share = copied_share(matches, words)

        stems = self.encoder.lexicon.stems[labels.clamp_min(0)]
        same_stem = (stems[:, :, None] == memory.stems[:, None]) & words[:, :, None]
        in_headline = (same_stem | matches).any(1)  # (rows, source)
        loss = F.binary_cross_entropy_with_logits(
            memory.salience, in_headline.float(), weight=(memory.padding == 0).float(), reduction="sum"
        )
        weights = ((memory.copy_share + 0.1) / 0.6) ** self.config.copy_emphasis  # 1 for a usual headline
        return weights, self.config.salience_weight * loss
