"""Set the process up to train at the speed of its CPU, and notice when its disk is full."""

import ctypes
import os
import platform
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
import torch

from ..errors import InputError
from .arguments import HeadlineTrainingArguments

_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4
FULL = 1 << 20  # free bytes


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
        libc.mallopt(_M_MMAP_MAX, 0)
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)


@contextmanager
def explaining_full_disk(folder: Path) -> Iterator[None]:
    """Each library reports a full disk with an error of its own, and torch's does not even name it."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        advice = "Free some, and the same command resumes"
        if folder.exists() and shutil.disk_usage(folder).free < FULL:
            raise InputError(f"no space is left for {folder}. {advice}") from error
        if any(
            sign in f"{error} {error.__cause__}" for sign in ("No space left", "disk space", "quota exceeded")
        ):
            raise InputError(f"no space is left for {folder} or for temporary files. {advice}") from error
        raise
