import csv
import io
import json
import tempfile
from urllib.parse import quote, urlencode

import openpyxl
import pytest

from hf_arheadline.app import limits, uploads
from hf_arheadline.app.refusals import Refusal
from hf_arheadline.app.uploads import Upload
from hf_arheadline.corpus.reading import ReadOptions

STORY = "أعلنت وزارة النقل إطلاق حافلات جديدة."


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
    answer = upload(echo, '../a"\r\nX-Added: 1.csv', "note,متن\nx,=خبر عن اليوم\n", article_column="متن")
    assert list(csv.reader(io.StringIO(answer.content.decode("utf-8-sig"))))[1][2].startswith("'=خبر")
    assert "X-Added" not in answer.headers and ".." not in answer.headers["Content-Disposition"]


def test_nothing_of_the_servers_folders_shows_or_stays(echo, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    row = json.loads(upload(echo, "one.txt", f"{STORY}\nآخر", output="jsonl", num_suggestions=2).content)
    assert (row["file"], len(row["suggestions"])) == ("one.txt", 2)
    assert upload(echo, "bad.csv", "a,b\n1,2\n").json["error"].startswith("bad.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "before", "encoding", "download", "after"),
    [
        ("a.csv", "n;text\n\n=1+1;{}\n", "cp1256", "csv", "n;text;generated_headline\n\n=1+1;{};عنوان\n"),
        ("a.txt", "n\ttext\n1\t{}\n", "utf-16", "tsv", "n\ttext\tgenerated_headline\n1\t{}\tعنوان\n"),
        (
            "a.json",
            '[{{"text": "{}"}}]',
            "utf-8",
            "json",
            '[{{"text": "{}", "generated_headline": "عنوان"}}]',
        ),
        ("a.md", "# خبر\n{}", "utf-8", "txt", "عنوان\n"),
    ],
)
def test_a_file_comes_back_in_its_own_format(name, before, encoding, download, after):
    file = Upload.read(before.format(STORY).encode(encoding), name, None, ReadOptions())
    assert file.download_name == f"a-headlines.{download}"
    assert file.with_headlines(["عنوان"]) == after.format(STORY).encode(encoding)


def test_the_columns_and_what_cannot_be_kept_are_known_before_any_headline():
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(["n", "النص", "generated_headline"], [], [1, STORY, "ع"]))
    )
    book.create_sheet("ملاحظات").append(["لا أخبار هنا"])
    book.save(content := io.BytesIO())
    file = Upload.read(content.getvalue(), "a.xlsx", "csv", ReadOptions())
    assert (file.article_column, file.columns, file.places) == ("النص", ["النص", "generated_headline"], ["3"])
    assert [notice["code"] for notice in file.notices] == ["sheets_skipped", "values_only", "column_kept"]


@pytest.mark.parametrize(
    ("name", "content", "details"),
    [
        ("a.csv", "أ,ب\n1,2".encode(), {"cause": "no_article_column", "columns": ["أ", "ب"]}),
        ("a.csv", b"text,a\n1,2,3", {"cause": "uneven_row"}),
        ("a.txt", STORY.encode().decode("cp1256").encode(), {"cause": "garbled_text"}),
        ("a.txt", STORY.encode() + b"\xff", {"cause": "encoding"}),
        ("a.txt", "خبر".encode(), {"cause": "no_article"}),
        ("a.xml", b"<rss><channel>", {"cause": "damaged"}),
    ],
)
def test_a_refusal_names_its_cause(name, content, details):
    with pytest.raises(Refusal) as refusal:
        Upload.read(content, name, None, ReadOptions())
    assert (refusal.value.code, refusal.value.details) == ("bad_file", details)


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
