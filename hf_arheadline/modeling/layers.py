"""Parts that the networks share, written to be quick on a CPU."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

MASKED = -1e4  # no probability in any precision, and still finite in float16


class Dropout(nn.Dropout):
    """On a CPU, draws a random byte for each value where torch draws a double, which is much faster."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or not self.p or input.device.type != "cpu" or input.numel() % 8:
            return super().forward(input)
        noise = torch.empty(input.numel() // 8, dtype=torch.int64).random_(-(2**63), None).view(torch.uint8)
        dropped = min(round(self.p * 256), 255)
        return input * (noise.view(input.shape) >= dropped).to(input.dtype).mul_(256 / (256 - dropped))


class BidirectionalLSTM(nn.Module):
    """Blind to padding without packed sequences, which would leave the CPU's fused kernel."""

    def __init__(self, input_size: int, output_size: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(input_size, output_size // 2, batch_first=True)
        self.behind = nn.LSTM(input_size, output_size // 2, batch_first=True)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """`states` is (articles, source, width), with its padding at the end."""
        count, length = mask.shape
        places = torch.arange(length, device=mask.device)
        mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)  # (articles, source)
        flat = (mirrored + length * torch.arange(count, device=mask.device)[:, None]).flatten()

        def mirror(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, flat).view(-1, length, values.shape[2])

        return torch.cat([recur(self.ahead, states)[0], mirror(recur(self.behind, mirror(states))[0])], -1)


def recur(lstm: nn.Module, inputs: Tensor, *state: Tensor) -> Any:
    """On a GPU, keep an LSTM in its weights' precision: autocast may run cuDNN's in unscaled float16."""
    if not inputs.is_cuda:
        return lstm(inputs, tuple(part.to(inputs) for part in state) or None)
    weight, *_, last = lstm.parameters()
    if isinstance(lstm, nn.LSTM) and weight.untyped_storage().data_ptr() != last.untyped_storage().data_ptr():
        lstm.flatten_parameters()  # cuDNN wants one block of memory, which loading or copying splits
    with torch.autocast("cuda", enabled=False):
        return lstm(inputs.to(weight), tuple(part.to(weight).contiguous() for part in state) or None)


def in_autocast_precision(values: Tensor) -> Tensor:
    """Autocast narrows only the inputs of products. Narrowing early halves the traffic between them."""
    device = values.device.type
    return values.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else values


def fit_length(tokens: Tensor, length: int, padding: int) -> Tensor:
    """Cut or pad to one length. Few articles are shorter, and a row's sums then ignore its neighbours."""
    tokens = tokens[:, :length]
    return F.pad(tokens, (0, length - tokens.shape[1]), value=padding)
