"""Muon for weight matrices and fused AdamW for the rest, as the one optimiser that a Trainer takes."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor, nn

from .arguments import HeadlineTrainingArguments

MOMENTUM = 0.95
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # the quintic of Jordan et al. (2024)
THINNEST_MATRIX = 16  # below this a weight is a few scoring vectors, which AdamW suits


class MuonAdamW(torch.optim.AdamW):
    def __init__(
        self, model: nn.Module, args: HeadlineTrainingArguments, pretrained: set[nn.Parameter]
    ) -> None:
        tables = {
            weight
            for module in model.modules()  # a table's LoRA factors count as the table
            if isinstance(getattr(module, "base_layer", module), nn.Embedding | nn.EmbeddingBag)
            for weight in module.parameters()
        }
        embeddings, matrices, vectors, inherited = [], [], [], []
        for parameter in (parameter for parameter in model.parameters() if parameter.requires_grad):
            if parameter in pretrained:
                inherited.append(parameter)
            elif parameter in tables:
                embeddings.append(parameter)
            elif parameter.ndim == 2 and min(parameter.shape) >= THINNEST_MATRIX:
                matrices.append(parameter)
            else:
                vectors.append(parameter)
        groups: list[dict[str, Any]] = [
            {"params": matrices},
            {"params": embeddings, "lr": args.learning_rate * args.embedding_lr_factor},
            {"params": vectors, "weight_decay": 0.0},
            {"params": inherited, "lr": args.pretrained_learning_rate},
        ]
        betas = (args.adam_beta1, args.adam_beta2)
        # In fp16, torch leaves it to a fused optimiser to skip a step that overflowed. It guards any other.
        super().__init__(
            groups, args.learning_rate, betas, args.adam_epsilon, args.weight_decay, fused=not args.fp16
        )
        self.precision = torch.bfloat16 if args.bf16 else torch.float32

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        group, by_shape = self.param_groups[0], defaultdict(list)
        for matrix in (matrix for matrix in group["params"] if matrix.grad is not None):
            by_shape[matrix.shape].append(matrix)
            if not self.state[matrix]:  # AdamW expects a step in every state that it loads
                self.state[matrix].update(step=torch.zeros(()), momentum=torch.zeros_like(matrix))
        for shape, matrices in by_shape.items():  # together, or a GPU would mostly wait for its next kernel
            gradients = [matrix.grad for matrix in matrices]
            momenta = [self.state[matrix]["momentum"] for matrix in matrices]
            torch._foreach_lerp_(momenta, gradients, 1 - MOMENTUM)
            torch._foreach_lerp_(gradients, momenta, MOMENTUM)
            updates = (
                orthogonalize(torch.stack(gradients).to(self.precision)).to(matrices[0].dtype).contiguous()
            )
            # This scale gives the update the size of AdamW's, so that one learning rate serves both.
            torch._foreach_mul_(matrices, 1 - group["lr"] * group["weight_decay"])
            torch._foreach_add_(matrices, updates.unbind(), alpha=-group["lr"] * 0.2 * max(shape) ** 0.5)
            for matrix in matrices:
                matrix.grad = None  # AdamW passes over it
        super().step()


def orthogonalize(matrices: Tensor) -> Tensor:
    """Bring every singular value near 1 and keep the singular vectors. (count, rows, columns)"""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalize(matrices.mT).mT
    a, b, c = NEWTON_SCHULZ
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = matrices @ matrices.mT  # (count, rows, rows)
        matrices = torch.baddbmm(matrices, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), matrices, beta=a)
    return matrices
