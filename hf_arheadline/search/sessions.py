"""Run a graph in ONNX Runtime, and share the cores among several articles or within one."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from itertools import pairwise
from threading import Lock, get_ident
from typing import Any, TypeVar

import numpy as np

ARTICLES_A_THREAD = 16  # at a time, so that a large batch is shared out evenly in bounded memory
MOST_THREADS_A_GRAPH = 4
Item = TypeVar("Item")
Result = TypeVar("Result")


def open_session(graph: bytes, threads: int = 1, **dimensions: int) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it would report to its makers
    onnxruntime = import_module("onnxruntime")  # transformers would demand what a statement imports
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # shapes change at every step, and each plan would be kept
    options.log_severity_level = 3
    options.add_session_config_entry("session.force_spinning_stop", "1")  # idle threads leave their cores
    for name, size in dimensions.items():
        options.add_free_dimension_override_by_name(name, size)
    slow = ["SkipLayerNormFusion"]  # the fused kernel is several times as slow as its parts
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slow)


def in_parts(
    work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item], threads: int
) -> list[Result]:
    """Give each thread its own few items at a time, and join the results in order."""
    threads = max(1, min(threads, len(items)))
    count = threads * -(-len(items) // (threads * ARTICLES_A_THREAD))
    parts = [
        items[start:end] for start, end in pairwise(len(items) * n // max(count, 1) for n in range(count + 1))
    ]
    if threads == 1:
        return [result for part in parts for result in work(part)]
    with ThreadPoolExecutor(threads) as pool:
        return [result for results in pool.map(work, parts) for result in results]


class Cores:
    """Counts the threads that are writing headlines, so that a lone one can use the others' cores."""

    def __init__(self, count: Callable[[], int]) -> None:
        self.count = count
        self.busy: set[int] = set()

    def share(self, work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]) -> list[Result]:
        def counted(part: Sequence[Item]) -> list[Result]:
            self.busy.add(get_ident())
            try:
                return work(part)
            finally:
                self.busy.discard(get_ident())

        return in_parts(counted, items, self.count() - len(self.busy))

    def threads_for_a_graph(self) -> int:
        return 1 if len(self.busy) > 1 else min(self.count(), MOST_THREADS_A_GRAPH)


class Sessions:
    """One graph, with a session for each number of threads that it has been run with."""

    def __init__(self, graph: bytes, cores: Cores) -> None:
        self.graph, self.cores, self.opening = graph, cores, Lock()
        self.by_threads: dict[int, tuple[Any, list[str]]] = {}

    def __call__(self, *arrays: np.ndarray) -> list[np.ndarray]:
        threads = self.cores.threads_for_a_graph()
        with self.opening:
            if threads not in self.by_threads:
                session = open_session(self.graph, threads)
                self.by_threads[threads] = session, [value.name for value in session.get_inputs()]
        session, names = self.by_threads[threads]
        return session.run(None, dict(zip(names, arrays, strict=True)))
