import json

import pyarrow.parquet
import pytest
import torch
from datasets import Dataset, Value
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from hf_arheadline.cli.main import main
from hf_arheadline.training.lexicon import refit_generator
from hf_arheadline.training.passages import passages_of
from hf_arheadline.training.risk import _reward, risk
from hf_arheadline.training.teachers import consensus

LEAD = "قال الوزير إن الجسر الجديد سيفتتح في الصيف المقبل."
SECOND = "وقال مهندس المشروع إن الأعمال انتهت قبل موعدها بشهرين."
REST = "وزير النقل زار الموقع مع عدد من المسؤولين صباح أمس واطلع على سير العمل فيه. شكرا."


def test_passages_start_at_sentences_and_read_like_leads():
    rows = Dataset.from_dict({"article": [f"{LEAD} {SECOND} {REST}"], "headline": ["جسر"]})
    assert passages_of([rows], 5)["article"] == [f"{LEAD} {SECOND} {REST}", f"{SECOND[1:]} {REST}"]
    assert len(passages_of([rows], 1)) == 1


def test_the_consensus_is_nearest_to_all():
    assert consensus(["افتتاح جسر", "افتتاح جسر جديد", "جسر جديد في الصيف", "تصريح"]) == "افتتاح جسر جديد"


def test_a_student_trains_on_the_teachers_headlines_and_they_can_be_kept(trained, train_arguments, tmp_path):
    kept = tmp_path / "taught"
    keys = {"num_train_epochs": 1, "teacher_headlines": kept}
    assert main(["train", *train_arguments(tmp_path / "a", **keys)]) == 1
    assert main(["train", *train_arguments(tmp_path / "a", teacher=trained, **keys)]) == 0
    taught = sum(map(bool, pyarrow.parquet.read_table(list(kept.glob("*.parquet")))["headline"].to_pylist()))
    steps = json.loads((tmp_path / "a/train_results.json").read_text())["step"]
    assert taught > 228 and steps == -(-(228 + taught) // 16)
    assert main(["train", *train_arguments(tmp_path / "b", **keys)]) == 0
    assert (tmp_path / "b/model.safetensors").read_bytes() == (tmp_path / "a/model.safetensors").read_bytes()


def test_teachers_take_a_prepared_folder_that_was_saved_again(trained, train_arguments, tmp_path):
    """As pandas does, with another type for the text."""
    corpus = tmp_path / "corpus"
    assert main(["prepare", "sample/articles.jsonl", "--test_size=0", f"--output={corpus}"]) == 0
    rows = Dataset.from_parquet(str(corpus / "train.parquet"), cache_dir=tmp_path / "cache")
    rows.take(8).cast_column("headline", Value("large_string")).to_parquet(corpus / "train.parquet")
    keys = {"train_data": corpus, "teacher": trained, "num_train_epochs": 1, "per_device_train_batch_size": 8}
    assert main(["train", *train_arguments(tmp_path / "student", **keys)]) == 0
    assert json.loads((tmp_path / "student/train_results.json").read_text())["step"] > 1


def test_risk_moves_the_best_candidate_to_the_top(trained, sample):
    model, tokenizer = AutoModelForSeq2SeqLM.from_pretrained(trained), AutoTokenizer.from_pretrained(trained)
    for module in model.modules():
        module.p = model.config.word_dropout = 0.0
    article = tokenizer(sample[0]["article"], truncation=True, return_tensors="pt").input_ids
    wanted = model.generate(article, num_beams=6, num_return_sequences=6)[-1:, 1:]
    wanted = wanted[:, : wanted.count_nonzero()]
    rivals = model.generate(article)[:, 1:]

    def margin():
        return (
            model.log_likelihoods(article, wanted[None]) - model.log_likelihoods(article, rivals[None])
        ).item()

    assert model.log_likelihoods(article, wanted[None]).item() == pytest.approx(
        -model(article, labels=wanted).loss.item() * wanted.shape[1], rel=1e-4
    )
    before, optimizer = margin(), torch.optim.SGD(model.parameters(), 0.003)
    for _ in range(5):
        optimizer.zero_grad()
        risk(model, tokenizer, article, wanted).backward()
        optimizer.step()
    assert margin() > before + 0.1


@pytest.mark.parametrize(
    ("headline", "reward"),
    [
        ("الوزير يفتتح الجسر", 1 + 1),
        ("الوزير الجسر", 0.8 + 0 - 0.25),  # no verb
        ("الوزير يفتتح الجسر الوزير", 6 / 7 + 0.8 - 0.15),  # a word twice
    ],
)
def test_the_reward_is_rouge_less_the_faults(headline, reward):
    assert _reward(headline, "الوزير يفتتح الجسر", "افتتح الوزير صباح اليوم الجسر") == pytest.approx(reward)


def test_fine_tuning_lets_the_model_write_what_the_new_headlines_need(random_pointer):
    """Token 30 is needed often, 31 once, and 32 can be copied. 15 is the last slot, and still needed."""
    refit_generator(random_pointer, [([32], [30, 32, 15, 2])] * 3 + [([32], [31, 2])])
    assert random_pointer.encoder.lexicon.generated.tolist() == [*range(14), 30, 15]
