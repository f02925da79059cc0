import csv
import json

import pytest

import hf_arheadline
from hf_arheadline.cli.main import main
from hf_arheadline.errors import InputError

ARTICLE = "<p>قُتل ثلاثة أشخاص في حادث سير قرب إربد.</p>"
SOUND, FALSE = "٣ قتلى في حادث قرب إربد", "5 قتلى في حادث قرب إربد"


def test_check_reads_raw_text_and_scores_a_false_headline_lower():
    sound, false = (hf_arheadline.check(ARTICLE, headline) for headline in (SOUND, FALSE))
    assert sound["problems"] == [] and 0 <= false["check_score"] < sound["check_score"] <= 1
    message = "The article has «قتل ثلاثة أشخاص», not «5 قتلى»."
    assert false["problems"] == [{"kind": "number", "words": "5 قتلى", "message": message}]


@pytest.mark.parametrize(("article", "headline"), [("", SOUND), (ARTICLE, " "), (SOUND, ARTICLE * 30)])
def test_what_cannot_be_checked_does_not_pass(article, headline):
    checked = hf_arheadline.check(article, headline)
    assert [problem["kind"] for problem in checked["problems"]] == ["input"] and checked["check_score"] == 0


@pytest.mark.parametrize("wrong", [{"language": "fr"}, {"headline": None}])
def test_wrong_arguments_are_refused(wrong):
    with pytest.raises(InputError):
        hf_arheadline.check(**{"article": ARTICLE, "headline": SOUND} | wrong)


def test_the_command_prints_or_adds_to_every_row(tmp_path, capsys):
    source, output = tmp_path / "in.csv", tmp_path / "out.jsonl"
    with source.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [["id", "article", "headline"], ["a", ARTICLE, SOUND], ["b", ARTICLE, FALSE]]
        )
    assert main(["check", str(source), "--language=ar"]) == 0
    printed = capsys.readouterr()
    lines = [line.split("\t") for line in printed.out.splitlines()]
    assert [(line[1], line[3]) for line in lines] == [
        (SOUND, ""),
        (FALSE, "في الخبر «قتل ثلاثة أشخاص» لا «5 قتلى»."),
    ]
    assert "1 of 2" in printed.err and "advice" in printed.err

    assert main(["check", str(source), "--output", str(output)]) == 0
    rows = [json.loads(line) for line in output.read_text("utf-8").splitlines()]
    assert rows == [
        {"id": name, "article": ARTICLE, "headline": headline, **hf_arheadline.check(ARTICLE, headline)}
        for name, headline in (("a", SOUND), ("b", FALSE))
    ]
