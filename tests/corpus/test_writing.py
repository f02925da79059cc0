import json

import openpyxl
import pytest

from hf_arheadline.corpus.reading import Row, read_rows
from hf_arheadline.corpus.writing import check_output, write_headlines
from hf_arheadline.errors import InputError

RESULTS = [
    (Row("نص", "", "", "", {"id": "007", "text": "نص"}), "عنوان\nواحد"),
    (Row("", "", "", "", {"id": "-5", "text": "=1+1", "tags": ["أ"], "score": float("nan")}), ""),
]


def failing():
    yield RESULTS[0]
    raise RuntimeError("midway")


def test_one_line_for_every_row(tmp_path, capsys):
    write_headlines(RESULTS, None)
    write_headlines(RESULTS, tmp_path / "new" / "out.TXT")
    assert capsys.readouterr().out == (tmp_path / "new" / "out.TXT").read_text("utf-8") == "عنوان واحد\n\n"


def test_json_lines_keep_the_columns(tmp_path):
    write_headlines(RESULTS, tmp_path / "out.jsonl")
    assert [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()] == [
        {"id": "007", "text": "نص", "generated_headline": "عنوان\nواحد"},
        {"id": "-5", "text": "=1+1", "tags": ["أ"], "score": None, "generated_headline": ""},
    ]


def test_csv_suits_excel_and_keeps_late_columns(tmp_path):
    write_headlines(RESULTS, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().decode().split("\r\n") == [
        "\ufeffid,text,tags,score,generated_headline",
        '007,نص,,,"عنوان\nواحد"',
        '-5,\'=1+1,"[""أ""]",,',
        "",
    ]


def test_an_unknown_extension_is_refused_before_any_work(tmp_path):
    with pytest.raises(InputError, match="must end in"):
        write_headlines(failing(), tmp_path / "out.doc")


def test_a_failure_leaves_the_old_file(tmp_path):
    (tmp_path / "out.txt").write_text("old")
    with pytest.raises(RuntimeError):
        write_headlines(failing(), tmp_path / "out.txt")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"out.txt": "old"}


def test_inputs_are_never_replaced_and_other_files_only_on_request(tmp_path):
    file, link = tmp_path / "a.csv", tmp_path / "link.txt"
    file.write_text("text\n")
    link.symlink_to(file)
    for source in (file, tmp_path, link):
        with pytest.raises(InputError, match="also an input"):
            check_output(file, [str(source)], overwrite=True)
    with pytest.raises(InputError, match="--overwrite"):
        check_output(file, ["-"], overwrite=False)
    check_output(file, ["-"], overwrite=True)


SUGGESTIONS = [
    {"summary_text": "فاز الفريق", "score": -0.5, "new_words": []},
    {"summary_text": "فوز\tكبير", "score": -1.25, "new_words": ["فوز", "كبير"]},
]
SUGGESTED = [(Row("", "", "", "", {"text": ""}), []), (Row("نص", "", "", "", {"text": "نص"}), SUGGESTIONS)]


def sheet_cells(path):
    return [list(row) for row in openpyxl.load_workbook(path).active.iter_rows(values_only=True)]


def test_suggestions_share_their_rows_line(tmp_path):
    write_headlines(SUGGESTED, tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text("utf-8") == "\nفاز الفريق\tفوز كبير\n"


def test_printed_suggestions_show_their_scores_and_new_words(capsys):
    write_headlines(SUGGESTED, None)
    assert capsys.readouterr().out == "\nفاز الفريق\t-0.50\t\nفوز كبير\t-1.25\tفوز كبير\n\n"


def test_suggestions_are_a_list_in_json_lines(tmp_path):
    write_headlines(SUGGESTED, tmp_path / "out.jsonl")
    assert [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()] == [
        {"text": "", "generated_headline": "", "suggestions": []},
        {"text": "نص", "generated_headline": "فاز الفريق", "suggestions": SUGGESTIONS},
    ]


def test_suggestions_are_numbered_columns_in_tables(tmp_path):
    for name in ("out.csv", "out.xlsx"):
        write_headlines(SUGGESTED, tmp_path / name)
    names = [f"generated_{name}{rank}" for rank in ("", "_2") for name in ("headline", "score", "new_words")]
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines() == [
        ",".join(["text", *names]),
        ",,,,,,",
        "نص,فاز الفريق,-0.5,,فوز\tكبير,-1.25,فوز كبير",
    ]
    assert sheet_cells(tmp_path / "out.xlsx") == [
        ["text", *names],
        [None] * 7,
        ["نص", "فاز الفريق", -0.5, None, "فوز\tكبير", -1.25, "فوز كبير"],
    ]


def test_xlsx_holds_text_as_text(tmp_path):
    fields = {"id": 10**18 + 1, "text": "أ\x0bب", "tags": "{=1}", "score": "ن" * 40_000}
    write_headlines([*RESULTS, (Row("", "", "", "", fields), "=ع")], tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert sheet.sheet_view.rightToLeft
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}
    assert [list(row.fields.values()) for row in read_rows([tmp_path / "out.xlsx"], need_headline=False)] == [
        ["007", "نص", "", "", "عنوان\nواحد"],
        ["-5", "=1+1", '["أ"]', "", ""],
        [str(10**18 + 1), "أ\x0bب", "{=1}", "ن" * 32_767, "=ع"],
    ]


def test_weak_headlines_are_keys_in_json_and_a_colour_in_a_workbook(tmp_path):
    row = Row("نص", "", "", "", {"text": "نص"})
    weak = {"summary_text": "ب", "doubtful": True, "unmet": ["style"]}
    for name in ("out.json", "out.xlsx"):
        write_headlines([(row, {"summary_text": "أ"}), (row, weak)], tmp_path / name)
    assert json.loads((tmp_path / "out.json").read_bytes()) == [
        {"text": "نص", "generated_headline": "أ"},
        {"text": "نص", "generated_headline": "ب", "doubtful": True, "unmet": ["style"]},
    ]
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert sheet.max_column == 2
    assert [cell.fill.patternType for cell in sheet["B"]] == [None, None, "solid"]


def test_a_headline_set_gives_two_more_columns(tmp_path, capsys):
    results = [(Row("نص", "", "", "", {"text": "نص"}), {"summary_text": "أ", "alert": "ب", "search": "ج"})]
    write_headlines(results, None)
    write_headlines(results, tmp_path / "out.csv")
    assert capsys.readouterr().out == "أ\tب\tج\n"
    assert (tmp_path / "out.csv").read_text("utf-8-sig").split() == [
        "text,generated_headline,generated_alert,generated_search",
        "نص,أ,ب,ج",
    ]
