"""Guards, controls and suggestions through the pipeline."""

import re
from itertools import combinations

import pytest
import torch
from transformers import pipeline

from hf_arheadline import STARTER_TINY
from hf_arheadline.cli.main import main
from hf_arheadline.writing.guards import new_words, overlap
from hf_arheadline.writing.interfaces import Found

GOLD = "ارتفع سعر الذهب إلى 1,094.50 دولار للأوقية في تعاملات اليوم، بعد أن تراجع ٣ أيام متتالية."
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
SEARCHES = {"tuned": {}, "stock": {"repetition_penalty": 1.01}}


@pytest.fixture(scope="module")
def starter():
    return pipeline("summarization", model=STARTER_TINY)


@pytest.fixture(scope="module")
def articles(sample):
    return [row["article"] for row in sample[:30]]


def texts(results):
    return [result["summary_text"] for result in results]


def favour(summarizer, tokens):
    """Make the model eager to write these tokens, whatever the article says."""
    model = summarizer.model
    with torch.no_grad():
        for slot, token in enumerate(tokens, 1):
            model.encoder.lexicon.generated[-slot] = summarizer.tokenizer.convert_tokens_to_ids(token)
            model.generator_bias[-slot] = 14


@pytest.mark.parametrize("search", SEARCHES)
def test_a_model_that_invents_numbers_is_stopped(search):
    eager = pipeline("summarization", model=STARTER_TINY, **SEARCHES[search])
    favour(eager, ["▁77", "▁1"])
    assert set(NUMBER.findall(eager(GOLD, guards=False)[0]["summary_text"])) & {"77", "1"}
    headline = eager(GOLD)[0]["summary_text"]
    assert set(NUMBER.findall(headline)) <= {"1,094.50", "3", "٣"} and "الذهب" in headline
    assert not GOLD.startswith(headline)  # it was searched for, and is not the last resort


def test_a_stray_quote_is_dropped_and_the_words_stay(starter, monkeypatch):
    stray = starter.tokenizer("الذهب «يرتفع إلى 1,094.50 دولار").input_ids
    searches = []

    def search(model, input_ids, options, queries, prefix):
        searches.append(queries[0].allows)
        return [[Found(-1.0, [1, *stray])]]

    monkeypatch.setattr("hf_arheadline.search.model_search.run_search", search)
    assert texts(starter(GOLD)) == ["الذهب يرتفع إلى 1,094.50 دولار"] and searches == [None]
    tokens = starter(GOLD, return_tensors=True)[0]["summary_token_ids"]
    assert tokens.tolist() == [1, *starter.tokenizer("الذهب يرتفع إلى 1,094.50 دولار").input_ids]


def test_the_last_resort_prefers_the_articles_start_to_a_scrap(starter, monkeypatch):
    false = starter.tokenizer("الذهب 77 دولارا").input_ids
    monkeypatch.setattr(
        "hf_arheadline.search.model_search.run_search", lambda *_: [[Found(-1.0, [1, *false])]]
    )
    (result,) = starter(GOLD)
    assert result["doubtful"] and GOLD.startswith(result["summary_text"])
    assert len(result["summary_text"].split()) >= 3


def test_no_length_cuts_a_number_short(starter):
    for length in range(3, 14):
        headline = starter(GOLD, max_length=length, opening="الذهب يرتفع إلى")[0]["summary_text"]
        assert set(NUMBER.findall(headline)) <= {"1,094.50", "3", "٣"}


def test_the_guards_leave_a_sound_headline_alone(starter, articles):
    free, guarded = texts(starter(articles, guards=False)), texts(starter(articles))
    assert sum(map(str.__eq__, free, guarded)) >= 28


@pytest.mark.parametrize(
    ("controls", "obeyed"),
    [
        ({"max_words": 5}, lambda text: 2 < len(text.split()) <= 5),
        ({"max_characters": 30}, lambda text: 12 < len(text) <= 30),
        ({"style": "plain"}, lambda text: not set(text) & set(":؟")),
        ({"style": "quotation"}, lambda text: ": " in text),
        ({"style": "question"}, lambda text: text.endswith("؟")),
        ({"opening": "عاجل:"}, lambda text: text.startswith("عاجل: ")),
        ({"required_word": "رسميا"}, lambda text: "رسميا" in re.findall(r"\w+", text)),
        ({"opening": "Zürich", "max_words": 6}, lambda text: text[:6] == "Zürich" and len(text.split()) <= 6),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, dict) else "",
)
def test_each_control_is_obeyed_alone_and_in_a_batch(starter, articles, controls, obeyed):
    written = texts(starter(articles, **controls))
    assert sum(map(obeyed, written)) >= 0.9 * len(written), written
    assert texts(starter(articles[3], **controls)) == written[3:4]


def test_a_limit_is_met_by_rewriting_and_not_by_cutting(starter, articles):
    pairs = zip(texts(starter(articles)), texts(starter(articles, max_words=6)), strict=True)
    pairs = [(free, short) for free, short in pairs if free != short]
    assert all(len(free.split()) > 6 for free, _ in pairs)
    assert sum(not free.startswith(short) for free, short in pairs) > len(pairs) / 2


@pytest.mark.parametrize("search", SEARCHES)
def test_suggestions_differ_and_mark_their_new_words(starter, articles, search):
    found = starter([articles[0], "No Arabic.", articles[1]], num_suggestions=4, **SEARCHES[search])
    assert found.pop(1) == [{"summary_text": "", "score": 0, "new_words": []}]
    for article, suggestions in zip(articles, found, strict=False):
        assert len(suggestions) == 4
        assert texts(suggestions[:1]) == texts(starter(article, **SEARCHES[search]))
        assert all(overlap(*pair) <= 0.7 for pair in combinations(texts(suggestions), 2))
        for suggestion in suggestions:
            new = new_words(suggestion["summary_text"], article)
            assert suggestion["new_words"] == new and 0 < suggestion["score"] <= 1


@pytest.mark.parametrize("article", ["في", "نعم", "«", "قال «الوزير", "و " * 200])
def test_a_scrap_of_text_gets_no_word_that_it_lacks(starter, article):
    headline = starter(article)[0]["summary_text"]
    assert set(re.findall(r"\w+", headline)) <= set(re.findall(r"\w+", article))


def test_text_in_another_language_that_quotes_an_arabic_word_gets_no_headline(starter):
    english = "The ministry said on Monday that the festival, known locally as موسم, would open next week."
    assert texts(starter([english])) == [""]


def test_the_command_has_the_same_controls(starter, articles, tmp_path, capsys):
    (tmp_path / "a.txt").write_text(articles[0], "utf-8")
    assert (
        main(
            [
                "generate",
                str(tmp_path / "a.txt"),
                "--num_suggestions=3",
                "--max_words=6",
                "--model=starter-tiny",
            ]
        )
        == 0
    )
    expected = texts(starter(articles[0], num_suggestions=3, max_words=6))
    assert [line.split("\t")[0] for line in capsys.readouterr().out.splitlines()] == [*expected, ""]
    assert main(["generate", str(tmp_path / "a.txt"), "--num_suggestions=5", "--num_beams=2"]) == 1
    assert "beams" in capsys.readouterr().err
    assert main(["generate", str(tmp_path / "a.txt"), "--max_words=1"]) == 1
    assert "max_words" in capsys.readouterr().err
