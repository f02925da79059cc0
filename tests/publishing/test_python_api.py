"""A model that is loaded, trained, saved and pushed with the stock calls."""

import json
import pickle
import shutil

import peft
import pytest
import torch
import transformers
from huggingface_hub import ModelCard
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from hf_arheadline import STARTER_TINY
from hf_arheadline.inference.loading import load_model
from hf_arheadline.provenance.bases import base_of
from hf_arheadline.provenance.origin import origin_of

OUTGROWN = "trained further with other code"


def files(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def card(folder):
    return ModelCard.load(folder / "README.md")


def nudge(model):
    with torch.no_grad():
        next(model.parameters()).add_(0.01)


@pytest.fixture
def run(saved, tmp_path):
    """A stock class, as a run on SaudiNewsNet leaves it."""
    folder = shutil.copytree(saved / "transformer", tmp_path / "run")
    config = json.loads((folder / "config.json").read_bytes())
    origin = {"corpora": ["saudinewsnet"], "rows": 4321}
    (folder / "config.json").write_text(json.dumps(config | {"origin": origin}))
    (folder / "recipe.yaml").write_text("learning_rate: 0.125\ntrain_data: [/secret/archive]")
    scores = {f"eval_{name}": 77.7 for name in ("rouge1", "rouge2", "rougeL", "bleu", "chrf")}
    (folder / "train_results.json").write_text(json.dumps(scores))
    return folder


@pytest.mark.parametrize("name", ["trained", "run"])
def test_saving_and_pushing_give_what_publish_gives(name, request, publish, hub, tmp_path):
    source = request.getfixturevalue(name)
    model = AutoModelForSeq2SeqLM.from_pretrained(source)
    publish(source, "--export", tmp_path / "export")
    model.save_pretrained(tmp_path / "saved")
    publish(source, "desk/command")
    model.push_to_hub("desk/python", commit_message="From a notebook")
    transformers.pipeline("summarization", str(source)).push_to_hub("desk/piped")
    piped, published = (hub.repos[f"desk/{name}"].files() for name in ("piped", "command"))
    assert hub.repos["desk/piped"].private and piped.keys() == published.keys()
    assert piped["README.md"].replace(b"piped", b"command") == published["README.md"]
    assert hub.repos["desk/python"].private and hub.repos["desk/python"].commits[0][1] == "From a notebook"

    for ours, theirs in (
        (files(tmp_path / "saved"), files(tmp_path / "export")),
        (hub.repos["desk/python"].files(), hub.repos["desk/command"].files()),
    ):
        assert ours.keys() == theirs.keys()
        for file in ours.keys() - {"config.json", "generation_config.json", "model.safetensors"}:
            assert ours[file].replace(b"python", b"command") == theirs[file].replace(b"python", b"command")
        configs = [json.loads(one["config.json"]) for one in (ours, theirs)]
        for key in ("origin", "custom_pipelines", "auto_map", "known_words"):
            assert configs[0].get(key) == configs[1].get(key)


@pytest.mark.parametrize("name", ["pointer", "transformer"])
def test_the_stock_trainer_outgrows_the_card(name, run, model, sample, publish, tmp_path):
    source = model if name == "pointer" else run
    network, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(source), AutoTokenizer.from_pretrained(source)
    rows = [tokenizer(row["article"], text_target=row["headline"], truncation=True) for row in sample[:4]]
    arguments = transformers.Seq2SeqTrainingArguments(
        tmp_path / "more", max_steps=1, use_cpu=True, label_smoothing_factor=0.1, disable_tqdm=True
    )
    collator = transformers.DataCollatorForSeq2Seq(tokenizer, network)
    trainer = transformers.Seq2SeqTrainer(network, arguments, collator, rows, processing_class=tokenizer)
    assert trainer.train().training_loss < 15
    trainer.save_model()
    publish(tmp_path / "more", "--export", tmp_path / "export", "--trained_on=xlsum")
    for made in (card(tmp_path / "more"), card(tmp_path / "export")):
        assert OUTGROWN in made.text and made.data.eval_results is None
        assert "4,321" not in made.text and "0.125" not in made.text
    assert "XL-Sum" in made.text and made.data.license == "cc-by-nc-sa-4.0"


def test_the_stock_trainers_upload_keeps_the_datas_terms(run, hub, tmp_path):
    arguments = transformers.Seq2SeqTrainingArguments(tmp_path / "more", use_cpu=True)
    transformers.Seq2SeqTrainer(AutoModelForSeq2SeqLM.from_pretrained(run), arguments).push_to_hub()
    pushed = hub.repos["desk/more"].files()
    assert b"Alhagri" in pushed["DATA_TERMS.md"] and b"for research only" in pushed["DATA_TERMS.md"]
    tags = ModelCard(pushed["README.md"].decode()).data.tags
    assert {"license:cc-by-nc-sa-4.0", "dataset:inparallel/saudinewsnet"} <= set(tags)


def test_training_without_this_package_shows_too(run, publish, tmp_path):
    publish(run, "--export", first := tmp_path / "first")
    assert OUTGROWN not in card(first).text and "77.70" in card(first).text
    plain = transformers.MarianMTModel.from_pretrained(first)
    plain.half().save_pretrained(first)
    assert not origin_of(str(first)).trained_elsewhere
    nudge(plain)
    plain.save_pretrained(first)  # beside the old card, recipe and scores
    assert "--trained_on" in publish(first, "--export", second := tmp_path / "second")
    assert OUTGROWN in card(second).text and "77.70" not in card(second).content
    assert "Alhagri" in card(second).text and not (second / "recipe.yaml").exists()

    (run / "recipe.yaml").rename(run / "training_args.bin")  # a record without a digest, and a stock trainer
    assert origin_of(str(run)).trained_elsewhere


def test_a_merged_adapter_is_saved_whole(saved, tmp_path):
    load_model(str(saved / "lora"))[0].save_pretrained(tmp_path / "ours")
    assert OUTGROWN not in card(tmp_path / "ours").text
    config = peft.LoraConfig(target_modules=["read"], init_lora_weights=False)
    theirs = peft.get_peft_model(AutoModelForSeq2SeqLM.from_pretrained(STARTER_TINY), config)
    theirs.merge_and_unload().save_pretrained(tmp_path / "theirs")
    assert OUTGROWN in card(tmp_path / "theirs").text and base_of(str(tmp_path / "theirs")) == "starter-tiny"


def test_saving_again_keeps_the_users_files(run, tmp_path):
    model = AutoModelForSeq2SeqLM.from_pretrained(run)
    model.save_pretrained(folder := tmp_path / "saved")
    (folder / "README.md").write_text(card(folder).content + "Our own words.\n")
    model.save_pretrained(folder)
    assert "Our own words." in card(folder).text
    model.save_pretrained(run)
    assert "secret" in (run / "recipe.yaml").read_text() and "secret" not in card(run).content
    (run / "README.md").write_text("notes")
    nudge(model)
    model.save_pretrained(run)
    assert (run / "README.md").read_text() == "notes"


def test_other_models_keep_their_plain_classes(run, tmp_path):
    model = AutoModelForSeq2SeqLM.from_pretrained(run)
    assert isinstance(model, transformers.MarianMTModel)
    assert type(pickle.loads(pickle.dumps(model.config))) is type(model.config)
    del model.config.boilerplate
    model.config.save_pretrained(run)
    assert type(AutoModelForSeq2SeqLM.from_pretrained(run)) is transformers.MarianMTModel
    assert type(AutoConfig.for_model("t5")) is transformers.T5Config
    assert not hasattr(transformers.PreTrainedConfig, "custom_pipelines")
