"""The real server under load on loopback: against `generate`, against the pipeline, and over a long run."""

import asyncio
import json
import os
import re
import statistics
import subprocess
import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import psutil

from hf_arheadline.app.limits import MAX_CHARACTERS
from hf_arheadline.cli.main import main
from hf_arheadline.corpus.reading import read_rows
from hf_arheadline.inference import loading

from .generation import rates

CLIENTS = 16
ROUNDS = 9
LONE_REQUESTS = 300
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


class Answer(NamedTuple):
    status: int
    body: bytes
    seconds: float


def measure(args: Namespace, scratch: Path) -> Iterator[dict[str, Any]]:
    """The systems take turns, and all have met the articles' words before."""
    articles = [row.article for row in read_rows([args.test_data])]
    bodies = [json.dumps({"inputs": article}).encode() for article in articles]
    pipeline = loading.load_pipeline(args.model)
    if hasattr(pipeline.model, "compile_search"):
        pipeline.model.compile_search()
    output = scratch / "served.txt"

    def generate() -> None:
        with mock.patch.object(loading, "load_pipeline", lambda _: pipeline):  # without its start-up
            main(["generate", args.test_data, f"--output={output}", "--overwrite"])

    with running_server(args.model, args.threads) as (process, port):
        generate()
        served = [json.loads(answer.body) for answer in send(port, bodies, CLIENTS)]
        texts = [result[0]["summary_text"] if isinstance(result, list) else "" for result in served]
        same = sum(a == b for a, b in zip(texts, output.read_text("utf-8").splitlines(), strict=True))

        for clients, count, name, peer in (
            (CLIENTS, len(bodies), "generate", generate),
            (
                1,
                min(LONE_REQUESTS, len(bodies)),
                "pipeline",
                lambda: [*map(pipeline, articles[:LONE_REQUESTS])],
            ),
        ):
            figures = compare(process, port, bodies[:count], clients, name, peer)
            yield figures | ({"same_headlines": f"{same}/{count}"} if clients > 1 else {})
        yield long_run(process, port, bodies)


def compare(
    process: psutil.Process, port: int, bodies: Sequence[bytes], clients: int, name: str, peer: Any
) -> dict[str, Any]:
    answers: list[Answer] = []
    peer_seconds = []

    def timed_peer() -> None:
        began = time.process_time()
        peer()
        peer_seconds.append(time.process_time() - began)

    began = sum(process.cpu_times()[:2])
    systems = {"server": lambda: answers.extend(send(port, bodies, clients)), name: timed_peer}
    speeds = rates(len(bodies), systems, ROUNDS)
    return {
        "clients": clients,
        **speeds,
        "share_of_speed": round(speeds["server"] / speeds[name], 2),
        "ratio_of_time": round(speeds[name] / speeds["server"], 2),
        **percentiles(answers),
        "server_cpu_ms": round(1000 * (sum(process.cpu_times()[:2]) - began) / len(answers), 2),
        f"{name}_cpu_ms": round(1000 * sum(peer_seconds) / len(answers), 2),
    }


def long_run(process: psutil.Process, port: int, bodies: Sequence[bytes]) -> dict[str, Any]:
    good, bad = cycle(bodies), cycle(BAD_BODIES)
    mixed = (next(good if number % 10 else bad) for number in range(LONG_RUN))
    answers, memory = [], [process.memory_info().rss]
    for _ in range(MEMORY_SAMPLES):
        answers += send(port, islice(mixed, LONG_RUN // MEMORY_SAMPLES), CLIENTS)
        memory.append(process.memory_info().rss)
    statuses = dict(sorted(Counter(answer.status for answer in answers).items()))
    return {"requests": len(answers), "statuses": statuses, "memory_mb": [size // 10**6 for size in memory]}


def percentiles(answers: Sequence[Answer]) -> dict[str, float]:
    cuts = statistics.quantiles((1000 * answer.seconds for answer in answers), n=100)
    return {"p50_ms": round(cuts[49], 1), "p99_ms": round(cuts[98], 1)}


def send(port: int, bodies: Iterable[bytes], clients: int) -> list[Answer]:
    """Each client keeps one connection. They share the server's cores, so they do as little as they can."""
    waiting, answers = enumerate(bodies), {}
    head = b"POST /summarize HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for number, body in waiting:
            began = time.perf_counter()
            writer.write(head % len(body) + body)
            headers = await reader.readuntil(b"\r\n\r\n")
            answer = await reader.readexactly(int(re.search(rb"Content-Length: (\d+)", headers)[1]))
            answers[number] = Answer(int(headers.split()[1]), answer, time.perf_counter() - began)
        writer.close()

    async def together() -> None:
        await asyncio.gather(*(client() for _ in range(clients)))

    asyncio.run(together())
    return [answers[number] for number in sorted(answers)]


@contextmanager
def running_server(model: str, threads: int) -> Iterator[tuple[psutil.Process, int]]:
    command = [Path(sys.executable).with_name("arheadline"), "serve", f"--model={model}", "--port=0"]
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            for line in process.stderr:
                if address := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                    yield process, int(address[1])
                    return
                print(line, end="", file=sys.stderr)
            raise RuntimeError("the server did not start")
        finally:
            process.terminate()
