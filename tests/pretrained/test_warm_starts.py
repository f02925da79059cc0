import json

import pytest
import torch
from transformers import AutoModel, AutoTokenizer, BertTokenizer, pipeline

from hf_arheadline.cli.main import main
from hf_arheadline.inference.loading import load_model
from hf_arheadline.modeling import prefix_lm
from hf_arheadline.text.bpe import train_bpe
from hf_arheadline.text.pretrained import for_headlines, keep_spelling, trim
from hf_arheadline.training.checks import fault_of
from hf_arheadline.training.families.warm_pointer import spell_in_pieces

BERT2BERT = {"architecture": "bert2bert", "keep_layers": 1, "dropout": 0}
QUICKLY = {"max_steps": 80, "learning_rate": 0.005, "pretrained_learning_rate": 0.005}


@pytest.mark.parametrize(
    ("architecture", "family"),
    [
        *(("prefix-lm", family) for family in ("bert", "roberta", "xlmr")),
        *((architecture, "bert") for architecture in ("bart", "bert2bert", "warm-pointer")),
        *(("trained", family) for family in ("t5", "mbart", "arabart")),
    ],
)
def test_it_learns_eight_pairs_by_heart(
    architecture, family, fit, checkpoint, pairs, small_pointer, tmp_path, capsys, monkeypatch
):
    recipe, keys = "camelbert", {"architecture": architecture, "keep_layers": 1, "dropout": 0}
    if architecture == "warm-pointer":
        keys |= small_pointer | {"word_dropout": 0, "label_smoothing_factor": 0}
    elif architecture in ("prefix-lm", "bart"):
        keys |= {"muon_for_pretrained": True, "learning_rate": 0.01, "max_steps": 110, "controls": False}
        keys |= {"decoder_layers": 1} if architecture == "bart" else {}
        # With so few rows, it would know a headline by its copied share.
        monkeypatch.setattr(prefix_lm, "COPY_SHARE_BOUNDS", (0, 0, 0, 0))
    elif architecture == "trained":  # whose generation settings would spoil every headline
        recipe, keys = "arat5-lora", {"use_peft": False}
    model, articles = tmp_path / "model", tmp_path / "articles.jsonl"
    assert fit(recipe, model, checkpoint(family), **QUICKLY | keys) == 0
    assert "Warning" not in capsys.readouterr().err

    articles.write_text("\n".join(json.dumps({"article": text}) for text in pairs["article"]))
    assert main(["generate", str(articles), "--model", str(model)]) == 0
    assert capsys.readouterr().out.splitlines() == pairs["headline"]
    summarizer = pipeline("summarization", model=str(model))
    assert [one["summary_text"] for one in summarizer(pairs["article"], guards=False)] == pairs["headline"]
    assert summarizer(pairs["article"][3], opening="أمطار")[0]["summary_text"] == pairs["headline"][3]
    assert summarizer("No Arabic here.") == [{"summary_text": ""}]


@pytest.mark.parametrize("architecture", ["bert2bert", "warm-pointer"])
@pytest.mark.parametrize("frozen", [True, False])
def test_the_encoder_is_cut_frozen_and_reloaded(
    architecture, frozen, fit, checkpoint, small_pointer, in_training, logits, tmp_path
):
    keys = {"architecture": architecture, "keep_layers": 1, "freeze_encoder": frozen}
    keys |= small_pointer if architecture == "warm-pointer" else {}
    assert fit("camelbert", tmp_path, checkpoint("bert"), **keys) == 0
    model, tokenizer = load_model(str(tmp_path))
    torch.testing.assert_close(logits(model, tokenizer), logits(in_training[0].model, tokenizer))
    encoder, original = (
        getattr(model.encoder, "reader", model.encoder),
        AutoModel.from_pretrained(checkpoint("bert")),
    )
    assert len(encoder.encoder.layer) == 1 and encoder.config.vocab_size < original.config.vocab_size
    weights = [bert.encoder.layer[0].output.dense.weight for bert in (encoder, original)]
    assert torch.equal(*weights) == frozen
    torch.testing.assert_close(*weights, atol=1e-3, rtol=0)


def test_the_table_of_pieces():
    ours = train_bpe(["كتابها مسؤول 25 ؟"] * 5, 400)
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "7",
        "q",
        "كتاب",
        "##ها",
        "مس",
        "##ؤ",
        "##و",
        "##ل",
    ]
    theirs = BertTokenizer({piece: i for i, piece in enumerate([*pieces, "25", "؟", "##أ"])})
    keep_spelling(theirs, may_strip=True)
    table = spell_in_pieces(ours, theirs, 3)
    expected = {
        "▁كتابها": [7, 8, -1],
        "▁مسؤول": [9, 10, 11],  # its fourth piece is cut
        "▁25": [13, -1, -1],
        "ل": [12, -1, -1],  # which continues a word
        "؟": [14, -1, -1],
        "<s>": [2, -1, -1],
        "</s>": [3, -1, -1],
        "<pad>": [-1, -1, -1],
    }
    assert {token: table[ours.convert_tokens_to_ids(token)].tolist() for token in expected} == expected


