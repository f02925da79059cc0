"""The user gets back their own file with one more column."""

import gzip
import io
import json
import zipfile
from datetime import date

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table, teletype, text

from hf_arheadline.corpus.reading import read_rows
from hf_arheadline.corpus.writing import Added, check_output, write_headlines, write_rows
from hf_arheadline.errors import InputError


def generate(source, output, headlines=("أول", "ثان", "ثالث"), doubtful=""):
    check_output(output, [str(source)], overwrite=False)
    results = ({"summary_text": headline, "doubtful": headline == doubtful} for headline in headlines)
    write_headlines(zip(read_rows([source], need_headline=False), results, strict=False), output)
    return output


def values(sheet):
    return [list(row) for row in sheet.values]


CSV_FILES = [
    (
        'تقرير;;\r\n\r\nid;النص;change\r\n007;"خبر\nطويل";-2.5%\r\n;;\r\n"8";آخر;=A1\r\n',
        'تقرير;;;\r\n\r\nid;النص;change;generated_headline\r\n007;"خبر\nطويل";-2.5%;أول\r\n;;;\r\n"8";آخر;=A1;ثان\r\n',
    ),
    ("text,a,b\nخبر\nآخر,1,2,,", "text,a,b,,,generated_headline\nخبر,,,,,أول\nآخر,1,2,,,ثان"),
    ("text\rخبر\r\rآخر\r", "text,generated_headline\rخبر,أول\r,ثان\rآخر,ثالث\r"),
    ("text,generated_headline\nخبر,حرر\n", "text,generated_headline,generated_headline_new\nخبر,حرر,أول\n"),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
@pytest.mark.parametrize(("before", "after"), CSV_FILES, ids=range(4))
def test_csv_keeps_every_byte(tmp_path, before, after, encoding):
    before, after = (content.replace("خبر", "أعلنت وزارة النقل خطتها") for content in (before, after))
    (tmp_path / "in.csv").write_bytes(before.encode(encoding))
    assert generate(tmp_path / "in.csv", tmp_path / "out.csv").read_bytes() == after.encode(encoding)


def test_csv_is_kept_when_it_comes_packed_or_piped(tmp_path, monkeypatch):
    before, after = (content.encode() for content in CSV_FILES[0])
    (tmp_path / "in.csv.gz").write_bytes(gzip.compress(before))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(before)))
    assert generate(tmp_path / "in.csv.gz", tmp_path / "a.csv").read_bytes() == after
    assert generate("-", tmp_path / "b.csv").read_bytes() == after


def test_our_cell_is_quoted_and_stays_text_and_may_change_the_encoding(tmp_path):
    (tmp_path / "in.csv").write_bytes("id;text\n1;أعلنت وزارة النقل خطتها\n".encode("cp1256"))
    output = generate(tmp_path / "in.csv", tmp_path / "out.csv", ['=٣;"أ"'])
    assert (
        output.read_bytes().decode()
        == '\ufeffid;text;generated_headline\n1;أعلنت وزارة النقل خطتها;"\'=٣;""أ"""\n'
    )


@pytest.fixture
def workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet("رياضة")
        sheet.merge_range("A1:E1", "تقرير اليوم")
        sheet.write_row("A2", ["النص", "نسبة", "طول"], book.add_format({"bold": True}))
        sheet.write_row("A3", ["خبر", 0.15], book.add_format({"num_format": "0%"}))
        sheet.write_formula("C3", "=LEN(A3)", None, 3)
        sheet.write_url("A5", "https://example.org/", string="آخر")
        sheet.write("G5", "ملاحظة")
        sheet.write_comment("A3", "تعليق")
        sheet.set_column("C:F", 12)
        sheet.autofilter("A2:C5")
        (chart := book.add_chart({"type": "bar"})).add_series({"values": "=رياضة!$B$3:$B$5"})
        sheet.insert_chart("H9", chart)
        book.add_worksheet("notes").write("A1", "لا أخبار هنا")
        listed = {"columns": [{"header": "id"}, {"header": "text"}], "data": [[1, "خبر ثالث"]]}
        book.add_worksheet("اقتصاد").add_table("A1:B2", listed)
    return tmp_path / "in.xlsx"


