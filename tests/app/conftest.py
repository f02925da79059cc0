"""Real servers on loopback, each on a thread of the tests' own process."""

import asyncio
import json
import socket
import threading
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from aiohttp import web

from hf_arheadline.app.engine import Engine
from hf_arheadline.app.server import SERVER_OPTIONS, create_app
from hf_arheadline.inference.loading import load_pipeline


class Server:
    def __init__(self, port, engine):
        self.port, self.engine, self.url = port, engine, f"http://127.0.0.1:{port}"

    def call(self, path, body=None, headers=None):
        """Bytes and iterators are sent as they are, and anything else as JSON. Without a body, a GET."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        body = json.dumps(body).encode() if isinstance(body, dict | list) else body
        connection.request("GET" if body is None else "POST", path, body, headers or {})
        response = connection.getresponse()
        content = response.read()
        connection.close()
        is_json = response.headers.get_content_type() == "application/json"
        value = json.loads(content) if is_json else None
        return SimpleNamespace(status=response.status, headers=response.headers, content=content, json=value)

    def summarize(self, inputs, **parameters):
        return self.call("/summarize", {"inputs": inputs, "parameters": parameters})


class Echo:
    """A pipeline whose headlines are known: the article's first line, then its second, and so on.

    It notes its batches. One that has an article with «انتظر» waits for `go`, and one with «عطل» fails.
    """

    writer = object()
    defaults = {"num_beams": 4}
    cores = SimpleNamespace(count=lambda: 2)

    def warm_up(self):
        return True

    def __init__(self):
        self.calls, self.held, self.go = [], threading.Event(), threading.Event()

    def __call__(self, articles, batch_size, **settings):
        articles = list(articles)
        self.calls.append((articles, settings))
        if any("انتظر" in article for article in articles):
            self.held.set()
            assert self.go.wait(60)
        if any("عطل" in article for article in articles):
            raise RuntimeError("a secret of the server's")
        marks = {"score": 0.5, "new_words": []} if "num_suggestions" in settings else {}
        lines = (article.split("\n")[: settings.get("num_suggestions", 1)] for article in articles)
        return [[{"summary_text": line, **marks} for line in some] for some in lines]


@contextmanager
def serving(pipeline, **options):
    engine, loop = Engine(pipeline), asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    runner = web.AppRunner(create_app(engine, "test", **options), **SERVER_OPTIONS)
    listener = socket.create_server(("127.0.0.1", 0))

    async def start():
        await runner.setup()
        await web.SockSite(runner, listener).start()

    thread.start()
    asyncio.run_coroutine_threadsafe(start(), loop).result()
    yield Server(listener.getsockname()[1], engine)
    asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


@pytest.fixture(scope="session")
def starter():
    return load_pipeline("starter-tiny")


@pytest.fixture(scope="module")
def server(starter):
    with serving(starter) as server:
        yield server


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda pipeline, **options: stack.enter_context(serving(pipeline, **options))


@pytest.fixture
def echo(serve):
    server = serve(pipeline := Echo(), allowed_hosts=["Desk.example"])
    pipeline.calls.clear()
    server.pipeline = pipeline
    yield server
    pipeline.go.set()


@pytest.fixture(scope="session")
def articles(sample):
    return [row["article"] for row in sample]
