import csv
import gzip
import io
import json
import tracemalloc
import zipfile

import datasets
import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from hf_arheadline.corpus import limits
from hf_arheadline.corpus.formats import json_records
from hf_arheadline.corpus.reading import ReadOptions, read_rows
from hf_arheadline.errors import InputError

PAIRS = [
    ('قالت البلدية، أمس; إن "الحديقة" جاهزة, تقريبا.\nوتفتح غدا.', "الحديقة تفتح غدا"),
    ("", "عنوان بلا مقال"),
    ("NA", "007"),
]
RECORDS = [{"article": article, "headline": headline} for article, headline in PAIRS]
JSON_LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def table(header=("article", "headline"), rows=PAIRS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(*sheets):
    book, packed = openpyxl.Workbook(write_only=True), io.BytesIO()
    for rows in sheets or ([["ملاحظات"]], [["أرشيف الأخبار"], [], ["النص", "العنوان"], *PAIRS, []]):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(packed)
    return packed.getvalue()


def parquet():
    packed = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(RECORDS), packed)
    return packed.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, content, need_headline=True, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        rows = read_rows([str(path)], ReadOptions(**options), need_headline)
        return [(row.article, row.headline) for row in rows]

    return read


SAVED_FILES = {
    "plain.csv": table(),
    "أخبار.CSV": table().encode("utf-8-sig"),
    "windows.csv": table(delimiter=";").encode("cp1256"),
    "excel.txt": table(delimiter="\t").encode("utf-16"),
    "tabs.tsv": table(delimiter="\t"),
    "titled.csv": "أرشيف الأخبار,\n\n" + table(rows=[PAIRS[0], [], ["", ""], *PAIRS[1:]]) + "\n",
    "joined.csv": table(rows=PAIRS[:1]).encode("utf-8-sig") + table(rows=PAIRS[1:]).encode("utf-8-sig"),
    "arabic-semicolon.csv": table(delimiter="؛").encode("cp1256"),
    "names-as-values.csv": table(
        ("article", "headline", "a", "b", "c"), [(*pair, "الخبر", "المصدر", "التاريخ") for pair in PAIRS]
    ),
    "headers.csv": table((" Article Text ", "TITLE")),
    "arabic.csv": table(("نص الخبر", "عنوان")),
    "fenced.csv": f"```csv\n{table()}```\n",
    "fenced.txt": f"```json\n{json.dumps(RECORDS)}\n```\n",
    "lines.jsonl": JSON_LINES + "\n",
    "lines.json": JSON_LINES,
    "array.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 3, "data": RECORDS}),
    "described.json": json.dumps({"title": "تصدير", "text": "أرشيف " * 50, "items": RECORDS}),
    "status.json": json.dumps({"text": "تم بنجاح", "data": {"items": RECORDS}}),
    "long-note.json": json.dumps({"text": "أرشيف " * 50, "today": RECORDS}),
    "translated.json": json.dumps([record | {"en": {"text": "word " * 50}} for record in RECORDS]),
    "deep-wrapper.json": json.dumps({"response": {"hits": [{"_source": record} for record in RECORDS]}}),
    "by-section.json": json.dumps({"رياضة": RECORDS[:1], "اقتصاد": RECORDS[1:]}),
    "by-id.json": json.dumps(dict(enumerate(RECORDS))),
    "pages.json": json.dumps([RECORDS[:1], RECORDS[1:]]),
    "with-comments.json": json.dumps([record | {"comments": [{"text": "رأي " * 50}]} for record in RECORDS]),
    "spaces.txt": table(("text", "title"), delimiter=" ", quoting=csv.QUOTE_NONNUMERIC).replace(
        '"text" "title"', "text title"
    ),
    "tabs.xls": table(delimiter="\t"),
    "lines.jsonl.gz": gzip.compress(JSON_LINES.encode()),
    "book.xlsx": workbook(),
    "columns.parquet": parquet(),
    "all.zip": zipped({"x/book.xlsx": workbook(), "__MACOSX/x/._book.xlsx": "?", "README.txt": "?"}),
}


@pytest.mark.parametrize("name", SAVED_FILES)
def test_every_way_of_saving_gives_the_same_rows(read, name):
    assert read(name, SAVED_FILES[name]) == PAIRS


