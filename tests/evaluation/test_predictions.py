import pytest

from hf_arheadline.corpus.reading import Row
from hf_arheadline.corpus.writing import write_headlines
from hf_arheadline.errors import InputError
from hf_arheadline.evaluation import predictions
from hf_arheadline.evaluation.predictions import read_predictions

HEADLINES = ["أمطار غزيرة تغلق طريق الجبل", "", 'الوزير: "سوق" جديدة, قريبا', ""]
ROWS = [Row(text, "عنوان", "", "", {"article": text}) for text in ("نص أول", "نص ثان", "نص ثالث", "نص رابع")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_line_is_a_headline_even_when_empty(tmp_path, encoding, line_end):
    path = tmp_path / "mine.txt"
    path.write_bytes("".join(headline + line_end for headline in HEADLINES).encode(encoding))
    assert read_predictions(path, ROWS) == HEADLINES


def test_only_real_line_ends_split_and_the_last_is_optional(tmp_path):
    headlines = ["سوق\u2028جديدة", "طريق\x0c\x85\x1cالجبل"]
    path = tmp_path / "mine.txt"
    path.write_bytes("\n".join(headlines).encode())
    assert read_predictions(path, ROWS[:2]) == headlines


@pytest.mark.parametrize("name", ["mine.txt", "mine.jsonl", "mine.csv"])
def test_reads_what_generate_writes(tmp_path, name):
    write_headlines(zip(ROWS, HEADLINES, strict=True), tmp_path / name)
    assert read_predictions(tmp_path / name, ROWS) == HEADLINES


def test_the_newest_column_is_scored(tmp_path):
    (tmp_path / "mine.csv").write_text("generated_headline,generated_headline_new\nقديم,جديد\n", "utf-8")
    assert read_predictions(tmp_path / "mine.csv", ROWS[:1]) == ["جديد"]


@pytest.mark.parametrize("name", ["mine.jsonl", "mine.csv"])
def test_rows_in_another_order_are_warned_of(tmp_path, monkeypatch, name):
    warnings = []
    monkeypatch.setattr(predictions.logger, "warning", lambda text, *values: warnings.append(text % values))
    write_headlines(zip(ROWS, HEADLINES, strict=True), tmp_path / name)
    read_predictions(tmp_path / name, ROWS)
    assert not warnings
    read_predictions(tmp_path / name, [ROWS[1], ROWS[0], *ROWS[2:]])
    assert "2 row(s) hold another article" in warnings[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("mine.txt", b"", "0 headline.*4 row"),
        ("mine.txt", b"a\nb\nc\nd\n\n", "5 headline.*4 row"),
        ("mine.txt", "طريق الجبل\n".encode() + b"\xff", "line 2: not valid utf_8$"),
        ("mine.jsonl", b'{"headline": "a"}', r"no column named 'generated_headline' \(found: 'headline'\)$"),
        ("mine.jsonl", b'{"generated_headline": ', "not valid JSON"),
        ("mine.pdf", b"a", "must be in one of these: .txt, .jsonl"),
    ],
)
def test_a_faulty_file_is_explained(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_predictions(tmp_path / name, ROWS)
