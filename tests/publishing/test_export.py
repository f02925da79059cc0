import json
import shutil
from pathlib import Path

import pytest
import torch
import yaml
from huggingface_hub import ModelCard
from markdown_it import MarkdownIt
from safetensors.torch import load_file, save_file

from hf_arheadline import STARTER
from hf_arheadline.cli.main import main
from hf_arheadline.inference.checkpoints import read_config
from hf_arheadline.inference.loading import load_pipeline
from hf_arheadline.writing.known_words import KnownWords


def edit(path, **values):
    path.write_text(json.dumps(json.loads(path.read_bytes()) | values))


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def card_of(folder):
    return ModelCard.load(folder / "README.md")


def test_nothing_private_is_exported(trained, publish, sample, tmp_path):
    model, output = shutil.copytree(trained, tmp_path / "secret"), tmp_path / "export"
    edit(model / "config.json", _name_or_path="/secret/base", nested={"_name_or_path": "secret/base"})
    edit(model / "tokenizer_config.json", vocab_file="secret.model", token="hf_secret")
    with (model / "recipe.yaml").open("a") as recipe:
        recipe.write("run_name: secret\nhub_token: hf_secret\nteacher: [secret/t]\narticle_column: secret\n")
    for name in ("notes.txt", "README.md", "secret.py", "optimizer.safetensors", "training_args.bin"):
        (model / name).write_text("secret")
    publish(model, "--export", output)
    assert {file.name for file in output.iterdir() if file.suffix != ".py"} == {
        *("README.md", "config.json", "generation_config.json", "model.safetensors", "recipe.yaml"),
        *("tokenizer.json", "tokenizer_config.json", "train_results.json", "DATA_TERMS.md"),
    }
    texts = [" ".join(row[key].split()[:5]) for row in sample for key in ("article", "headline")]
    for file in output.iterdir():
        content = file.read_bytes()
        for private in ("secret", str(trained), str(tmp_path), "articles.jsonl", *texts):
            assert private.encode() not in content, file.name


@pytest.mark.parametrize("base", ["starter-tiny", "starter", None])
def test_a_rare_private_name_cannot_be_tested(base, model, publish, tmp_path):
    """A filter as release 0.4.0 saved it, with all of the archive's words."""
    known = KnownWords(base and read_config(base)["known_words"])
    known.update(["الزعطوطي", "الحكومة"])
    edit(model / "config.json", known_words=known.saved())
    publish(model, "--export", tmp_path / "export")
    published = KnownWords(read_config(str(tmp_path / "export"))["known_words"])
    assert "الزعطوطي" not in published and "الحكومة" in published
    assert ("استقالتهم" in published) == ("استقالتهم" in known) == bool(base)


@pytest.fixture(params=["with a filter", "without one"])
def leaking(model, request):
    """A model whose vocabulary took a rare name from a private archive."""
    saved = json.loads((model / "tokenizer.json").read_bytes())
    vocabulary = saved["model"]["vocab"]
    vocabulary["▁الزعطوطي"] = vocabulary.pop(max(vocabulary, key=vocabulary.get))
    (model / "tokenizer.json").write_text(json.dumps(saved))
    (known := KnownWords()).update(["الزعطوطي"])
    edit(model / "config.json", known_words=known.saved() if request.param == "with a filter" else None)
    return model


def test_a_vocabulary_with_private_names_is_not_made_public(leaking, publish, hub):
    assert "الزعطوطي" in publish(leaking, "desk/news", "--public", fails=True)
    assert not hub.repos
    existing = hub.add("desk/open", private=False)
    assert "الزعطوطي" in publish(leaking, "desk/open", fails=True) and not existing.commits
    assert "الزعطوطي" in publish(leaking, "desk/closed") and hub.repos["desk/closed"].commits