@pytest.mark.parametrize("encoding", ["cp1256", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("text", ["فاز الفريق", "أعلنت وزارة النقل أن القطار الجديد يبدأ رحلاته في الصيف."])
def test_short_text_is_decoded(read, text, encoding):
    assert read("a.txt", text.encode(encoding), need_headline=False) == [(text, "")]


def test_flags_name_columns_and_encoding(read):
    content = table(("title", "b"), PAIRS[1:]).encode("cp720")
    assert read("a.csv", content, article_column="title", headline_column="B", encoding="cp720") == PAIRS[1:]


def test_rows_keep_their_own_columns(tmp_path):
    (tmp_path / "a.csv").write_text("id,content,date_extracted,id,\n007, x,2020-01-02,1e3,\n")
    [row] = read_rows([str(tmp_path / "a.csv")], need_headline=False)
    assert row.fields == {
        "id": "007",
        "content": " x",
        "date_extracted": "2020-01-02",
        "id_4": "1e3",
        "column_5": "",
    }
    assert (row.article, row.headline, row.source, row.date) == (" x", "", "", "2020-01-02")


@pytest.mark.parametrize("content", ["", "text,title\n"])
def test_a_failed_export_is_named(read, caplog, content):
    assert read("a.csv", content) == []
    assert "a.csv holds no rows" in caplog.text


def test_empty_articles_keep_their_place(read):
    assert read("a.csv", "article\nأ\n\nب\n\n", need_headline=False) == [("أ", ""), ("", ""), ("ب", "")]
    lines = '{}\n{"text": null}\n{"text": ["أ", "ب"]}'
    assert read("a.jsonl", lines, need_headline=False) == [("", ""), ("", ""), ("أ\nب", "")]


def test_an_arabic_name_is_readable_as_an_ascii_locale_gives_it(tmp_path):
    path = tmp_path / "خبر.txt".encode().decode("ascii", "surrogateescape")
    path.write_text("a")
    [row] = read_rows([str(path)], need_headline=False)
    assert row.fields["file"] == f"{tmp_path}/خبر.txt"


def test_a_folder_of_text_files_is_read_in_natural_order(tmp_path):
    for name in ("10.txt", "2.txt", ".hidden.txt", "photo.png"):
        (tmp_path / name).write_text(name)
    assert [row.article for row in read_rows([str(tmp_path)], need_headline=False)] == ["2.txt", "10.txt"]


@pytest.mark.parametrize(
    ("text", "articles"), [("سطر\n\nآخر", ["سطر\n\nآخر"]), (JSON_LINES, [article for article, _ in PAIRS])]
)
def test_standard_input(monkeypatch, text, articles):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode()), "ascii"))
    assert [row.article for row in read_rows(["-"], need_headline=False)] == articles


@pytest.mark.parametrize(
    ("source", "call"),
    [
        ("a/b", ("a/b", None, "train")),
        ("a/b:test", ("a/b", None, "test")),
        ("a/b:20231101.ar", ("a/b", "20231101.ar", "train")),
        ("a/b:dev", ("a/b", None, "dev")),
        ("a/b:ar:test", ("a/b", "ar", "test")),
    ],
)
def test_hub_ids_go_to_datasets(monkeypatch, source, call):
    hub = {call: datasets.Dataset.from_list(RECORDS)}
    monkeypatch.setattr(datasets, "get_dataset_config_names", lambda name: ["20231101.ar"])
    monkeypatch.setattr(datasets, "load_dataset", lambda name, config, split: hub[name, config, split])
    assert [(row.article, row.headline) for row in read_rows([source])] == PAIRS


@pytest.mark.parametrize("source", ["nwes", "here/nwes", "nowhere/news.csv", "/no/such/folder", ""])
def test_a_mistyped_path_is_refused_before_reading(tmp_path, monkeypatch, source):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "here").mkdir()
    with pytest.raises(InputError, match="no such file"):
        read_rows([source])


