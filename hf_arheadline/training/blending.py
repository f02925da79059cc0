"""Move fine-tuned weights part of the way back to their start (Wortsman et al., 2022).

Training on a small archive also forgets. The blend keeps most of what was learnt, and little of that loss.
"""

import logging
from typing import Any

import torch
from torch import Tensor

LARGEST_SHARE = 0.6  # so that even a few rows leave their mark
# A few validation rows are a noisy judge, so the blend stands unless they are clearly against it.
ROUGE_MARGIN = 1.0
ROUGE = "eval_rougeL"
Weights = dict[str, Tensor]
logger = logging.getLogger(__name__)


def trainable_copy(model: Any) -> Weights:
    weights = model.named_parameters()
    return {name: weight.detach().to("cpu", copy=True) for name, weight in weights if weight.requires_grad}


def blend(trainer: Any, start: Weights, plain: dict[str, float], least: float) -> dict[str, float]:
    """Leave the chosen blend in the model, and return its scores, which are those of the last validation.

    `plain` are the scores of the trained weights. A blend under the ROUGE-L `least` moves on to the start.
    """
    trained, start_rows = trainable_copy(trainer.model), trainer.args.start_rows

    def scores_with(share: float) -> dict[str, float]:
        _mix(trainer.model, trained, start, share)
        return trainer.evaluate() | {"start_share": share}

    plain_rouge = (plain if ROUGE in plain else trainer.evaluate())[ROUGE]
    share = round(min(start_rows / (start_rows + len(trainer.train_dataset)), LARGEST_SHARE), 3)
    scores = scores_with(share)
    if (loss := plain_rouge - scores[ROUGE]) > ROUGE_MARGIN:
        if trainer.is_world_process_zero():
            logger.info("The trained weights are kept: a blend with their start loses %.1f ROUGE-L", loss)
        scores = scores_with(0.0)
    for nearer in ((1 + share) / 2, 1.0):
        if scores[ROUGE] < least:
            scores = scores_with(nearer)
    return scores


@torch.no_grad()
def _mix(model: Any, trained: Weights, start: Weights, share: float) -> None:
    for name, weight in trained.items():
        # A LoRA update is the product of two factors, so only the one that starts at zero is blended.
        is_kept = ".lora_A." in name and share < 1
        model.get_parameter(name).copy_(weight if is_kept else weight.lerp(start[name], share))