def test_nor_is_a_model_that_is_trained_from_it(leaking, publish, hub, tmp_path, capsys):
    flags = ["train", "finetune", "--train_data=sample/articles.jsonl", f"--model_name_or_path={leaking}"]
    flags += ["--max_train_samples=24", "--max_eval_samples=2", "--max_steps=1", "--risk_share=0"]
    flags += ["--use_cpu", "--report_to=none", f"--output_dir={tmp_path / 'tuned'}"]
    assert main([*flags, "--push_to_hub", "--public"]) == 1
    assert "الزعطوطي" in capsys.readouterr().err and not hub.repos
    assert main(flags) == 0
    assert "الزعطوطي" in publish(tmp_path / "tuned", "desk/news", "--public", fails=True)


def test_the_card_has_what_training_measured(trained, publish, tmp_path):
    publish(trained, "desk/news_1", "--export", tmp_path)
    card, results = card_of(tmp_path), json.loads((trained / "train_results.json").read_bytes())
    assert (card.data.language, card.data.pipeline_tag, card.data.license) == ("ar", "summarization", None)
    scores = {one.metric_name: one.metric_value for one in card.data.eval_results}
    assert (scores["ROUGE-L"], scores["BLEU"]) == (results["eval_rougeL"], results["eval_bleu"])
    assert {one.dataset_split for one in card.data.eval_results} == {"validation"}
    assert 'model="desk/news_1"' in card.text and "No licence is stated" in card.text
    assert "hidden_size: 48" in card.text


def test_the_exported_recipe_trains(trained, publish, tmp_path):
    from hf_arheadline.training.recipe import parse_recipe

    publish(trained, "--export", tmp_path)
    before = yaml.safe_load((trained / "recipe.yaml").read_bytes())
    recipe = parse_recipe([str(tmp_path / "recipe.yaml"), "--train_data=x", "--output_dir=y", "--use_cpu"])
    differing = {name for name, value in before.items() if recipe.resolved.get(name) != value}
    assert differing == {"train_data", "output_dir", "report_to", "disable_tqdm"}


def test_a_checkpoint_has_its_own_scores(trained, publish, tmp_path):
    checkpoint = next(trained.glob("checkpoint-*"))
    publish(checkpoint, "--export", tmp_path)
    state = json.loads((checkpoint / "trainer_state.json").read_bytes())
    assert f"checkpoint from step {state['global_step']}" in card_of(tmp_path).text
    assert card_of(tmp_path).data.eval_results[0].metric_value == state["log_history"][-1]["eval_rouge1"]
    assert not [*tmp_path.glob("*.pt*"), *tmp_path.glob("*.bin")] and (tmp_path / "recipe.yaml").exists()


def test_test_scores_are_those_of_evaluate(model, publish, sample, tmp_path, capsys):
    data = write_rows(tmp_path / "secret.jsonl", sample[:6])
    publish(model, "--export", tmp_path / "plain")
    assert card_of(tmp_path / "plain").data.eval_results is None
    publish(model, "--export", tmp_path / "scored", "--test_data", data)
    assert main(["evaluate", str(data), "--model", str(model), "--json"]) == 0
    scores, card = (
        json.loads(capsys.readouterr().out)["systems"][str(model)]["scores"],
        card_of(tmp_path / "scored"),
    )
    stated = [one.metric_value for one in card.data.eval_results]
    assert stated == [scores[name] for name in ("rouge1", "rouge2", "rougeL", "bleu", "chrf")]
    assert "secret" not in card.content


def test_examples_stay_text(model, publish, tmp_path):
    article = "قالت الوزارة ```\n# عنوان\n<script>x</script> {{ 7 * 7 }} ![x](y) ````\n---\nlicense: mit"
    data = write_rows(tmp_path / "examples.jsonl", [{"article": article}])
    publish(model, "--export", tmp_path / "export", "--examples", data)
    card = card_of(tmp_path / "export")
    assert card.data.license is None and "<script>" not in (page := MarkdownIt().render(card.text))
    assert "{{ 7 * 7 }} ![x](y) ```` --- license: mit\n</code>" in page


