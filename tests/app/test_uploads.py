import csv
import io
import json
import tempfile
from urllib.parse import quote, urlencode

import openpyxl
import pytest

from hf_arheadline.app import limits, uploads


def upload(server, name, content, **query):
    content = content.encode() if isinstance(content, str) else content
    return server.call(f"/file?{urlencode({'name': name, **query})}", content)


def workbook(*rows):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


def test_a_workbook_comes_back_with_the_pipelines_headlines(server, starter, articles):
    texts = [*articles[:40], "No Arabic."]
    answer = upload(server, "أخبار.XLSX", workbook(["id", "الخبر"], *enumerate(texts)), max_words=6)
    header, *rows = openpyxl.load_workbook(io.BytesIO(answer.content)).active.values
    expected = [result["summary_text"] or None for result in starter(texts, max_words=6)]
    assert header == ("id", "الخبر", "generated_headline")
    assert rows == list(zip(range(41), texts, expected, strict=True))
    assert (answer.headers["X-Rows"], answer.headers["X-Empty-Rows"]) == ("41", "1")
    assert answer.headers["Content-Disposition"].endswith(quote("أخبار-headlines.xlsx"))


def test_cells_and_names_stay_text(echo):
    content = "note,متن\n=1+1,=خبر\n".encode("windows-1256")
    answer = upload(echo, '../a"\r\nX-Added: 1.csv', content, article_column="متن")
    assert list(csv.reader(io.StringIO(answer.content.decode("utf-8-sig"))))[1] == ["'=1+1", "'=خبر", "'=خبر"]
    assert "X-Added" not in answer.headers and ".." not in answer.headers["Content-Disposition"]


def test_nothing_of_the_servers_folders_shows_or_stays(echo, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    row = json.loads(upload(echo, "one.txt", "خبر\nآخر", output="jsonl", num_suggestions=2).content)
    assert (row["file"], len(row["suggestions"])) == ("one.txt", 2)
    assert upload(echo, "bad.csv", "a,b\n1,2\n").json["error"].startswith("bad.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "content", "query", "status", "reason"),
    [
        ("a.exe", "x", {}, 415, ".xlsx"),
        ("", "x", {}, 415, "name"),
        ("a.csv", "", {}, 422, "no article"),
        ("a.csv", "article\nخبر", {"output": "../x"}, 422, "output"),
        ("a.csv", "article\nخبر", {"model": "x"}, 422, "not a field"),
        ("a.xlsx", "not a workbook", {}, 422, "not a readable"),
        ("a.json", '[{"article": ', {}, 422, "line 1"),
        ("a.csv", "article\n" + "خبر\n" * (limits.MAX_FILE_ROWS + 1), {}, 413, "10,000 rows"),
        ("a.jsonl", "".join(f'{{"article": "x", "{n}": 1}}\n' for n in range(2000)), {}, 413, "unpacks"),
    ],
    ids=range(9),
)
def test_bad_files(server, name, content, query, status, reason):
    answer = upload(server, name, content, **query)
    assert answer.status == status and reason in answer.json["error"]


def test_a_workbook_is_measured_unpacked(server, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UNPACKED_BYTES", 10_000)
    assert upload(server, "a.xlsx", workbook(["article"], ["خبر"])).status == 413
