"""Start the real server on loopback, and send it requests."""

import asyncio
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

CLIENTS = 16


class Answer(NamedTuple):
    status: int
    body: bytes
    seconds: float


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
