"""Articles a second through each interface, beside CTranslate2 on the same weights."""

import json
import statistics
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

from hf_arheadline import STARTER_TINY
from hf_arheadline.corpus.reading import read_rows
from hf_arheadline.inference.converted import load_headliner
from hf_arheadline.inference.loading import load_pipeline
from hf_arheadline.writing.cleaning import clean_article

from .clients import CLIENTS, running_server, send
from .commands import run_command
from .peers import translators

ROUNDS = 3
IN_BATCHES, SINGLY, ON_THE_DESK = 400, 60, 40  # articles
PEER_TOKENS = 128


def measure(args: Namespace, scratch: Path) -> Iterator[dict[str, Any]]:
    articles = [row.article for row in read_rows([args.test_data])][:IN_BATCHES]
    bodies = [json.dumps({"inputs": article}).encode() for article in articles]
    (table := scratch / "articles.json").write_text(json.dumps([{"article": text} for text in articles]))
    pipeline, tiny, equal = load_pipeline(args.model), load_pipeline(STARTER_TINY), at_equal_work(args.model)
    tiny.warm_up()
    # The peer is given tokens and returns tokens: no cleaning, guards or judge.
    tokenize = partial(pipeline.tokenizer, truncation=True, max_length=PEER_TOKENS)
    sources = [tokenize(clean_article(article)).tokens() for article in articles]
    settings = {
        "beam_size": 4,
        "no_repeat_ngram_size": 3,
        "min_decoding_length": 3,
        "max_decoding_length": 32,
    }
    peers = translators(args.model, scratch / "ctranslate2", args.threads)
    torch.set_num_threads(args.threads)  # which CTranslate2 has changed
    output = scratch / "headlines.txt"
    command = ("generate", table, "--model", args.model, "--output", output, "--overwrite")

    with running_server(args.model, args.threads) as (_, port):
        run_command(*command, threads=args.threads)
        written = [result["summary_text"] for result in pipeline(articles)]
        served = [json.loads(answer.body)[0]["summary_text"] for answer in send(port, bodies, CLIENTS)]
        alone = [pipeline(article)[0]["summary_text"] for article in articles[:SINGLY]]
        lines = output.read_text("utf-8").splitlines()
        yield {"same_headlines": written == served == lines and alone == written[:SINGLY]}

        translate = partial(peers["across"].translate_batch, sources, **settings)
        systems = {f"ctranslate2 {size}": partial(translate, max_batch_size=size) for size in (8, 32)}
        systems |= {
            "pipeline": partial(pipeline, articles),
            "command": partial(run_command, *command, threads=args.threads),  # with its start-up
            "http": partial(send, port, bodies, CLIENTS),
            "equal work": partial(equal, articles),
            "starter-tiny": partial(tiny, articles),
        }
        yield {"mode": "batches", **rates(len(articles), systems)}

        def singly(function: Callable[[Any], Any], inputs: list[Any]) -> Callable[[], Any]:
            return lambda: list(map(function, inputs[:SINGLY]))

        systems = {
            f"ctranslate2 {name}": singly(
                partial(peer.translate_batch, **settings), [[one] for one in sources]
            )
            for name, peer in peers.items()
        }
        systems |= {
            "pipeline": singly(pipeline, articles),
            "http": partial(send, port, bodies[:SINGLY], 1),
            "equal work": singly(equal, articles),
            "starter-tiny": singly(tiny, articles),
        }
        yield {"mode": "singly", **rates(SINGLY, systems)}

        five = [
            json.dumps({"inputs": text, "parameters": {"num_suggestions": 5}}).encode() for text in articles
        ]
        seconds = sorted(answer.seconds for answer in send(port, five[:ON_THE_DESK], 1))
        yield {
            "five_suggestions_seconds": [round(seconds[int(share * len(seconds))], 2) for share in (0.5, 0.9)]
        }

    (one := scratch / "one.txt").write_text(articles[0], "utf-8")
    systems = {
        "command": partial(run_command, "generate", one, "--model", args.model, threads=args.threads),
        "import": partial(subprocess.run, [sys.executable, "-c", "import torch, transformers"], check=True),
    }
    yield {"start_up_seconds": {name: round(value, 2) for name, value in median_seconds(systems, 7).items()}}


def at_equal_work(model: str) -> Callable[[Any], Any]:
    """Our engine reading as many tokens as the peer, without guards or judge."""
    headliner = load_headliner(model)
    tokens = headliner.writer.tokens
    tokens.max_length, tokens.metadata = PEER_TOKENS, replace(tokens.metadata, lead_length=0)
    return partial(headliner, guards=False)


def rates(count: int, systems: dict[str, Callable[[], Any]]) -> dict[str, float]:
    return {name: round(count / seconds, 1) for name, seconds in median_seconds(systems, ROUNDS).items()}


def median_seconds(systems: dict[str, Callable[[], Any]], rounds: int) -> dict[str, float]:
    """The systems take turns, so that they share any noise."""
    seconds: dict[str, list[float]] = {name: [] for name in systems}
    for _ in range(rounds):
        for name, system in systems.items():
            began = time.perf_counter()
            system()
            seconds[name].append(time.perf_counter() - began)
    return {name: statistics.median(times) for name, times in seconds.items()}