FAULTS = {
    "columns.csv": ("a,title\n1,2\n", "line 1: no article column .*--article_column"),
    "headline.jsonl": ('{"text": "x"}', "line 1: no headline column"),
    "ragged.csv": ('text,title\n"a\nb",c\nd,e,f\n', "line 4: 3 cells under a header of 2"),
    "quote.csv": ('text,title\na,b\n"c,d\ne,f\n', "line 3: unexpected end of data"),
    "fence.csv": ("```\ntext,title\na,b\n```\nc,d\n", "line 5: text after the ```"),
    "wide.csv": ("text,title" + "," * 20_000, "line 1: over the limit of 16,384 columns"),
    "deep.html": ("<div>" * 200 + "<br>" * 6000, "over the limit for deeply nested"),
    "tags.html": ("<i>" * 100_001, "over the limit"),
    "syntax.jsonl": (JSON_LINES + "{oops}\n" + JSON_LINES, "line 4: not valid JSON"),
    "cut.json": (json.dumps(RECORDS)[:-1], "ends before"),
    "scalar.json": ('["a"]', "must be a JSON object"),
    "object.jsonl": ('{"text": {"0": "a"}, "title": "b"}', "no article column .*text.0"),
    "list.jsonl": ('{"text": [1], "title": "b"}', "article is not text"),
    "damaged.jsonl": (JSON_LINES.encode() * 200 + b"\xff\n", "line 601: not valid utf_8"),
    "deep.jsonl": ('{"a":' * 60 + "1" + "}" * 60, "nested deeper"),
    "deeper.json": ("[" * 100_000, "nested deeper"),
    "long.csv": ("text,title\n" + "a" * 5_000_001 + ",b", "line 2: the article is over the limit"),
    "cut.csv.gz": (gzip.compress(table().encode())[:-20], "cannot be unpacked"),
    "nested.zip": (zipped({"a.zip": zipped({"a.csv": table()})}), "archive inside an archive"),
    "fake.xlsx": ("text", "not a readable xlsx"),
    "fake.parquet": ("text", "not a readable Parquet"),
    "letter.pdf": ("text", "unknown kind of file"),
    "fake.docx": ("text", "not a readable docx"),
    "shifted.docx": (zipped({"word/document.xml": "<a/>"})[9:], "not a readable docx"),
    "bytes.docx": (zipped({"word/document.xml": b"<a>\xff</a>"}), "not a readable docx"),
    "fake.ods": (zipped({"a": ""}), "not a readable ods"),
    "fake.xls": (b"\xd0\xcf\x11\xe0" + bytes(600), "not a readable workbook"),
    "page.xls": ("<table><tr><td>text</td></tr></table>", "not a workbook"),
    "fake.db": ("text" * 100, "not a readable SQLite"),
    "rich.txt": ("{\\rtf1\\ansi x}", "not text"),
    "by-column.json": (json.dumps({"text": ["أ", "ب"], "title": ["ج", "د"]}), "holds columns, not rows"),
    "pandas.json": (
        '{"text": {"0": "أ", "1": "ب"}, "title": {"0": "ج", "1": "د"}}',
        "holds columns, not rows",
    ),
    "table.md": ("| العنوان | النص |\n|---|---|\n| أ | ب |\n", "holds a table of stories"),
    "blocks.json": (
        '{"title": "أ", "body": [{"text": "ب"}, {"text": "ج"}]}',
        "no article column .*body.0.text",
    ),
    "strings.txt": ('["خبر أول", "خبر آخر"]', "must be a JSON object"),
    "unquoted.txt": ("id title text\n1 فاز الفريق أعلن النادي فوزه\n", "line 2: 6 cells under a header of 3"),
    "unknown.txt": ("أ\tب\nخبر طويل\tعنوان\n", "no article column"),
    "tags.txt": ("<DOC><A>خبر</A></DOC>", "no tag holds an article .*doc, a"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_faults_name_the_file_and_the_cause(read, name):
    content, message = FAULTS[name]
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(name, content)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip", "a.xlsx"])
def test_an_archive_may_not_expand_without_bound(read, monkeypatch, name):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 1000)
    zeros = bytes(2_000_000)
    with pytest.raises(InputError, match="more than 200 times"):
        read(name, gzip.compress(zeros) if name.endswith(".gz") else zipped({"a.csv": zeros}))


def test_parquet_may_not_expand_without_bound(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 1000)
    rows = pyarrow.table({"text": ["a" * 2_000_000]})
    pyarrow.parquet.write_table(rows, tmp_path / "a.parquet", compression="zstd")
    with pytest.raises(InputError, match="more than 200 times"):
        list(read_rows([tmp_path / "a.parquet"]))


def test_an_endless_json_value_is_refused(read, monkeypatch):
    monkeypatch.setattr(json_records, "MAX_RECORD_CHARACTERS", 100_000)
    with pytest.raises(InputError, match="over the limit"):
        read("a.json", '{"text": "' + "a" * 1_000_000)


@pytest.mark.parametrize("name", ["a.json", "a.csv"])
def test_a_large_file_is_streamed_whole(tmp_path, name):
    rows = [(f"{number} " + "نص " * (number % 700), "ع") for number in range(4000)]
    one_line = json.dumps([{"text": text, "title": title, "n": 1.5e10, "x": None} for text, title in rows])
    (tmp_path / name).write_text(one_line if name == "a.json" else table(rows=rows), "utf-8")
    tracemalloc.start()
    same = all(
        row.article == text for row, (text, _) in zip(read_rows([str(tmp_path / name)]), rows, strict=True)
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert same
    assert peak < (tmp_path / name).stat().st_size / 4


STORY = (
    "كشفت وزارة الصحة عن حملة وطنية لتطعيم تلاميذ المدارس ضد الحصبة تبدأ الأسبوع المقبل في جميع المحافظات."
)
TITLE = "حملة وطنية لتطعيم التلاميذ"


@pytest.mark.parametrize(
    "names",
    [
        ("article_content", "article_title", "date_publish", "source_domain"),
        ("maintext", "title", "publishedAt", "source_name"),
        ("post_content", "post_title", "post_date", "site_name"),
        ("NewsBody", "NewsTitle", "PubDate", "Publisher"),
        ("body_ar", "Head Line", "published_on", "domain"),
        ("متن الخبر", "عنوان المقاله", "تاريخ الخبر", "اسم الصحيفة"),
        ("المحتوي", "العنوان الرئيسى", "تاريخ الاضافة", "الوكالة"),
        ("النص الكامل", "عنوان الموضوع", "التاريخ الميلادي", "مصدر الخبر"),
        ("cleaned_text", "titre", "date_posted", "news_agency"),
    ],
)
def test_common_names_are_found_and_announced(tmp_path, caplog, names):
    cells = (STORY, TITLE, "2022-03-10", "المثال")
    (tmp_path / "a.csv").write_text(table(("date_download", *names), [("2023-01-01", *cells)]), "utf-8")
    with caplog.at_level("INFO", "hf_arheadline"):
        [row] = read_rows([tmp_path / "a.csv"])
    assert (row.article, row.headline, row.date, row.source) == cells
    assert f"the article from {names[0]!r}" in caplog.text


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        (("التفاصيل", "الخبر", "العنوان"), ("اضغط هنا", STORY, TITLE)),
        (("التفاصيل", "الخبر", "العنوان"), (f"{STORY} {STORY} {STORY}", STORY, TITLE)),
        (("الخبر", "التفاصيل"), (TITLE, STORY)),
        (("article", "body", "title"), ("1041", STORY, TITLE)),
    ],
)
def test_the_text_decides_between_names_for_the_article(read, header, cells):
    assert read("a.csv", table(header, [cells])) == [(STORY, TITLE)]


