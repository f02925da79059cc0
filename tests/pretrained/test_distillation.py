"""The starter's whole chain on tiny models: denoising, teacher, its headlines, student and export."""

import json
import math
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
import torch

from hf_arheadline.cli.main import main
from hf_arheadline.inference.converted import load_headliner
from hf_arheadline.inference.loading import load_model
from hf_arheadline.search.model_search import ModelSearch
from hf_arheadline.training import teachers, teaching
from hf_arheadline.training.arguments import HeadlineTrainingArguments
from hf_arheadline.training.examples import LIKELIEST, RowControls
from hf_arheadline.training.losses import summed_loss
from hf_arheadline.training.machine import compile_blocks
from hf_arheadline.training.recipe import parse_recipe
from hf_arheadline.writing.interfaces import Article, Found

MORE = "مع عدد من المسؤولين في المدينة صباح اليوم"  # a passage needs 20 words
QUICKLY = {"learning_rate": 0.01, "muon_for_pretrained": True, "dropout": 0, "keep_layers": 1}
QUICKLY |= {"max_source_length": 48}


@pytest.fixture(scope="module")
def data(pairs, tmp_path_factory):
    file = tmp_path_factory.mktemp("archive") / "archive.jsonl"
    rows = [{"article": f"{a} {MORE}", "headline": h} for a, h in zip(*pairs.values(), strict=True)]
    rows += [{"article": " ".join(reversed(row["article"].split())), "headline": ""} for row in rows[:2]]
    file.write_text("\n".join(map(json.dumps, rows)))
    return file


@pytest.fixture(scope="module")
def teacher(fit, checkpoint, data, tmp_path_factory):
    folder, keys = (
        tmp_path_factory.mktemp("teacher"),
        {"denoising_share": 0.2, "max_steps": 130, "copy_share": 1},
    )
    assert fit("teacher", folder, checkpoint("bert"), train_data=data, **keys, **QUICKLY) == 0
    return folder


@pytest.fixture
def student(fit, checkpoint, data, teacher, monkeypatch):
    monkeypatch.setattr(teaching, "PASSAGES_A_PART", 4)

    def train(folder, family="bert", **keys):
        keys = {"train_data": data, "teacher": teacher, "decoder_layers": 1} | QUICKLY | keys
        return fit("starter", folder, checkpoint(family), **{k: v for k, v in keys.items() if v is not None})

    return train


def test_the_whole_chain(student, pairs, in_training, tmp_path):
    assert student(tmp_path / "student", max_steps=120) == 0
    rows = in_training[-1].train_dataset
    taught = [row for row in rows if len(row["teacher_ids"])]
    assert len(taught) == len(rows) - 8 >= 4
    agree = [row["teacher_ids"][::LIKELIEST] == row["labels"] for row in taught]
    assert sum(map(sum, agree)) > 0.8 * sum(map(len, agree))
    assert taught[0]["teacher_probs"].reshape(-1, LIKELIEST).sum(1) == pytest.approx(1)
    assert not (tmp_path / "student/work").exists()

    assert main(["publish", str(tmp_path / "student"), "--export", str(tmp_path / "export")]) == 0
    written = load_headliner(str(tmp_path / "export"))([f"{text} {MORE}" for text in pairs["article"]])
    assert [one["summary_text"] for one in written] == pairs["headline"]


def test_validation_waits_until_denoising_is_over(fit, checkpoint, data, in_training, tmp_path):
    keys = {"denoising_share": 0.5, "max_steps": 4, "eval_strategy": "steps", "eval_steps": 1}
    assert fit("teacher", tmp_path / "run", checkpoint("bert"), train_data=data, **keys, **QUICKLY) == 0
    assert [entry["step"] for entry in in_training[-1].state.log_history if "eval_loss" in entry] == [3, 4]


def test_a_teacher_can_be_fine_tuned(fit, teacher, tmp_path):
    assert fit("finetune", tmp_path, teacher, eval_strategy="epoch", max_steps=1) == 0
    before, after = (load_model(str(folder))[0].lm_head.dense.weight for folder in (teacher, tmp_path))
    assert (after - before).abs().max() < 1e-3  # at the rate of pretrained weights


