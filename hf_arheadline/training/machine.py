"""Set the process up to train at the speed of its CPU or GPU."""

import ctypes
import os
import platform
import sys
from collections.abc import Callable
from typing import Any

import psutil
import torch
from transformers.modeling_layers import GradientCheckpointingLayer

from .arguments import HeadlineTrainingArguments

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4
MOST_HELPERS = 16


def tune_process(args: HeadlineTrainingArguments) -> None:
    if args.cpu_threads:
        torch.set_num_threads(args.cpu_threads)
    elif args.use_cpu and "ACCELERATE_MIXED_PRECISION" in os.environ and torch.get_num_threads() == 1:
        # Unless it is told otherwise, `accelerate launch` leaves each process one thread.
        cores = psutil.cpu_count(logical=False) or 1
        torch.set_num_threads(max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1))))
    torch.backends.cuda.enable_cudnn_sdp(False)  # it makes a new plan for each shape of batch
    if platform.libc_ver()[0] == "glibc":
        # Keep freed tensors for the next step, which would otherwise fault their pages in again.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)


def gpu_gigabytes() -> float:
    """The memory of the first GPU, or 0 where there is none."""
    return torch.cuda.get_device_properties(0).total_memory / 1e9 if torch.cuda.is_available() else 0


def helper_processes() -> int:
    """How many may work on text beside this one. They are forked, which is safe only on Linux."""
    if sys.platform != "linux":
        return 0
    cores = len(os.sched_getaffinity(0)) // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    return min(max(cores - 1, 0), MOST_HELPERS)


def compile_blocks(model: torch.nn.Module, rows: int) -> None:
    """Compile each Transformer layer for training batches of so many rows. Other calls run as before.

    Equal layers share one compilation, so it takes seconds where a whole model's takes minutes.
    """

    def compiled(block: torch.nn.Module) -> Callable[..., Any]:
        eager, fast = block.forward, torch.compile(block.forward, dynamic=False)

        def forward(states: torch.Tensor, *args: Any, **kwargs: Any) -> Any:
            return (fast if block.training and len(states) == rows else eager)(states, *args, **kwargs)

        return forward

    torch.compiler.reset()  # torch stops compiling once a process's earlier runs have left it eight versions
    for block in model.modules():
        if isinstance(block, GradientCheckpointingLayer):
            block.forward = compiled(block)