@pytest.mark.parametrize("family", ["bert", "roberta", "xlmr"])
def test_a_trimmed_tokenizer_spells_new_text_after_saving(family, checkpoint, tmp_path):
    original = AutoTokenizer.from_pretrained(checkpoint(family))
    keep_spelling(original)
    trimmed, kept = trim(for_headlines(original))
    trimmed.save_pretrained(tmp_path)
    tokenizer = AutoTokenizer.from_pretrained(tmp_path)
    assert len(tokenizer) == len(kept) < len(original) and tokenizer.pad_token_id == original.pad_token_id
    assert [kept[i] for i in tokenizer("مطار").input_ids] == original("مطار").input_ids
    assert tokenizer("مَطـــارٌ").input_ids == tokenizer("مطار").input_ids
    for text in (
        "مسؤول: «الهلال» يدفع 1,094.50 دولار (5%)",
        'بيع "ژ" بـ20 دولارا.. و2-1 في 10:30؟',
        "2024: 30 طائرة F-16",
    ):
        assert tokenizer.decode(tokenizer(text).input_ids, skip_special_tokens=True) == text


def test_only_a_reader_with_an_uncased_vocabulary_folds_its_text():
    vocabulary = {
        piece: i for i, piece in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "ا"])
    }
    for may_strip, expected in ((True, "a ا"), (False, "a أ")):
        keep_spelling(tokenizer := BertTokenizer(vocabulary), may_strip)
        assert tokenizer.backend_tokenizer.normalizer.normalize_str("A أ") == expected


@pytest.mark.parametrize("family", ["bert", "t5", "mbart"])
def test_accumulation_does_not_scale_the_loss(family, fit, checkpoint, tmp_path):
    recipe, keys = ("camelbert", BERT2BERT) if family == "bert" else ("finetune", {})
    losses = []
    for steps in (1, 4):
        batches = {"per_device_train_batch_size": 8 // steps, "gradient_accumulation_steps": steps}
        assert fit(recipe, tmp_path / str(steps), checkpoint(family), max_steps=1, **batches, **keys) == 0
        losses.append(json.loads((tmp_path / f"{steps}/train_results.json").read_text())["train_loss"])
    assert losses[1] == pytest.approx(losses[0], rel=1e-4)


@pytest.mark.parametrize(
    ("recipe", "start", "keys", "reason"),
    [
        ("arat5-lora", "english-t5", {}, "of the corpus's words into unknown tokens"),
        ("arat5-lora", "t5", {"fp16": True}, "overflows in fp16"),
        ("arat5-lora", "bert", {}, "no encoder-decoder"),
        ("arat5-lora", "mbart", {"max_source_length": 500}, "more than 128 tokens"),
        ("arat5-lora", None, {}, "cannot load the model UBC-NLP/"),
        ("camelbert", None, {"model_name_or_path": "nobody/nothing"}, "cannot load the model nobody/nothing"),
        ("camelbert", None, {"model_name_or_path": "./nowhere"}, "no such model folder"),
        ("camelbert", "t5", {}, "no BERT or RoBERTa encoder"),
        ("camelbert", "bert", {"max_source_length": 180}, "no more than 175 tokens"),
        ("camelbert", "bert", {"freeze_encoder": True}, "freeze_encoder does not apply"),
        ("camelbert", "bert", {"keep_layers": 3}, "keep_layers is 3"),
        ("camelbert", "bert", BERT2BERT | {"hidden_size": 64}, "hidden_size does not apply"),
        ("camelbert", "bert", BERT2BERT | {"max_source_length": 500}, "more than 198 tokens"),
        ("finetune", None, {"model_name_or_path": "starter-tiny", "max_source_length": 500}, "keeps its own"),
        ("finetune", None, {"model_name_or_path": "starter-tiny", "source_prefix": "x"}, "keeps its own"),
        ("finetune", "t5", {"frozen_layers": 1}, "no BART or Marian"),
        ("pointer", None, {"architecture": "bert2bert"}, "--model_name_or_path is required"),
    ],
)
def test_refusals(recipe, start, keys, reason, fit, checkpoint, tmp_path, capsys):
    assert fit(recipe, tmp_path, start and checkpoint(start), **keys) == 1
    assert reason in capsys.readouterr().err.splitlines()[-1]


def test_a_run_that_has_learnt_nothing_says_so(fit, checkpoint, tmp_path, capsys):
    assert fit("camelbert", tmp_path, checkpoint("bert"), max_steps=1, max_source_length=2) == 0
    assert "are all the same" in capsys.readouterr().err


def test_faults_of_headlines():
    assert "sentinels" in fault_of(["<extra_id_0> خبر", "<extra_id_0>.", "خبر"])
    assert fault_of(["", " . ", "خبر"]) == "empty"
    assert fault_of(["خبر", "خبر", "عنوان"]) is None


@pytest.mark.parametrize(
    ("recipe", "family", "keys"),
    [
        ("arat5-lora", "t5", {"use_peft": False}),
        ("arat5-lora", "arabart", {}),
        ("camelbert", "bert", {"architecture": "bert2bert"}),
    ],
)
def test_the_plain_attention_of_bfloat16_training_is_not_saved(
    recipe, family, keys, fit, checkpoint, in_training, tmp_path
):
    assert fit(recipe, tmp_path, checkpoint(family), bf16=True, **keys) == 0
    assert in_training[-1].model.config._attn_implementation == "eager"
    assert "eager" not in (tmp_path / "config.json").read_text()
