import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import transformers
from huggingface_hub import InferenceClient, constants
from huggingface_hub.errors import HfHubHTTPError

from hf_arheadline.app import limits, responses
from hf_arheadline.inference.checking import check


def test_answers_have_the_pipelines_shapes(server, starter, articles):
    for inputs in (articles[0], articles[:1], articles[:3]):
        for settings in ({}, {"num_suggestions": 1}, {"num_suggestions": 2}, {"num_return_sequences": 2}):
            assert server.summarize(inputs, **settings).json == starter(inputs, **settings)


def test_many_clients_get_the_headlines_of_one_batch(server, starter, articles):
    with ThreadPoolExecutor(16) as clients:
        answers = [answer.json[0] for answer in clients.map(server.summarize, articles[:48])]
    assert answers == starter(articles[:48]) == server.summarize(articles[:48]).json


def test_inference_client(server, starter, articles, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)  # which refuses loopback too
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    expected = starter(articles[0], max_new_tokens=5)[0]["summary_text"]
    for address in (f"{server.url}/summarize", server.url):
        client = InferenceClient(address, token="unused")
        options = {
            "generate_parameters": {"max_new_tokens": 5, "do_sample": False},
            "truncation": "only_first",
        }
        assert client.summarization(articles[0], **options).summary_text == expected
    with pytest.raises(HfHubHTTPError, match="num_beams"):
        client.summarization(articles[0], generate_parameters={"num_beams": 99})


def test_controls_reach_the_model(server, articles):
    [headline] = server.summarize(articles[0], opening="وزارة الثقافة", max_words=5).json
    assert headline["summary_text"].startswith("وزارة الثقافة") and len(headline["summary_text"].split()) <= 5


def test_a_lone_word_and_mojibake_get_no_headline(server, articles):
    texts = {"too_short": "عاجل", "garbled_text": articles[0].encode().decode("cp1256")}
    assert [server.summarize(text).json["code"] for text in texts.values()] == list(texts)
    assert server.summarize(list(texts.values())).json == [{"summary_text": ""}] * 2


def test_an_article_without_arabic_is_refused_alone_and_keeps_its_place_in_a_list(server, articles):
    for text in ("", "  ", "Only English."):
        assert server.summarize(text).json["code"] == "no_arabic"
    texts = [headline["summary_text"] for headline in server.summarize(["Only English.", articles[0]]).json]
    assert texts[0] == "" and texts[1]


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (b"", 400, "not JSON"),
        (b"\xff\xfe", 400, "not JSON"),
        (b"[" * 100_000, 400, "not JSON"),
        (b'{"inputs": "\\ud800"}', 400, "not JSON"),
        (b'{"inputs": "x", "parameters": {"length_penalty": NaN}}', 422, "length_penalty"),
        ([], 422, "the body"),
        ({}, 422, "inputs"),
        ({"inputs": []}, 422, "inputs"),
        ({"inputs": ["خبر", None]}, 422, "inputs"),
        ({"inputs": "خبر", "model": "other/model"}, 422, "model: not a field"),
        ({"inputs": "خبر", "k" * 100_000: 1}, 422, "not a field"),
        ({"inputs": "ب" * (limits.MAX_CHARACTERS + 1)}, 413, "100,000 characters"),
        ({"inputs": ["خبر"] * (limits.MAX_ARTICLES + 1)}, 413, "256 articles"),
        (b" " * (limits.MAX_BODY_BYTES + 1), 413, "4,000,000 bytes"),
        (iter([b" " * 100_000] * 41), 413, "4,000,000 bytes"),  # chunked, so of no declared length
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_bodies(server, body, status, reason):
    answer = server.call("/summarize", body)
    assert answer.status == status and reason in answer.json["error"] and len(answer.content) < 300


