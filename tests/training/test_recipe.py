import pytest

from hf_arheadline import STARTER, STARTER_TINY
from hf_arheadline.errors import InputError
from hf_arheadline.training.recipe import parse_recipe

PATHS = ["--train_data", "a.csv", "b.csv", "--output_dir", "out"]


def parse(tmp_path, text, *flags, encoding="utf-8"):
    (tmp_path / "r.yaml").write_text(text, encoding)
    return parse_recipe([str(tmp_path / "r.yaml"), *PATHS, *flags])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_read_as_people_write_it_and_a_flag_beats_it(tmp_path, encoding):
    text = "learning_rate: 1e-3\neval_strategy: no\nmuon: true\ndropout: 0\narticle_column: الخبر\nseed: 1\n"
    text += "train_data: [c.csv]\nlr_scheduler_kwargs: {num_cycles: 2}\n"
    recipe = parse(tmp_path, text, "--seed", "7", "--muon", "false", encoding=encoding)
    assert (recipe.training.learning_rate, recipe.training.eval_strategy, recipe.model.dropout) == (
        0.001,
        "no",
        0,
    )
    assert (recipe.training.seed, recipe.training.muon) == (7, False)
    assert recipe.training.lr_scheduler_kwargs == {"num_cycles": 2}
    assert (recipe.data.train_data, recipe.data.article_column) == (["a.csv", "b.csv"], "الخبر")


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("learnin_rate: 1", [], "unknown key learnin_rate. Did you mean learning_rate?"),
        ("seed: 1", ["--evaluation_strategy", "epoch"], "Did you mean eval_strategy?"),
        ("hidden_size: wide", [], "hidden_size"),
        ("hidden_size: 100", [], "multiple of 8"),
        ("dropout: 1.5", [], "dropout must be"),
        ("seed: 1", ["--max_minutes", "0"], "max_minutes must be above 0"),
        ("load_best_model_at_end: true\neval_strategy: epoch", [], "strategy"),
        ("metric_for_best_model: rouge", [], "one of loss, rouge1, rouge2, rougeL"),
        ("report_to: wandb", [], "wandb is not installed"),
        ("by_model_type: bart", [], "keys for each type of model"),
        ("a: [", [], "not valid YAML"),
        ("just words", [], "key: value"),
    ],
)
def test_a_fault_is_named(tmp_path, text, flags, message):
    with pytest.raises(InputError, match=message):
        parse(tmp_path, text, *flags)


def test_the_defaults_of_finetune_follow_its_start():
    bart, pointer, flagged = (
        parse_recipe(["finetune", *PATHS, *flags])
        for flags in ([], ["--model_name_or_path=starter-tiny"], ["--risk_share=0.5"])
    )
    assert (bart.model.base, bart.training.never_worse, bart.training.risk_share) == (STARTER, True, 0)
    assert (pointer.model.base, pointer.training.never_worse) == (STARTER_TINY, False)
    adapter = parse_recipe(["finetune", *PATHS, "--use_peft"])
    assert adapter.training.learning_rate > bart.training.learning_rate
    assert (pointer.training.risk_share, flagged.training.risk_share) == (0.35, 0.5)


def test_a_recipe_that_names_no_start_continues_the_pointer_model(tmp_path):
    """Such files were written for it."""
    assert parse(tmp_path, "architecture: trained").model.base == STARTER_TINY


def test_a_wrong_name_lists_the_recipes():
    with pytest.raises(InputError, match="pointer"):
        parse_recipe(["ponter", *PATHS])


def test_no_token_is_saved():
    assert "secret" not in str(parse_recipe(["pointer", *PATHS, "--hub_token", "secret"]).resolved)


def test_help_lists_the_keys(capsys):
    with pytest.raises(SystemExit):
        parse_recipe(["--help"])
    assert "--max_minutes" in capsys.readouterr().out