def test_dotted_paths_name_columns(read):
    content = json.dumps({"a": {"b": [{"c": STORY}]}, "title": {"rendered": TITLE}})
    assert read("a.json", content, article_column="a.b.0.c", headline_column="title") == [(STORY, TITLE)]


def test_a_stray_cell_beside_a_sheets_table_is_no_fault(read):
    rows = [["النص", "العنوان"], [STORY, TITLE, None, "راجع"], [None, None, None, None, "ملاحظة"]]
    assert read("a.xlsx", workbook(rows)) == [(STORY, TITLE)]


def test_a_sheet_that_explains_the_columns_is_passed_over(read):
    key = [["column", "meaning"], ["title", "العنوان كما نشر"], ["text", "الخبر كما نشر"]]
    assert read("a.xlsx", workbook(key, [["text"], [STORY]]), need_headline=False) == [(STORY, "")]


def test_a_header_of_two_rows_gives_the_names_of_both(tmp_path):
    rows = [["التاريخ", "الخبر"], [None, "العنوان", "النص"], ["2024-01-02", TITLE, STORY]]
    (tmp_path / "a.xlsx").write_bytes(workbook(rows))
    [row] = read_rows([tmp_path / "a.xlsx"])
    assert (row.date, row.headline, row.article) == ("2024-01-02", TITLE, STORY)


