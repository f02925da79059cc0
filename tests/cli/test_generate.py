import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from hf_arheadline.cli.main import main


@pytest.fixture
def rows(sample, tmp_path):
    rows = [*sample[:2], sample[2] | {"article": ""}, *sample[3:40]]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return rows


def test_every_row_gets_the_pipelines_headline_in_order(trained, summarizer, rows, tmp_path, capsys):
    assert (
        main(["generate", f"{tmp_path}/in.jsonl", f"--model={trained}", f"--output={tmp_path}/out.txt"]) == 0
    )
    expected = [result["summary_text"] for result in summarizer([row["article"] for row in rows])]
    assert (tmp_path / "out.txt").read_text("utf-8").splitlines() == expected
    assert expected[2] == "" and "Row 3 " in capsys.readouterr().err


def test_a_model_scores_as_its_saved_predictions_do(trained, rows, tmp_path, capsys):
    data, output = f"{tmp_path}/in.jsonl", f"{tmp_path}/out.csv"
    main(["generate", data, f"--model={trained}", f"--output={output}"])
    assert main(["evaluate", data, f"--model={trained}", f"--predictions={output}", "--json"]) == 0
    systems = json.loads(capsys.readouterr().out)["systems"]
    assert systems[str(trained)] == systems[output]


def test_the_installed_command_reads_standard_input_in_an_ascii_locale(trained, summarizer, sample):
    command = [Path(sys.executable).with_name("arheadline"), "generate", "--model", trained]
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(command, input=sample[0]["article"].encode(), capture_output=True, env=environment)
    assert (done.stdout.decode(), done.stderr) == (
        summarizer(sample[0]["article"])[0]["summary_text"] + "\n",
        b"",
    )


@pytest.mark.parametrize(
    "damaged", ["", "config.json", "model.safetensors", "tokenizer.json", "generation_config.json"]
)
@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:50])])
def test_a_wrong_or_damaged_model_gets_one_line(trained, rows, tmp_path, capsys, damaged, damage):
    if damaged:
        shutil.copytree(trained, tmp_path / "model")
        damage(tmp_path / "model" / damaged)
    assert main(["generate", f"{tmp_path}/in.jsonl", f"--model={tmp_path}/model"]) == 1
    output = capsys.readouterr()
    assert output.out == "" and output.err.count("\n") == 1 and f"{tmp_path}/model" in output.err


def test_rows_without_a_story_and_weak_headlines_are_named(tmp_path, capsys, monkeypatch):
    def pipeline(articles, **settings):
        for article in articles:
            weak = {"doubtful": True, "unmet": ["style"]} if "ضعيف" in article else {}
            yield [{"summary_text": article[:3], **weak}]

    monkeypatch.setattr("hf_arheadline.inference.converted.load_headliner", lambda model, device: pipeline)
    (tmp_path / "in.csv").write_text("id,content\n1,خبر سليم اليوم\n\n2,خبر ضعيف اليوم\n3,مرحبا\n", "utf-8")
    assert main(["generate", f"{tmp_path}/in.csv"]) == 0
    output = capsys.readouterr()
    assert output.out == "خبر\nخبر\n\n"
    assert output.err.replace(f"{tmp_path}/", "").splitlines() == [
        "in.csv: reading the article from 'content'",
        "Row 3 has fewer than 3 words, so its headline is empty (in.csv, line 5)",
        "Doubtful headline, to be checked against its article, at: 4",
        "The headline does not meet --style, at: 4",
    ]


def test_one_article_needs_no_heavy_library(tmp_path, sample):
    (tmp_path / "in.txt").write_text(sample[0]["article"], "utf-8")
    code = (
        "import sys; from hf_arheadline.cli import generate; from hf_arheadline.inference import batches;"
        "rows = generate.read_rows(sys.argv[1:], need_headline=False);"
        "generate.write_headlines([(row, 'x') for row in rows], None);"
        "print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code, tmp_path / "in.txt"], text=True).split()
    heavy = {"torch", "pyarrow", "openpyxl", "lxml", "datasets", "trafilatura", "dateparser", "yaml", "numpy"}
    assert modules[0] == "x" and not heavy.intersection(modules)


def test_sigterm_leaves_no_unfinished_file(tmp_path, rows, monkeypatch):
    def pipeline(articles, **settings):
        yield [{"summary_text": "عنوان"}]
        assert len(list(tmp_path.iterdir())) == 2  # the input, and the output in the making
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr("hf_arheadline.inference.converted.load_headliner", lambda model, device: pipeline)
    with pytest.raises(SystemExit, match="143"):
        main(["generate", f"{tmp_path}/in.jsonl", f"--output={tmp_path}/out.xlsx"])
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]
