import json

import pytest

from hf_arheadline.corpus.reading import Row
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