def test_a_killed_run_writes_only_the_missing_parts(student, tmp_path, monkeypatch):
    assert student(tmp_path / "unbroken") == 0
    read, read_passages = [], teachers.read_passages

    def killed_at_the_second(readers, passages):
        read.append(passages)
        if len(read) == 2:
            raise KeyboardInterrupt
        return read_passages(readers, passages)

    monkeypatch.setattr(teachers, "read_passages", killed_at_the_second)
    assert student(tmp_path / "killed") != 0
    assert student(tmp_path / "killed") == 0
    assert list(map(len, read)) == [4, 4, 4, 1] and read[1] == read[2]
    assert len({(tmp_path / run / "model.safetensors").read_bytes() for run in ("killed", "unbroken")}) == 1


def test_kept_headlines_need_no_teacher_and_refuse_another(student, in_training, tmp_path, capsys):
    kept = {"teacher_headlines": tmp_path / "kept"}
    assert student(tmp_path / "first", **kept) == 0
    assert student(tmp_path / "other vocabulary", "roberta", teacher=None, **kept) == 0
    first, other = (trainer.train_dataset for trainer in in_training[-2:])
    assert len(other) == len(first) > 8 and not any(map(len, other["teacher_ids"]))
    assert student(tmp_path / "other teacher", teacher=tmp_path / "first", **kept) == 1
    assert "no folder of these teachers' headlines" in capsys.readouterr().err
    next((tmp_path / "kept").glob("*.parquet")).unlink()
    assert student(tmp_path / "gap", teacher=None, **kept) == 1
    assert "lacks headlines for these rows" in capsys.readouterr().err


def test_a_teacher_without_a_sound_headline_adds_no_rows(student, in_training, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(teachers.Guard, "accepts", lambda *_: False)
    assert student(tmp_path) == 0 and len(in_training[-1].train_dataset) == 8
    assert "sound headlines for 0 of 9 passages" in capsys.readouterr().err


def test_helper_processes_write_the_same_headlines(teacher, pairs, monkeypatch):
    parts = [pairs["article"][start : start + 2] for start in range(0, 8, 2)]
    writers = teachers.Teachers([str(teacher)], torch.device("cpu"))
    alone = list(writers.write(parts))
    writers.helpers = 2
    assert list(writers.write(parts)) == alone


def test_the_best_headline_that_keeps_the_facts_and_the_controls_is_chosen(teacher):
    model, tokenizer = load_model(str(teacher))
    article = Article(
        [], ["سجلت الأسواق ارتفاع الذهب إلى 20 دولار للأوقية مع تراجع العملات وإقبال المستثمرين"]
    )
    texts = ["ارتفاع الذهب إلى 30 دولار", "ارتفاع الذهب إلى 20 دولار", "هل ارتفع الذهب؟"]
    found = [Found(-rank, tokenizer(text).input_ids) for rank, text in enumerate(texts)]
    asked = [RowControls(), RowControls("question", 9), RowControls(word="القمح")]
    rows = [teachers.Passage(one, [article], [[]], [found]) for one in asked]
    chosen = teachers.choose_headlines([(tokenizer, model.config)], rows)
    assert [one.headline for one in chosen] == [texts[1], texts[2], ""]
    assert chosen[1].asked == RowControls("question", 3)


def test_half_of_a_taught_tokens_loss_is_on_the_teachers_likeliest():
    outputs = SimpleNamespace(logits=torch.tensor([0.5, 0.3, 0.2]).log().expand(2, 2, 3))
    batch = {
        "labels": torch.tensor([[0, -100], [2, -100]]),
        "teacher_ids": torch.tensor([0, 1]).expand(2, 2, 2),
        "teacher_probs": torch.tensor([[[0.6, 0.4]], [[0.0, 0.0]]]).expand(2, 2, 2),
    }
    expected = -(0.8 * math.log(0.5) + 0.2 * math.log(0.3) + math.log(0.2))
    assert summed_loss(None, outputs, batch, smoothing=0).item() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("gigabytes", "flags", "rows"),
    [(8, [], 32), (16, [], 128), (80, [], 512), (80, ["--per_device_train_batch_size=7"], 7)],
)
def test_the_batch_fits_the_gpu(gigabytes, flags, rows, monkeypatch):
    monkeypatch.setattr("hf_arheadline.training.recipe.gpu_gigabytes", lambda: gigabytes)
    recipe = parse_recipe(["starter", "--train_data=none", "--output_dir=none", *flags])
    assert recipe.training.per_device_train_batch_size == rows


