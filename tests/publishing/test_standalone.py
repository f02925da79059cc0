"""A published model runs without this package, and with it none of the model's code runs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import transformers
from transformers import AutoModelForSeq2SeqLM, pipeline

from hf_arheadline import STARTER
from hf_arheadline.inference.loading import load_pipeline
from hf_arheadline.inference.pipeline import HeadlinePipeline

CALLS = [{}, {"guards": False}, {"max_words": 3, "opening": "عاجل:"}, {"num_suggestions": 2}]


def test_every_architecture_runs_with_transformers_alone(saved, publish, hub, sample, tmp_path):
    articles = [f"<p>{sample[0]['article']}</p>", sample[1]["article"], "No Arabic here."]
    models = {folder.name: str(tmp_path / "exports" / folder.name) for folder in saved.iterdir()}
    for name, export in models.items():
        publish(saved / name, "--export", export)
    AutoModelForSeq2SeqLM.from_pretrained(STARTER).save_pretrained(tmp_path / "starter")
    expected = {}
    for name, source in {**{name: str(saved / name) for name in models}, "starter": STARTER}.items():
        # As without ONNX Runtime.
        summarizer = pipeline("summarization", model=source, quantize=False, judge=False)
        expected[name] = [summarizer(articles, **settings) for settings in CALLS]
    assert (tmp_path / "starter" / "judge-1.safetensors").is_file()
    models["starter"] = str(tmp_path / "starter")
    assert any(guarded != free for guarded, free, *_ in expected.values())

    for name in ("copynet", "lora"):
        publish(saved / name, f"desk/{name}")
        models[f"hub-{name}"], expected[f"hub-{name}"] = f"desk/{name}", expected[name]
    (tmp_path / "card.md").write_bytes(hub.repos["desk/copynet"].files()["README.md"])
    for name in ("copynet", "transformer"):  # saved again by someone who has the package
        pipeline("summarization", model=models[name]).save_pretrained(tmp_path / f"again-{name}")
        models[f"again-{name}"], expected[f"again-{name}"] = str(tmp_path / f"again-{name}"), expected[name]

    job = {"models": models, "articles": articles, "calls": CALLS, "hub_card": "card.md"}
    process = subprocess.run(
        [sys.executable, Path(__file__).with_name("standalone.py")],
        input=json.dumps(job | {"save_again": ["copynet", "transformer"]}),
        env=os.environ | hub.environment | {"HF_MODULES_CACHE": str(tmp_path / "modules")},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    report = json.loads(process.stdout)
    assert report["results"] == expected
    assert report["saved"] == {name: expected[name] for name in ("copynet", "transformer")}
    assert "It has learnt from" in (tmp_path / "copynet" / "DATA_TERMS.md").read_text("utf-8")
    (ids,) = summarizer.model.generate(
        **summarizer.tokenizer(articles[1], return_tensors="pt", truncation=True)
    )
    assert report["plain"] == ["transformers.models.bart.modeling_bart", ids.tolist()]
    assert not report["compiles"] and report["after_compiling"] == expected["pointer"]
    for example, name in (("hub_example", "copynet"), ("folder_example", "transformer")):
        article, printed = report[example]
        assert printed == load_pipeline(str(saved / name))(article)[0]["summary_text"] + "\n" != "\n"


@pytest.mark.parametrize("name", ["copynet", "transformer", "bert2bert"])
def test_with_the_package_no_code_of_the_model_runs(saved, publish, hub, tmp_path, name):
    publish(saved / name, "--export", folder := tmp_path / "export")
    for file in folder.glob("*.py"):
        file.write_text("raise SystemExit('the code of the folder ran')")
    hub.add("desk/model", files={file.name: file.read_bytes() for file in folder.iterdir()})
    row = json.loads((saved / name / "expected.json").read_bytes())[0]
    for summarizer in (
        pipeline("summarization", model=str(folder)),
        pipeline("summarization", model=str(folder), trust_remote_code=True),
        pipeline("summarization", model="desk/model"),
        load_pipeline("desk/model"),
    ):
        assert isinstance(summarizer, HeadlinePipeline)
        assert summarizer(row["article"], guards=False)[0]["summary_text"] == row["headline"]


def test_another_custom_pipeline_still_needs_trust(model):
    config = transformers.AutoConfig.from_pretrained(model)
    config.custom_pipelines = {"summarization": {"impl": "theirs.Pipeline", "pt": []}}
    config.save_pretrained(model)
    assert not list(model.glob("*.py"))
    with pytest.raises(ValueError, match="trust_remote_code"):
        pipeline("summarization", model=str(model))
