"""Run the real command, and note its time and memory."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil


def run_command(*arguments: object, threads: int) -> dict[str, float]:
    command = [Path(sys.executable).with_name("arheadline"), *map(str, arguments)]
    environment = os.environ | {"OMP_NUM_THREADS": str(threads), "RAYON_NUM_THREADS": str(threads)}
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    # Sampled, because the kernel's own peak for a child starts at the size of its parent.
    while process.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return {"seconds": round(time.perf_counter() - began, 2), "peak_mb": round(peak / 1e6)}