class Waits(torch.overrides.TorchFunctionMode):
    """Counts the calls that make the host wait for a GPU: they read values, or their shapes need them."""

    READING = {"item", "tolist", "numpy", "cpu", "__bool__", "__int__", "__float__", "__index__"}
    SHAPING = {"nonzero", "masked_select", "unique", "bincount"}
    count = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name = function.__name__
        index = args[1] if name in ("__getitem__", "__setitem__") else ()
        by_mask = any(
            getattr(one, "dtype", None) == torch.bool
            for one in (index if isinstance(index, tuple) else [index])
        )
        self.count += by_mask or name in self.READING | self.SHAPING
        return function(*args, **(kwargs or {}))


@pytest.mark.parametrize("architecture", ["prefix-lm", "bart"])
def test_waits_for_the_device_grow_with_neither_rows_nor_tokens(
    architecture, fit, checkpoint, in_training, tmp_path
):
    assert fit("teacher", tmp_path, checkpoint("bert"), architecture=architecture, max_steps=2) == 0
    trainer = in_training[-1]
    trainer.search = ModelSearch(trainer.model)

    def waits(work, rows, tokens):
        batch = trainer.data_collator(
            [trainer.train_dataset[row % 8] for row in range(rows)], shape=(0, tokens)
        )
        trainer.model.generation_config.update(min_length=tokens, max_length=tokens)
        with Waits() as counted:
            work(batch)
        return counted.count

    def training(batch):
        for trainer.state.global_step in (0, 2):  # denoising, and then headlines
            batches, count = trainer.get_batch_samples(iter([batch]), 1, trainer.args.device)
            trainer.training_step(trainer.model, batches[0], count)
            trainer.optimizer.step()

    def validation(batch):
        trainer.prediction_step(trainer.model.eval(), batch)

    assert waits(training, 8, 24) == waits(training, 32, 40) < 10
    assert waits(validation, 8, 24) == waits(validation, 32, 24) == waits(validation, 8, 40) - 16 // 4


def test_only_whole_training_batches_are_compiled(teacher, monkeypatch):
    model, compiled = load_model(str(teacher))[0], []

    def recording(forward, dynamic):
        return lambda states, *args: compiled.append(tuple(states.shape)) or forward(states, *args)

    monkeypatch.setattr(torch, "compile", recording)
    compile_blocks(model, rows=4)
    for is_training, rows in ((True, 4), (True, 3), (False, 4)):
        model.train(is_training)(torch.full((rows, 9), 20), labels=torch.full((rows, 5), 20))
    assert compiled == [(4, 9, 32), (4, 2 * 5, 32)]  # the article, and the headline with its masks


def test_processes_share_the_parts_out(student, tmp_path, monkeypatch):
    kept, written = tmp_path / "kept", []
    monkeypatch.setattr(HeadlineTrainingArguments, "world_size", 2)
    monkeypatch.setattr(HeadlineTrainingArguments, "main_process_first", lambda *_, **__: nullcontext())
    monkeypatch.setattr(HeadlineTrainingArguments, "should_save", True)
    for process in (0, 1):
        monkeypatch.setattr(HeadlineTrainingArguments, "process_index", process)
        assert student(tmp_path / "run", teacher_headlines=kept / str(process)) == 1  # for the other's parts
        written.append({file.name for file in (kept / str(process)).glob("*.parquet")})
    assert list(map(len, written)) == [2, 1] and len(set.union(*written)) == 3
