"""Credit and terms follow the data into the card, however it was given."""

import json
import zipfile
from pathlib import Path

import pytest
from huggingface_hub import ModelCard

from hf_arheadline.cli.main import main
from hf_arheadline.provenance.origin import origin_of
from hf_arheadline.provenance.recognition import recognise

SAUDI_DAY = "2015-08-07T06:31:17"
SAUDI_ROWS = [("okaz", SAUDI_DAY), ("sabq", SAUDI_DAY), ("was", SAUDI_DAY)]


@pytest.mark.parametrize(
    "inputs, rows, corpora, other_data",
    [
        (["saudinewsnet"], [], {"saudinewsnet"}, False),
        (["inparallel/saudinewsnet", "xlsum:train"], [], {"saudinewsnet", "xlsum"}, False),
        (["saudinewsnet", "ours.csv"], [*SAUDI_ROWS, ("", "")], {"saudinewsnet"}, True),
        (["one-paper.csv"], SAUDI_ROWS[:1], {"saudinewsnet"}, False),
        (["undated.csv"], [(source, "") for source, _ in SAUDI_ROWS], {"saudinewsnet"}, False),
        (
            ["both"],
            [*SAUDI_ROWS, ("skynews", "2018-05-01"), ("BBC", "2018-05-01")],
            {"saudinewsnet", "ant"},
            False,
        ),
        (["own-archive.csv"], [("okaz", SAUDI_DAY), ("okaz", "2016-01-01")], set(), True),
        (["own-archive.csv"], [("okaz", ""), ("BBC", "2018-05-01")], set(), True),
    ],
)
def test_corpora_are_told_by_name_or_by_their_rows(inputs, rows, corpora, other_data):
    assert recognise(inputs, rows) == (corpora, other_data)


@pytest.fixture
def saudi_zip(sample, tmp_path):
    """Sample articles in the layout in which SaudiNewsNet is published."""
    rows = [
        {
            "content": row["article"],
            "title": row["headline"],
            "source": "okaz",
            "date_extracted": "2015-08-07 06:31:17",
        }
        for row in sample[:60]
    ]
    with zipfile.ZipFile(tmp_path / "day.zip", "w") as archive:
        archive.writestr("2015-08-07.json", json.dumps(rows))
    return tmp_path / "day.zip"


@pytest.fixture
def card(publish, tmp_path):
    def card_of(model, *flags):
        publish(model, "--export", tmp_path / "export", "--overwrite", *flags)
        return ModelCard.load(tmp_path / "export" / "README.md")

    return card_of


def finetune(base, output, *flags):
    flags = (f"--model_name_or_path={base}", f"--output_dir={output}", "--max_steps=1", "--use_cpu", *flags)
    assert main(["train", "finetune", "--train_data=sample/articles.jsonl", "--report_to=none", *flags]) == 0
    return output


def test_the_terms_of_saudinewsnet_bind_its_models(
    saudi_zip, train_arguments, card, publish, hub, saved, tmp_path
):
    assert main(["prepare", str(saudi_zip), "--output", str(tmp_path / "prepared"), "--test_size=5"]) == 0
    for data in (saudi_zip, tmp_path / "prepared"):
        model = tmp_path / f"from-{data.stem}"
        assert main(["train", *train_arguments(model, train_data=data, max_steps=1)]) == 0
        made = card(model)
        assert (made.data.license, made.data.datasets) == ("cc-by-nc-sa-4.0", ["inparallel/saudinewsnet"])
        assert "Alhagri" in made.text and "not recorded" not in made.text
        assert made.data.eval_results[0].dataset_type == "inparallel/saudinewsnet"
    assert "not apache-2.0" in publish(model, "desk/saudi", "--license", "apache-2.0", fails=True)
    assert not hub.repos

    publish(model, "desk/saudi")
    child = finetune("desk/saudi", tmp_path / "child")
    assert not list(child.rglob("*.py")) and "auto_map" not in (child / "config.json").read_text()
    made = card(finetune(child, tmp_path / "grandchild", "--use_peft"))
    assert (made.data.license, made.data.base_model) == ("cc-by-nc-sa-4.0", "desk/saudi")
    assert "Further data" in made.text and str(tmp_path) not in made.content
    assert made.data.eval_results[0].dataset_type == "custom"

    (data := tmp_path / "few.jsonl").write_bytes(
        b"\n".join(Path("sample/articles.jsonl").read_bytes().splitlines()[:20])
    )
    pupil = finetune(saved / "pointer", tmp_path / "pupil", f"--train_data={data}", "--teacher=desk/saudi")
    assert card(pupil).data.license == "cc-by-nc-sa-4.0"
    assert origin_of(str(pupil)).teacher_models == ["desk/saudi"]


def test_a_model_without_a_record_is_credited_as_its_publisher_says(model, card):
    config = json.loads((model / "config.json").read_bytes())
    (model / "config.json").write_text(json.dumps({key: config[key] for key in config.keys() - {"origin"}}))
    assert card(model).data.license is None
    assert card(model, "--trained_on=saudinewsnet").data.license == "cc-by-nc-sa-4.0"
    made = card(model, "--trained_on=ant")
    assert made.data.license is None and "Chouigui" in made.text


def test_an_own_card_cannot_drop_a_binding_licence(model, card, publish, tmp_path):
    config = json.loads((model / "config.json").read_bytes())
    (model / "config.json").write_text(json.dumps(config | {"origin": {"corpora": ["saudinewsnet"]}}))
    (model / "README.md").write_text("---\npipeline_tag: summarization\n---\n# Ours\n")
    made = card(model)
    assert (
        made.data.license == "cc-by-nc-sa-4.0" and made.text.startswith("# Ours") and "## Usage" in made.text
    )
    (model / "README.md").write_text("---\npipeline_tag: summarization\nlicense: apache-2.0\n---\n")
    assert "not apache-2.0" in publish(model, "--export", tmp_path / "other", fails=True)
