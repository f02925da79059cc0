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
Weights = dict[str, Tensor]
logger = logging.getLogger(__name__)


def start_share(start_rows: int, rows: int) -> float:
    return round(min(start_rows / (start_rows + rows), LARGEST_SHARE), 3)


def trainable_copy(model: Any) -> Weights:
    """A LoRA update is the product of two factors, so only the one that starts at zero is blended."""
    return {
        name: weight.detach().to("cpu", copy=True)
        for name, weight in model.named_parameters()
        if weight.requires_grad and ".lora_A." not in name
    }


def blend(trainer: Any, start: Weights, results: dict[str, float]) -> dict[str, float]:
    """Leave the blend or the trained weights in the model, and return the scores of those left."""
    share = start_share(trainer.args.start_rows, len(trainer.train_dataset))
    plain_scores = results if "eval_rougeL" in results else trainer.evaluate()
    trained = trainable_copy(trainer.model)
    _move(trainer.model, start, share)
    scores = trainer.evaluate()
    if (loss := plain_scores["eval_rougeL"] - scores["eval_rougeL"]) <= ROUGE_MARGIN:
        return scores | {"start_share": share}
    if trainer.is_world_process_zero():
        logger.info("The trained weights are kept: a blend with their start loses %.1f ROUGE-L", loss)
    _move(trainer.model, trained, 1.0)
    return plain_scores | {"start_share": 0.0}


@torch.no_grad()
def _move(model: Any, target: Weights, share: float) -> None:
    for name, goal in target.items():
        weight = model.get_parameter(name)
        weight.lerp_(goal.to(weight.device), share)
