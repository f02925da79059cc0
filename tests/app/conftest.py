"""Real servers on loopback, each on a thread of the tests' own process."""

import asyncio
import json
import socket
import threading
import time
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest

from hf_arheadline.app import server as app_server
from hf_arheadline.app.access import Access
from hf_arheadline.app.engine import Engine
from hf_arheadline.inference.loading import load_pipeline


class Server:
    def __init__(self, port, engine, stop):
        self.stop, self.pipeline = stop, engine.pipeline
        self.port, self.engine, self.url = port, engine, f"http://127.0.0.1:{port}"

    def call(self, path, body=None, headers=None, method=None):
        """Bytes and iterators are sent as they are, and anything else as JSON. Without a body, a GET."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        body = json.dumps(body).encode() if isinstance(body, dict | list) else body
        connection.request(method or ("GET" if body is None else "POST"), path, body, headers or {})
        response = connection.getresponse()
        content = response.read()
        connection.close()
        is_json = response.headers.get_content_type() == "application/json"
        value = json.loads(content) if is_json else None
        return SimpleNamespace(status=response.status, headers=response.headers, content=content, json=value)

    def summarize(self, inputs, **parameters):
        return self.call("/summarize", {"inputs": inputs, "parameters": parameters})

    def wait_for_requests(self, count):
        for _ in range(3000):
            if self.call("/health").json["requests"] == count:
                return
            time.sleep(0.01)
        pytest.fail(f"the server never had {count} requests in hand")


class Echo:
    """A pipeline whose headlines are known: the article's first line, then its second, and so on.

    It notes its batches. One that has an article with «انتظر» waits for `go`, and one with «عطل» fails.
    A line with «ربما» is doubtful, and one with «تعذر» meets neither a style nor a required word.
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
        lines = (article.split("\n")[: settings.get("num_suggestions", 1)] for article in articles)
        return [[self.result(line, settings) for line in some] for some in lines]

    @staticmethod
    def result(line, settings):
        result = {"summary_text": "" if line.isascii() else line}
        if "num_suggestions" in settings:
            result |= {"score": 0.5, "new_words": []}
        if "ربما" in line:
            result["doubtful"] = True
        if "تعذر" in line and (unmet := [name for name in ("style", "required_word") if name in settings]):
            result["unmet"] = unmet
        if settings.get("headline_set"):
            result |= {"alert": f"تنبيه {line}", "search": f"بحث {line}"}
        return result


@contextmanager
def serving(pipeline, **access):
    engine, started, stop = Engine(pipeline), threading.Event(), threading.Event()
    app = app_server.create_app(engine, "starter-tiny", Access(**access))
    listener = socket.create_server(("127.0.0.1", 0))

    async def run():
        async with app_server.serving(app, listener):
            started.set()
            await asyncio.to_thread(stop.wait)

    (thread := threading.Thread(target=asyncio.run, args=[run()], daemon=True)).start()
    assert started.wait(60)
    try:
        yield Server(listener.getsockname()[1], engine, stop.set)
    finally:
        stop.set()
        thread.join()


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
def guarded(serve):
    return serve(Echo(), api_key="right-key", origins=["https://cms.example"])


@pytest.fixture
def echo(serve):
    server = serve(pipeline := Echo(), hosts=["Desk.example"])
    pipeline.calls.clear()
    yield server
    pipeline.go.set()


@pytest.fixture(scope="session")
def articles(sample):
    return [row["article"] for row in sample]