STRUCTURED_TEXT = [
    f"<DOC>\n<URL>http://example.org/?a=1&b=2</URL>\n<TITLE>{TITLE}</TITLE>\n<TEXT>\n{STORY}\n</TEXT>\n</DOC>\n"
    * 2,
    f"<title>{TITLE}</title>\n<body>{STORY}</body>\n" * 2,
    f"<news>{f'<article><title>{TITLE}</title><body><p>{STORY}</p></body></article>' * 2}</news>",
    f"<item><title>{TITLE}</title><body><text>{STORY}</text></body></item>" * 2,
    f"<item><title>{TITLE}</title><text>{STORY}</text><comment><text>رأي</text></comment></item>" * 2,
    "<archive>"
    + f"<nitf><body><hedline><hl1>{TITLE}</hl1></hedline><body.content>{STORY}</body.content></body></nitf>"
    * 2
    + "</archive>",
    "<NewsML>"
    + f"<NewsItem><HeadLine>{TITLE}</HeadLine><DataContent><p>{STORY}</p></DataContent></NewsItem>" * 2
    + "</NewsML>",
    f"[TITLE] {TITLE}\n[TEXT] {STORY}\n" * 2,
    f"العنوان: {TITLE}\nالكاتب: محرر\nالنص: {STORY}\n\n" * 2,
    "| العنوان | النص |\n|---|---|\n" + f"|{TITLE}|{STORY}|\n" * 2,
    "العنوان النص\n" + f'"{TITLE}" "{STORY}"\n' * 2,
]


@pytest.mark.parametrize("text", STRUCTURED_TEXT, ids=range(len(STRUCTURED_TEXT)))
def test_structure_in_a_text_file_is_not_a_story(read, text):
    assert read("a.txt", text, need_headline=False) == [(STORY, TITLE)] * 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", f"العنوان: {TITLE}\n\n{STORY}"),
        ("a.md", f"**العنوان:** {TITLE}\n\n**النص:** {STORY}"),
        ("a.md", f'+++\ntitle = "{TITLE}"\ndate = 2024-01-02\n+++\n{STORY}'),
    ],
    ids=range(3),
)
def test_a_documents_labels_are_not_its_text(read, name, text):
    assert read(name, text) == [(STORY, TITLE)]


@pytest.mark.parametrize(
    "text",
    [
        f"<p>{STORY}</p>",
        f"<<الصحة>> تعلن: {STORY}",
        f"الخبر\n{STORY}",
        f"الوزير: الحملة مجانية.\n{STORY}",
        f"أعلنت وزارة النقل إطلاق حافلات جديدة\n\n{STORY}",
        "حملة وطنية لتطعيم تلاميذ المدارس ضد\nالحصبة تبدأ الأسبوع المقبل في جميع\nالمحافظات.",
    ],
)
def test_a_story_that_resembles_structure_stays_whole(read, text):
    assert read("a.txt", text, need_headline=False) == [(text, "")]


@pytest.mark.parametrize(
    ("saved", "opened"), [("utf-8", "cp1256"), ("utf-8", "latin-1"), ("cp1256", "latin-1")]
)
def test_mojibake_is_refused_or_left_out(read, caplog, saved, opened):
    garbled = STORY.encode(saved).decode(opened)
    with pytest.raises(InputError, match="a.txt: .*mojibake"):
        read("a.txt", garbled, need_headline=False)
    assert read("a.csv", table(rows=[(garbled, TITLE), (STORY, TITLE)])) == [("", TITLE), (STORY, TITLE)]
    assert "a.csv, line 2: the article is left out" in caplog.text


def test_a_folder_gives_every_kind_of_file_packed_or_not(tmp_path):
    page = f"<html><body><article><h1>{TITLE}</h1><p>{STORY}</p></article></body></html>".encode()
    text = f"{TITLE}\n{STORY}".encode()
    files = {
        "0.html": page,
        "1.html.gz": gzip.compress(page),
        "2.txt": text,
        "README.md": text,
        "a.png.gz": b"",
    }
    for name, content in (files | {"3.csv": table(rows=[(STORY, TITLE)]).encode()}).items():
        (tmp_path / name).write_bytes(content)
    assert [(row.article, row.headline) for row in read_rows([tmp_path])] == [(STORY, TITLE)] * 4
