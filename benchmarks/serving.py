"""The real server over a long run, in which every tenth request is a bad one."""

import json
import statistics
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from hf_arheadline.app.limits import MAX_CHARACTERS
from hf_arheadline.corpus.reading import read_rows

from .clients import CLIENTS, running_server, send

LONG_RUN, MEMORY_SAMPLES = 10_000, 10
BAD_BODIES = (
    b"",
    b'{"inputs": "cut short',
    b"\xff\xfe\x00",
    b"[" * 5000,
    b'{"inputs": 7}',
    b'{"inputs": "\\ud800"}',
    b'{"inputs": "No Arabic here."}',
    b'{"inputs": "x", "parameters": {"num_beams": 1000000}}',
    b'{"inputs": "x", "parameters": {"model": "../elsewhere"}}',
    b'{"inputs": "%s"}' % (b"x" * (MAX_CHARACTERS + 1)),
)


def measure(args: Namespace, scratch: Path) -> Iterator[dict[str, Any]]:
    good = cycle([json.dumps({"inputs": row.article}).encode() for row in read_rows([args.test_data])])
    bad = cycle(BAD_BODIES)
    mixed = (next(good if number % 10 else bad) for number in range(LONG_RUN))
    with running_server(args.model, args.threads) as (process, port):
        answers, memory = [], [process.memory_info().rss]
        for _ in range(MEMORY_SAMPLES):
            answers += send(port, islice(mixed, LONG_RUN // MEMORY_SAMPLES), CLIENTS)
            memory.append(process.memory_info().rss)
    cuts = statistics.quantiles((1000 * answer.seconds for answer in answers), n=100)
    yield {
        "requests": len(answers),
        "statuses": dict(sorted(Counter(answer.status for answer in answers).items())),
        "p50_ms": round(cuts[49]),
        "p99_ms": round(cuts[98]),
        "memory_mb": [size // 10**6 for size in memory],
    }
