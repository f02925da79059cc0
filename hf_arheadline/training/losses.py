"""The loss of a model that scores its whole vocabulary. It is a sum, so that accumulation cannot scale it."""

from typing import Any

import torch.nn.functional as F
from torch import Tensor

from ..modeling.base import IGNORED

TEACHER_SHARE = 0.5  # of a token's loss, where a teacher has named its likeliest tokens
MASKED_WORDS_WEIGHT = 0.7


def summed_loss(model: Any, outputs: Any, batch: dict[str, Tensor], smoothing: float) -> Tensor:
    log_probs, labels = outputs.logits.float().log_softmax(2), batch["labels"]
    is_real = labels != IGNORED
    losses = -log_probs.gather(2, (labels * is_real)[..., None])[..., 0]  # (rows, target)
    if "teacher_ids" in batch:
        shares = TEACHER_SHARE * batch["teacher_probs"]  # (rows, target, likeliest); 0 in other rows
        losses = (1 - shares.sum(2)) * losses - (shares * log_probs.gather(2, batch["teacher_ids"])).sum(2)
    if smoothing:
        losses = (1 - smoothing) * losses - smoothing * log_probs.mean(2)
    total = (losses * is_real).sum()
    if "masked_places" in batch:
        states = outputs.encoder_last_hidden_state.take_along_dim(batch["masked_places"][..., None], 1)
        logits = model.lm_head(states).float() + getattr(model, "final_logits_bias", 0)  # a BART has that
        masked = F.cross_entropy(logits.flatten(0, 1), batch["masked_labels"].flatten(), reduction="sum")
        total = total + MASKED_WORDS_WEIGHT * masked
    return total
