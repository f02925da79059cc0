"""Each of the paper's recipes, at a tiny size, through the one command."""

import json
import signal

import pytest
import torch
import yaml
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, TrainerCallback, pipeline

from hf_arheadline.cli.main import main
from hf_arheadline.training import run
from hf_arheadline.training.recipe import RECIPES, parse_recipe

SYSTEMS = ("seq2seq", "attention", "copynet", "bpe", "transformer")
FLAGS = {
    "hidden_size": 48,
    "max_source_length": 12,
    "dropout": 0,
    "max_target_length": 48,
    "learning_rate": 0.01,
    "num_train_epochs": 100,
    "eval_strategy": "no",
    "save_strategy": "no",
    "load_best_model_at_end": False,
    "no_repeat_ngram_size": 0,
    "bf16": False,
    "use_cpu": True,
    "report_to": "none",
    "disable_tqdm": True,
}


@pytest.fixture(scope="module")
def rows(sample):
    return sample[:8]


@pytest.fixture(scope="module")
def command(tmp_path_factory, rows):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    sizes = ["--validation_size=0", "--test_size=0"]
    assert main(["prepare", str(folder / "rows.jsonl"), f"--output={folder}/data", *sizes]) == 0
    small = {"encoder_layers": 1, "decoder_layers": 1, "intermediate_size": 48, "num_attention_heads": 2}
    recipe = yaml.safe_load((RECIPES / "transformer.yaml").read_bytes()) | small
    (folder / "transformer.yaml").write_text(yaml.safe_dump(recipe))

    def arguments(output, systems=(*SYSTEMS[:4], f"{folder}/transformer.yaml"), **keys):
        flags = (f"--{name}={value}" for name, value in (FLAGS | keys).items())
        data = [f"--train_data={folder}/data", f"--test_data={folder}/rows.jsonl"]
        return ["paper", *data, f"--output_dir={output}", *flags, "--systems", *systems]

    return arguments


@pytest.fixture(scope="module")
def table(tmp_path_factory, command):
    folder = tmp_path_factory.mktemp("paper")
    assert main(command(folder)) == 0
    return folder


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_system_learns_eight_headlines(table, rows, system):
    written = pipeline("summarization", model=str(table / system))([row["article"] for row in rows])
    assert [result["summary_text"] for result in written] == [row["headline"] for row in rows]
    results = json.loads((table / "results.json").read_bytes())["systems"][system]
    assert results["scores"]["rougeL"] == results["paper_metric"]["rouge"] == 100
    assert f"| {system} | 100.00 | 100.00 [100.0, 100.0] |" in (table / "table.md").read_text("utf-8")


def test_an_interrupted_command_resumes_and_repeats_no_work(command, monkeypatch, tmp_path, capsys):
    steps = []

    class Hook(TrainerCallback):
        def on_step_end(self, args, state, control, **_):
            steps.append(state.global_step)
            if len(steps) == 5:
                signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(run, "FiniteLoss", Hook)
    keys = {"systems": SYSTEMS[:2], "num_train_epochs": 2, "per_device_train_batch_size": 4}
    assert main(command(tmp_path, **keys)) == 130
    assert main(command(tmp_path, **keys, seed=1)) == 1
    assert "cannot resume" in capsys.readouterr().err
    assert main(command(tmp_path, **keys)) == 0
    assert steps == [1, 2, 3, 4] * 2
    assert "first 15 words" in capsys.readouterr().out


def test_words_outside_the_vocabulary_are_counted_and_never_printed(command, rows, tmp_path):
    assert main(command(tmp_path, systems=["attention"], vocab_size=12, num_train_epochs=30)) == 0
    record = json.loads((tmp_path / "attention/record.json").read_bytes())
    assert record["unknown_pct"] > 50
    assert all(headline and "unk" not in headline for headline in record["headlines"])


def test_ctranslate2_converts_the_transformer_and_scores_alike(table, rows, tmp_path):
    ctranslate2 = pytest.importorskip("ctranslate2")
    ctranslate2.converters.TransformersConverter(str(table / "transformer")).convert(str(tmp_path / "out"))
    translator = ctranslate2.Translator(str(tmp_path / "out"))
    tokenizer = AutoTokenizer.from_pretrained(table / "transformer")
    model = AutoModelForSeq2SeqLM.from_pretrained(table / "transformer")
    for row in rows:
        source = tokenizer(row["article"], truncation=True, return_tensors="pt").input_ids
        target = tokenizer(row["headline"], return_tensors="pt").input_ids
        logits = model(source, labels=target).logits[0, :, :-1]  # CTranslate2 leaves the padding token out
        tokens = ([tokenizer.convert_ids_to_tokens(ids.tolist())] for ids in (source[0], target[0, :-1]))
        expected = logits.log_softmax(-1).gather(1, target.T).flatten().tolist()
        assert translator.score_batch(*tokens)[0].log_probs == pytest.approx(expected, abs=1e-3)


def test_the_transformer_starts_from_a_zero_vector(table):
    model = AutoModelForSeq2SeqLM.from_pretrained(table / "transformer")
    assert not model.get_input_embeddings().weight[model.config.decoder_start_token_id].any()


@pytest.mark.parametrize(("recipe", "length"), [("copynet", 80), ("bpe", 128)])
def test_the_papers_settings_beat_the_recipe_and_a_flag_beats_them(recipe, length):
    parsed = parse_recipe([recipe, "--train_data=a", "--output_dir=b", "--paper_settings", "--dropout=0.3"])
    training = parsed.training
    assert (training.optim, training.learning_rate, training.max_grad_norm) == ("sgd", 1, 5)
    assert (training.num_train_epochs, training.muon, training.loss_per_row) == (35, False, True)
    assert (parsed.model.max_source_length, parsed.model.dropout) == (length, 0.3)


def test_the_papers_loss_is_summed_over_tokens_and_divided_by_rows(command, tmp_path):
    """With 4 tokens to a headline, one step of plain SGD goes 4 times as far."""
    keys = {"muon": False, "optim": "sgd", "max_grad_norm": 0, "warmup_steps": 0, "max_steps": 1}
    moves = []
    for per_row in (False, True):
        output = tmp_path / str(per_row)
        main(command(output, systems=["seq2seq"], max_target_length=4, loss_per_row=per_row, **keys))
        moves.append(AutoModelForSeq2SeqLM.from_pretrained(output / "seq2seq").generator_bias)
    assert moves[0].abs().max() > 1e-4
    torch.testing.assert_close(moves[1], 4 * moves[0])