def test_a_workbook_gains_a_column_and_loses_nothing(workbook, tmp_path, caplog):
    output = generate(workbook, tmp_path / "out.xlsx", ["=أول", "ثان\x0b_x0041_", "ثالث"], doubtful="ثالث")
    before, after = openpyxl.load_workbook(workbook), openpyxl.load_workbook(output)
    changed = {
        (sheet.title, cell.coordinate): cell.value
        for sheet in after
        for row in sheet
        for cell in row
        for old in [before[sheet.title][cell.coordinate]]
        if (cell.value, cell.number_format, cell.font.b) != (old.value, old.number_format, old.font.b)
    }
    assert changed == {
        ("رياضة", "D2"): "generated_headline",
        ("رياضة", "D3"): "=أول",
        ("رياضة", "D5"): "ثان_x000B__x005F_x0041_",  # as Excel escapes them
        ("اقتصاد", "C1"): "generated_headline",
        ("اقتصاد", "C2"): "ثالث",
    }
    sport, economy = after["رياضة"], after["اقتصاد"]
    assert (sport["D3"].data_type, sport["D2"].font.b, sport["A5"].hyperlink.target) == (
        "s",
        True,
        "https://example.org/",
    )
    assert [(group.min, group.max, round(group.width)) for group in sport.column_dimensions.values()] == [
        (3, 3, 13),
        (4, 4, 60),
        (5, 6, 13),
    ]
    assert (sport["D3"].fill.patternType, economy["C2"].fill.fgColor.rgb) == (None, "FFFFE699")
    assert (sport.auto_filter.ref, economy.tables["Table1"].ref) == ("A2:D5", "A1:C2")
    assert economy.tables["Table1"].column_names == ["id", "text", "generated_headline"]
    assert openpyxl.load_workbook(output, data_only=True)["رياضة"]["C3"].value == 3
    with zipfile.ZipFile(workbook) as old, zipfile.ZipFile(output) as new:
        assert old.namelist() == new.namelist()
        edited = {name.rpartition("/")[2] for name in old.namelist() if old.read(name) != new.read(name)}
    assert edited == {"sheet1.xml", "sheet3.xml", "table1.xml", "styles.xml"}
    assert "notes" in caplog.text and "no formulas" not in caplog.text


def test_a_used_column_is_passed_and_a_row_that_was_not_stored_is_made(tmp_path):
    book = openpyxl.Workbook()
    for place, value in {"A1": "text", "A2": "خبر", "A4": "آخر", "B4": "=LEN(A4)"}.items():
        book.active[place] = value
    book.save(tmp_path / "in.xlsx")
    assert values(openpyxl.load_workbook(generate(tmp_path / "in.xlsx", tmp_path / "out.xlsx")).active) == [
        ["text", None, "generated_headline"],
        ["خبر", None, "أول"],
        [None, None, "ثان"],
        ["آخر", "=LEN(A4)", "ثالث"],
    ]


def test_what_another_format_cannot_keep_is_named_first(workbook, tmp_path, caplog):
    check_output(tmp_path / "out.csv", [str(workbook)], overwrite=False)
    assert "charts" in caplog.text and "write .xlsx" in caplog.text
    with pytest.raises(InputError, match="only a .ods file"):
        check_output(tmp_path / "out.ods", [str(workbook)], overwrite=False)


