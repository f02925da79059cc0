"""The pointer model: it writes a headline mostly by copying from the article, changing forms as it goes."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .base import HeadlineModel
from .configuration import PointerConfig
from .pointer_decoder import PointerDecoder
from .pointer_encoder import PointerEncoder, PointerMemory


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

    def supervise(self, memory: PointerMemory, labels: Tensor) -> tuple[Tensor, Tensor]:
        """Tell the decoder how much of each headline is copied, and teach the encoder which words are.

        Headlines that say what the article does not, such as the titles of columns, then stop blurring
        the others: they weigh less, and generation asks for a high share.
        """
        words = labels > self.config.unk_token_id  # (rows, target): neither ignored nor special
        copied = (labels[:, :, None] == memory.tokens[:, None]).any(2) & words
        memory.copy_share = copied.sum(1) / words.sum(1).clamp_min(1)

        stems = self.encoder.lexicon.stems[labels.clamp_min(0)]
        same_stem = (stems[:, :, None] == memory.stems[:, None]) & words[:, :, None]
        in_headline = same_stem.any(1)  # (rows, source)
        loss = F.binary_cross_entropy_with_logits(
            memory.salience, in_headline.float(), weight=(memory.padding == 0).float(), reduction="sum"
        )
        weights = ((memory.copy_share + 0.1) / 0.7) ** self.config.copy_emphasis  # 1 for a usual headline
        return weights, self.config.salience_weight * loss
