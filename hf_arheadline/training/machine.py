"""Set the process up to train at the speed of its CPU."""

import ctypes
import os
import platform

import psutil
import torch

from .arguments import HeadlineTrainingArguments

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def tune_process(args: HeadlineTrainingArguments) -> None:
    if args.cpu_threads:
        torch.set_num_threads(args.cpu_threads)
    elif args.use_cpu and "ACCELERATE_MIXED_PRECISION" in os.environ and torch.get_num_threads() == 1:
        # Unless it is told otherwise, `accelerate launch` leaves each process one thread.
        cores = psutil.cpu_count(logical=False) or 1
        torch.set_num_threads(max(1, cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1))))
    if platform.libc_ver()[0] == "glibc":
        # Keep freed tensors for the next step, which would otherwise fault their pages in again.
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)
