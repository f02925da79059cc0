"""The default model with its judge, through the interfaces."""

import re
from itertools import combinations

import pytest
from transformers import pipeline

import hf_arheadline
from hf_arheadline.inference.converted import bundled_judge, load_headliner
from hf_arheadline.writing.guards import overlap
from hf_arheadline.writing.interfaces import Article
from hf_arheadline.writing.names import main_name

MATCH = "فاز فريق الهلال على ضيفه النصر بهدفين دون رد في المباراة التي جمعتهما مساء السبت في الرياض."
TRUE, BROKEN = "الهلال يفوز على النصر بهدفين", "الهلال تفوز النصر على في بهدفين"


@pytest.fixture(scope="module")
def starter():
    return load_headliner("starter")


@pytest.fixture(scope="module")
def articles(sample):
    return [row["article"] for row in sample[:240:30]]


def texts(results):
    return [result["summary_text"] for result in results]


def test_an_article_has_one_headline_alone_in_a_batch_and_in_the_pipeline(starter, articles):
    together = starter(articles)
    assert together == [starter(article)[0] for article in articles]
    assert together == pipeline("summarization", model=hf_arheadline.STARTER)(articles)


def test_reading_stops_at_the_end_of_a_sentence(starter, articles):
    tokens = starter.writer.tokens
    read = tokens.read_raw(f"{MATCH} " * 9)
    assert 64 <= len(read.ids) - 2 < 94 and tokens.decode(read.ids, read).endswith("الرياض.")
    assert len(tokens.read_raw(MATCH[:-1] * 9).ids) == 96
    assert tokens.with_controls(read, "question", 5, None)[:4] == [1, 7, 10, read.ids[1]]


@pytest.mark.parametrize(
    ("controls", "obeyed"),
    [
        ({"max_words": 5}, lambda text: 2 < len(text.split()) <= 5),
        ({"style": "quotation"}, lambda text: ": " in text),
        ({"style": "question"}, lambda text: text.endswith("؟")),
        ({"opening": "رسميا:"}, lambda text: text.startswith("رسميا: ")),
        ({"required_word": "أخيرا"}, lambda text: "أخيرا" in re.findall(r"\w+", text)),
    ],
    ids=lambda value: str(*value.values()) if isinstance(value, dict) else "",
)
def test_controls_are_obeyed(starter, articles, controls, obeyed):
    results = starter(articles, **controls)
    assert all(map(obeyed, texts(results))) and not any("unmet" in result for result in results)


def test_suggestions_differ_and_carry_the_judges_score(starter):
    found = starter(MATCH, num_suggestions=5)
    assert len(found) == 5 and texts(found[:1]) == texts(starter(MATCH))
    assert all(overlap(*pair) <= 0.7 for pair in combinations(texts(found), 2))
    (verdict,) = bundled_judge()(Article([], [MATCH]), texts(found[:1]))
    assert found[0]["check_score"] == pytest.approx(verdict.usable, abs=0.02)
    assert hf_arheadline.check(MATCH, found[0]["summary_text"])["problems"] == []


def test_a_set_has_a_short_headline_and_one_with_the_main_name(starter, articles):
    for article, result in zip(articles, starter(articles, headline_set=True), strict=True):
        assert 1 < len(result["alert"].split()) <= 7 and 10 < len(result["search"]) <= 60
        assert (main_name(article, result["summary_text"]) or "") in result["search"]


def test_the_judge_prefers_sound_arabic_and_sees_each_headline_by_itself():
    judge, article = bundled_judge(), Article([], [MATCH])
    good, bad = judge(article, [TRUE, BROKEN])
    assert good.usable > 0.6 > 0.2 > bad.usable
    assert len(bad.wrong_words) == 6 and max(bad.wrong_words) > max(good.wrong_words)
    assert judge(article, [TRUE])[0].usable == pytest.approx(good.usable, abs=0.02)


def test_check_finds_a_headlines_ground_far_into_the_article(sample):
    far = " ".join(row["article"] for row in sample[:3]) + f" {MATCH}"
    checked = hf_arheadline.check(far, TRUE)
    assert checked["problems"] == [] and checked["check_score"] > 0.6


def test_another_model_can_borrow_the_judge(articles):
    tiny = load_headliner("starter-tiny")
    assert "check_score" not in tiny(articles[0], num_suggestions=1)[0]
    assert 0 < tiny(articles[0], num_suggestions=1, judge=True)[0]["check_score"] < 1