def test_an_edited_card_is_kept_and_names_the_repository(model, publish, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    publish(model, "--export", first, "--license", "MIT")
    with (first / "README.md").open("a") as card:
        card.write("\nOur own words.\n")
    publish(first, "desk/model", "--export", second)
    card = card_of(second)
    assert card.data.license == "mit" and "Our own words." in card.text and 'model="desk/model"' in card.text
    assert all(
        file.read_bytes() == (second / file.name).read_bytes()
        for file in first.iterdir()
        if file.suffix != ".md"
    )


def test_the_starter_is_published_with_its_weights_as_they_are(publish, tmp_path):
    publish(STARTER, "desk/starter", "--export", tmp_path)
    assert (tmp_path / "model.safetensors").read_bytes() == Path(STARTER, "model.safetensors").read_bytes()
    assert 'model="desk/starter", trust_remote_code=True' in card_of(tmp_path).text


def test_half_precision_is_kept_and_a_pickle_is_converted(model, publish, sample, tmp_path):
    weights = load_file(model / "model.safetensors")
    weights = {name: one.half() if one.is_floating_point() else one for name, one in weights.items()}
    save_file(weights, model / "model.safetensors", {"format": "pt"})
    publish(model, "--export", tmp_path / "half")
    assert load_file(tmp_path / "half" / "model.safetensors")["generator_bias"].dtype == torch.float16
    (model / "model.safetensors").unlink()
    torch.save(weights, model / "pytorch_model.bin")
    publish(model, "--export", tmp_path / "pickled")
    assert not list((tmp_path / "pickled").glob("*.bin"))
    half, pickled = (
        load_pipeline(str(tmp_path / name))(sample[0]["article"]) for name in ("half", "pickled")
    )
    assert half == pickled


def test_only_an_export_is_replaced(model, saved, publish, tmp_path):
    output = tmp_path / "export"
    publish(model, "--export", output)
    assert "--overwrite" in publish(model, "--export", output, fails=True)
    assert "the model itself" in publish(output, "--export", output, "--overwrite", fails=True)
    assert "not from an export" in publish(output, "--export", model, "--overwrite", fails=True)
    assert "is a file" in publish(model, "--export", output / "README.md", fails=True)
    publish(saved / "transformer", "--export", output, "--overwrite")
    assert not (output / "pointer.py").exists()

    before = {file.name: file.read_bytes() for file in output.iterdir()}
    refused = ("--trained_on=saudinewsnet", "--license=mit")
    publish(model, "--export", output, "--overwrite", *refused, fails=True)
    assert before == {file.name: file.read_bytes() for file in output.iterdir()}
    (output / "handler.py").write_text("mine")
    assert "handler.py" in publish(model, "--export", output, "--overwrite", fails=True)
    assert {file.name for file in tmp_path.iterdir()} == {"model", "export"}


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("model.safetensors", "cut", "cannot load"),
        ("config.json", "{", "cannot load"),
        ("generation_config.json", None, "generation_config.json"),
        ("recipe.yaml", "- [", "recipe.yaml is damaged"),
        ("train_results.json", "[]", "train_results.json is damaged"),
        ("README.md", "---\na: [\n---\n", "not valid YAML"),
    ],
)
def test_a_damaged_model_is_refused(model, publish, tmp_path, name, content, message):
    (model / name).write_text(content) if content else (model / name).unlink()
    assert message in publish(model, "--export", tmp_path / "export", fails=True)
    assert not (tmp_path / "export").exists()


def test_wrong_arguments_are_refused(model, saved, publish, tmp_path):
    assert "--export" in publish(model, fails=True)
    assert "no such model folder" in publish(tmp_path / "none", "--export", tmp_path / "a", fails=True)
    assert "not a repository id" in publish(model, 'a/b")', "--export", tmp_path / "a", fails=True)
    assert "--license" in publish(model, "--export", tmp_path / "a", "--license", "a: b", fails=True)
    config = shutil.copytree(saved / "t5", tmp_path / "foreign") / "config.json"
    config.write_bytes(config.read_bytes().replace(b'"boilerplate"', b'"other"'))
    assert "not trained by arheadline" in publish(config.parent, "--export", tmp_path / "a", fails=True)
