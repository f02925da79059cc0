"""A server that is left running: who may call it, its metrics, and how it stops."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import pytest
from prometheus_client.parser import text_string_to_metric_families

STORY, HELD = "افتتاح متحف للعلوم", "انتظر افتتاح المتحف"
KEY = {"Authorization": "Bearer right-key"}
REQUEST = {"inputs": STORY}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "desk.example"}, 200),
        ({"Origin": "https://desk.example"}, 200),  # through a proxy
        ({"Host": "rebound.example:8000", "Origin": "http://rebound.example:8000"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_without_a_key_only_the_servers_own_pages_may_call(echo, headers, status):
    answer = echo.call("/summarize", REQUEST, headers)
    assert answer.status == status and "Access-Control-Allow-Origin" not in answer.headers


def test_a_key_guards_all_but_the_page_and_the_health_check(guarded):
    for path in ("/summarize", "/", "/check", "/file", "/desk/review", "/desk/file"):
        assert guarded.call(path, REQUEST).status == 401
    for wrong in ("Bearer right", "Bearer right-key2", "Basic right-key", "Bearer ", "Bearer \xe9"):
        answer = guarded.call("/summarize", REQUEST, {"Authorization": wrong})
        assert (answer.status, answer.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert guarded.call("/summarize", REQUEST, KEY | {"Host": "any-name:8000"}).status == 200
    assert [guarded.call(path).status for path in ("/", "/health", "/metrics")] == [200, 200, 401]
    assert guarded.call("/metrics", headers=KEY).status == 200


def test_only_an_allowed_origin_may_call_and_it_needs_the_key_too(guarded):
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    for origin, statuses in (("https://cms.example", [200, 200, 401]), ("http://cms.example", [403] * 3)):
        answers = [
            guarded.call("/summarize", None, {"Origin": origin} | asking, method="OPTIONS"),
            guarded.call("/summarize", REQUEST, {"Origin": origin} | KEY),
            guarded.call("/summarize", REQUEST, {"Origin": origin}),
        ]
        assert [answer.status for answer in answers] == statuses
        allowed = {answer.headers["Access-Control-Allow-Origin"] for answer in answers}
        assert allowed == {origin if 200 in statuses else None}


def test_metrics_count_requests_and_hold_no_text_of_theirs(echo):
    echo.summarize(STORY), echo.summarize(STORY), echo.summarize("English"), echo.call("/private-name")
    with ThreadPoolExecutor() as clients:
        clients.submit(echo.summarize, HELD)
        echo.pipeline.held.wait(60)
        text = echo.call("/metrics").content.decode()
        echo.pipeline.go.set()
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}
    assert values["arheadline_requests_total", "/summarize", "200"] == 2
    assert values["arheadline_requests_total", "/summarize", "422"] == 1
    assert values["arheadline_requests_total", "unknown", "404"] == 1
    assert values["arheadline_request_seconds_count", "/summarize"] == 3
    assert values["arheadline_requests_in_progress", "quick"] == 1
    assert "private-name" not in text


def test_stopping_finishes_the_requests_in_progress_and_takes_no_others(echo):
    body = json.dumps(REQUEST).encode()
    idle, sending, waiting = (HTTPConnection("127.0.0.1", echo.port, timeout=60) for _ in range(3))
    idle.connect()
    sending.request("POST", "/summarize", body[:5], {"Content-Length": str(len(body))})
    waiting.request("POST", "/summarize", json.dumps({"inputs": HELD}))
    echo.wait_for_requests(1)
    echo.stop()
    with pytest.raises(ConnectionError):
        for _ in range(3000):
            socket.create_connection(("127.0.0.1", echo.port)).close()
            time.sleep(0.01)
    idle.request("POST", "/summarize", body)
    assert idle.getresponse().status == 503
    sending.send(body[5:])
    echo.pipeline.go.set()
    texts = [json.load(client.getresponse())[0]["summary_text"] for client in (sending, waiting)]
    assert texts == [STORY, HELD]
