import asyncio
import json
import socket
from concurrent.futures import ThreadPoolExecutor

from hf_arheadline.app.batching import BatchQueue
from hf_arheadline.app.refusals import Refusal

STORY, HELD = "افتتاح متحف للعلوم", "انتظر افتتاح المتحف"


def batches_of(requests, size=4, workers=1):
    """Send (articles, settings) all at once. Return the model's batches and the requests' outcomes."""
    batches = []

    async def run(articles, settings):
        batches.append("".join(articles))
        await asyncio.sleep(0)
        if "!" in articles:
            raise RuntimeError
        return [article.upper() for article in articles]

    async def together():
        queue = BatchQueue(run, lambda _: size, max_requests=5, workers=workers)
        writes = [queue.write(list(articles), settings) for articles, settings in requests]
        outcomes = asyncio.gather(*writes, return_exceptions=True)
        worker = asyncio.create_task(queue.work())
        try:
            return ["".join(one) if isinstance(one, list) else type(one) for one in await outcomes]
        finally:
            worker.cancel()

    return batches, asyncio.run(together())


def test_requests_with_the_same_settings_share_a_batch():
    requests = [("a", {}), ("b", {"max_words": 3}), ("cd", {}), ("e", {}), ("f", {})]
    assert batches_of(requests) == (["acde", "b", "f"], ["A", "B", "CD", "E", "F"])


def test_workers_take_even_shares():
    assert batches_of([(letter, {}) for letter in "abcd"], workers=2)[0] == ["ab", "cd"]


def test_a_long_request_lets_others_pass():
    batches, outcomes = batches_of([("abcdef", {}), ("x", {"max_words": 3})], size=2)
    assert batches == ["ab", "x", "cd", "ef"] and outcomes == ["ABCDEF", "X"]


def test_one_failure_spares_its_batch():
    assert batches_of([("a", {}), ("!", {}), ("b", {})])[1] == ["A", RuntimeError, "B"]


def test_the_queue_is_bounded():
    assert batches_of([("a", {})] * 7)[1] == ["A"] * 5 + [Refusal] * 2


def test_heavy_requests_get_a_503_while_plain_ones_pass(echo):
    echo.engine.slow.requests.maximum = 2
    with ThreadPoolExecutor() as clients:
        held = [clients.submit(echo.summarize, HELD, num_suggestions=5) for _ in range(2)]
        echo.wait_for_requests(2)
        refused, plain = echo.summarize(STORY, num_suggestions=5), echo.summarize(STORY)
        echo.pipeline.go.set()
    assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
    assert plain.json == [{"summary_text": STORY}]
    assert [answer.result().status for answer in held] == [200, 200]


def test_a_client_that_leaves_takes_its_work_with_it(echo):
    body = json.dumps({"inputs": [HELD] * 100, "parameters": {"num_suggestions": 10}}).encode()
    with socket.create_connection(("127.0.0.1", echo.port)) as connection:
        head = b"POST /summarize HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(body)
        connection.sendall(head + body)
        assert echo.pipeline.held.wait(60)
    echo.wait_for_requests(0)
    echo.pipeline.go.set()
    assert echo.summarize(STORY, num_suggestions=10).status == 200
    assert [articles for articles, _ in echo.pipeline.calls] == [[HELD], [STORY]]


def test_a_fault_of_the_model_is_not_shown_to_the_client(echo):
    answer = echo.summarize("عطل في المتحف")
    assert answer.status == 500 and b"secret" not in answer.content
    assert echo.summarize(STORY).status == 200