def test_xls_comes_back_as_xlsx_with_its_sheets_and_blank_rows(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("أخبار")
    for row, column, value in [
        (0, 0, "تقرير"),
        (1, 0, "id"),
        (1, 1, "text"),
        (2, 0, 7),
        (2, 1, "=خبر"),
        (4, 1, "آخر"),
    ]:
        sheet.write(row, column, value)
    book.add_sheet("notes").write(0, 0, date(2024, 3, 1), xlwt.easyxf(num_format_str="D-MMM-YY"))
    book.save(tmp_path / "in.xls")
    book = openpyxl.load_workbook(generate(tmp_path / "in.xls", tmp_path / "out.xlsx"))
    assert values(book["أخبار"]) == [
        ["تقرير", None, None],
        ["id", "text", "generated_headline"],
        [7, "=خبر", "أول"],
        [None, None, None],
        [None, "آخر", "ثان"],
    ]
    assert book["notes"]["A1"].value.date() == date(2024, 3, 1)
    assert generate(tmp_path / "in.xls", tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[2:] == [
        "7,'=خبر,أول",
        ",,",
        ",آخر,ثان",
    ]


def test_ods_gains_a_column_among_its_repeated_cells(tmp_path):
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet := table.Table(name="أخبار"))
    for repeats, cells in [(1, ["text", "n"]), (2, ["خبر", "1"]), (3, []), (1, ["آخر"]), (1_000_000, [])]:
        sheet.addElement(row := table.TableRow(numberrowsrepeated=repeats))
        for value in cells:
            row.addElement(cell := table.TableCell(**({"formula": "of:=1"} if value == "1" else {})))
            cell.addElement(text.P(text=value))
        row.addElement(table.TableCell(numbercolumnsrepeated=1000))
    book.save(tmp_path / "in.ods")
    output = generate(tmp_path / "in.ods", tmp_path / "out.ods", doubtful="ثان")
    rows = opendocument.load(output).spreadsheet.getElementsByType(table.TableRow)
    assert [[teletype.extractText(cell) for cell in row.childNodes] for row in rows[:3]] == [
        ["text", "n", "generated_headline", ""],
        ["خبر", "1", "أول", ""],
        ["خبر", "1", "ثان", ""],
    ]
    assert rows[2].childNodes[1].getAttribute("formula") and rows[2].childNodes[2].getAttribute("stylename")
    assert sum(int(row.getAttribute("numberrowsrepeated")) for row in rows) == 1_000_007
    read = [(row.position, row.fields["generated_headline"]) for row in read_rows([output])]
    assert read == [(1, "أول"), (2, "ثان"), (6, "ثالث")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            '[\r\n {\r\n  "text": "خبر",\r\n  "n": 1.10\r\n },\r\n {}\r\n]',
            '[\r\n {\r\n  "text": "خبر",\r\n  "n": 1.10,\r\n  "generated_headline": "أول"\r\n },'
            '\r\n {"generated_headline": "ثان"}\r\n]',
        ),
        (
            '{"n": 1, "items": [{"text": "خبر"}]}',
            '{"n": 1, "items": [{"text": "خبر", "generated_headline": "أول"}]}',
        ),
    ],
)
def test_json_keeps_its_shape(tmp_path, before, after):
    (tmp_path / "in.json").write_bytes(before.encode())
    assert generate(tmp_path / "in.json", tmp_path / "out.json").read_bytes().decode() == after


def test_parquet_keeps_its_types(tmp_path):
    own = pyarrow.table({"id": pyarrow.array([1, None], pyarrow.int8()), "text": ["خبر", "آخر"]})
    pyarrow.parquet.write_table(own, tmp_path / "in.parquet")
    output = generate(tmp_path / "in.parquet", tmp_path / "out.parquet")
    assert pyarrow.parquet.read_table(output) == own.append_column("generated_headline", [["أول", "ثان"]])


def test_any_keys_can_be_added_and_the_users_own_are_never_replaced(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "a"}\n{"text": "b", "problems": "theirs"}\n')
    added = Added(keys={"problems": [], "check_score": 0.5}, cells={})
    write_rows(
        ((row, added) for row in read_rows([tmp_path / "in.jsonl"], need_headline=False)),
        tmp_path / "out.jsonl",
    )
    assert [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()] == [
        {"text": "a", "problems_new": [], "check_score": 0.5},
        {"text": "b", "problems": "theirs", "problems_new": [], "check_score": 0.5},
    ]
