"""Muon for weight matrices and fused AdamW for the rest, as the one optimiser that a Trainer takes."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import TrainingArguments

MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # the quintic of Jordan et al. (2024)
THINNEST_MATRIX = 16  # below this a weight is a few scoring vectors, which AdamW suits


class MuonAdamW(torch.optim.AdamW):
    def __init__(self, model: nn.Module, args: TrainingArguments, embedding_lr_factor: float) -> None:
        tables = {m.weight for m in model.modules() if isinstance(m, nn.Embedding | nn.EmbeddingBag)}
        embeddings, matrices, vectors = [], [], []
        for parameter in model.parameters():
            if parameter in tables:
                embeddings.append(parameter)
            elif parameter.ndim == 2 and min(parameter.shape) >= THINNEST_MATRIX:
                matrices.append(parameter)
            else:
                vectors.append(parameter)
        groups: list[dict[str, Any]] = [
            {"params": matrices},
            {"params": embeddings, "lr": args.learning_rate * embedding_lr_factor},
            {"params": vectors, "weight_decay": 0.0},
        ]
        betas = (args.adam_beta1, args.adam_beta2)
        super().__init__(groups, args.learning_rate, betas, args.adam_epsilon, args.weight_decay, fused=True)
        self.precision = torch.bfloat16 if args.bf16 else torch.float32

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        group = self.param_groups[0]
        for matrix in group["params"]:
            if matrix.grad is None:
                continue
            state = self.state[matrix]
            if not state:  # AdamW expects a step in every state that it loads
                state.update(step=torch.zeros(()), momentum=torch.zeros_like(matrix))
            state["momentum"].lerp_(matrix.grad, 1 - MOMENTUM)
            update = orthogonalize(matrix.grad.lerp(state["momentum"], MOMENTUM).to(self.precision))
            # This scale gives the update the size of AdamW's, so that one learning rate serves both.
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.add_(update, alpha=-group["lr"] * 0.2 * max(matrix.shape) ** 0.5)
            matrix.grad = None  # AdamW passes over it
        super().step()


def orthogonalize(matrix: Tensor) -> Tensor:
    """Bring every singular value near 1 and keep the singular vectors."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalize(matrix.T).T
    a, b, c = NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T  # (rows, rows)
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix
