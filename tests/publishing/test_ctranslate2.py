"""An export of a BART, however it was fine-tuned, is a plain BART to other tools."""

import pytest
import torch
from transformers import AutoConfig, AutoTokenizer, BartForConditionalGeneration, GenerationConfig

from hf_arheadline import STARTER
from hf_arheadline.cli.main import main


@pytest.mark.parametrize("use_peft", [False, True])
def test_a_fine_tuned_export_converts(use_peft, saved, publish, sample, tmp_path):
    ctranslate2 = pytest.importorskip("ctranslate2")
    sizes = {"encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 24, "decoder_ffn_dim": 24}
    torch.manual_seed(0)
    base = BartForConditionalGeneration(
        AutoConfig.from_pretrained(STARTER, d_model=24, init_std=0.5, **sizes)
    )
    base.generation_config, tokenizer = (
        GenerationConfig.from_pretrained(STARTER),
        AutoTokenizer.from_pretrained(STARTER),
    )
    for part in (base, tokenizer):
        part.save_pretrained(tmp_path / "base")
    keys = {"model_name_or_path": tmp_path / "base", "output_dir": tmp_path / "run", "use_peft": use_peft}
    keys |= {
        "train_data": "sample/articles.jsonl",
        "max_train_samples": 8,
        "max_eval_samples": 1,
        "max_steps": 1,
    }
    keys |= {"use_cpu": True, "bf16": False, "report_to": "none"}
    assert main(["train", "finetune", *(f"--{key}={value}" for key, value in keys.items())]) == 0
    publish(tmp_path / "run", "--export", export := tmp_path / "export")
    assert "SANAD" in (export / "README.md").read_text("utf-8")

    converted = ctranslate2.converters.TransformersConverter(str(export)).convert(str(tmp_path / "converted"))
    pair = tokenizer(sample[0]["article"], text_target=sample[0]["headline"], truncation=True)
    source, target = (tokenizer.convert_ids_to_tokens(ids) for ids in (pair.input_ids, pair.labels[1:-1]))
    (theirs,) = ctranslate2.Translator(converted).score_batch([source], [target])
    plain = BartForConditionalGeneration.from_pretrained(export)
    loss = plain(torch.tensor([pair.input_ids]), labels=torch.tensor([pair.labels[1:]])).loss.item()
    assert -sum(theirs.log_probs) / len(theirs.log_probs) == pytest.approx(loss, abs=0.01)