@pytest.mark.parametrize(
    ("parameters", "reason"),
    [
        ({"num_beams": 1000}, "num_beams"),
        ({"num_beams": True}, "num_beams"),
        ({"max_words": "5"}, "max_words"),
        ({"style": "poem"}, "style"),
        ({"do_sample": True}, "do_sample"),
        ({"custom_generate": "some/repository"}, "not a field"),
        ({"generate_parameters": {"generation_config": "a/folder"}}, "not a field"),
        ({"min_length": 20, "max_length": 10}, "above max_length"),
        ({"num_beams": 2, "num_return_sequences": 3}, "above num_beams"),
        ({"num_suggestions": 2, "num_return_sequences": 2}, "not both"),
        ({"opening": "وزارة الثقافة الأردنية", "max_words": 2}, "no room"),
        ({"num_suggestions": 5, "num_beams": 2}, "beams"),
    ],
)
def test_bad_parameters(server, articles, parameters, reason):
    answer = server.summarize(articles[0], **parameters)
    assert answer.status == 422 and reason in answer.json["error"]


def test_what_other_clients_add_is_accepted(server, articles):
    request = {"inputs": articles[0], "parameters": None, "options": {"wait_for_model": True}}
    assert server.call("/summarize", json.dumps(request).encode("utf-8-sig")).status == 200


def test_a_slow_body_and_a_packed_one_are_refused(server, monkeypatch):
    monkeypatch.setattr(limits, "BODY_SECONDS", 0.05)
    assert server.call("/summarize", b"{", {"Content-Length": "100"}).status == 408
    assert server.call("/summarize", b"{}", {"Content-Encoding": "gzip"}).status == 415


def test_broken_http_gets_a_400_and_no_traceback(server, caplog):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\nX: " + b"x" * 10_000 + b"\r\n\r\n")
        assert connection.recv(100).split()[1] == b"400"
    assert not any(record.exc_info for record in caplog.records)


def test_a_headline_is_checked_in_either_language(server):
    article = "افتتحت وزارة الثقافة متحفا جديدا للعلوم يضم 150 تجربة تفاعلية."
    sound, wrong = (f"وزارة الثقافة تفتتح متحفا يضم {number} تجربة" for number in (150, 250))
    assert server.call("/check", {"article": article, "headline": sound}).json["problems"] == []
    for language in ("en", "ar"):
        answer = server.call("/check", {"article": article, "headline": wrong, "language": language}).json
        assert answer == check(article, wrong, "starter-tiny", language)
        assert "250" in answer["problems"][0]["words"]


@pytest.mark.parametrize(
    ("change", "status", "reason"),
    [
        ({"headline": " "}, 422, "headline: is empty"),
        ({"article": ""}, 422, "article: is empty"),
        ({"headline": None}, 422, "headline"),
        ({"headline": "ب" * 501}, 422, "500 characters"),
        ({"language": "fr"}, 422, "language"),
        ({"article": "ب" * (limits.MAX_CHARACTERS + 1)}, 413, "100,000 characters"),
    ],
)
def test_bad_checks(echo, change, status, reason):
    answer = echo.call("/check", {"article": "خبر", "headline": "عنوان"} | change)
    assert answer.status == status and reason in answer.json["error"]


def test_the_description_fits_the_answers(server):
    assert server.call("/health").json == {"status": "ok", "model": "starter-tiny", "requests": 0}
    schemas = server.call("/openapi.json").json["components"]["schemas"]
    [example], fields = schemas["SummarizeRequest"]["examples"], schemas["CheckRequest"]["properties"]
    responses.Headlines.model_validate(server.call("/summarize", example).json)
    example = {name: fields[name]["examples"][0] for name in ("article", "headline")}
    assert responses.Check.model_validate(server.call("/check", example).json).problems


def test_wrong_routes(server):
    assert server.call("/summarize").headers["Allow"] == "POST"
    for path, status in (("/", 200), ("/summarize", 405), ("/static/../server.py", 404)):
        answer = server.call(path)
        assert answer.status == status and "default-src 'none'" in answer.headers["Content-Security-Policy"]


def test_a_model_from_elsewhere_is_served_without_controls(serve, starter, articles):
    torch.manual_seed(0)
    sizes = {"d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1, "num_heads": 1}
    config = transformers.T5Config(vocab_size=len(starter.tokenizer), decoder_start_token_id=9, **sizes)
    model = transformers.T5ForConditionalGeneration(config).eval()
    server = serve(transformers.pipeline("summarization", model=model, tokenizer=starter.tokenizer))
    assert server.summarize(articles[0]).json[0]["summary_text"]
    assert server.summarize(articles[0], num_suggestions=2).json[0]["summary_text"]
    assert server.summarize(articles[0], max_words=5).json["code"] == "no_controls"
