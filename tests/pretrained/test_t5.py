import pytest
from transformers import AutoTokenizer, pipeline


def test_a_t5_with_a_bpe_tokenizer_learns_and_reads_its_prefix(fit, checkpoint, pairs, in_training, tmp_path):
    with pytest.raises(TypeError):  # once this loads, the fallback in `load_model` can go
        AutoTokenizer.from_pretrained(checkpoint("arat5"))
    keys = {"use_peft": False, "max_steps": 80, "pretrained_learning_rate": 0.005, "source_prefix": "قال: "}
    assert fit("arat5-lora", tmp_path, checkpoint("arat5"), **keys) == 0
    summarizer = pipeline("summarization", model=str(tmp_path))
    assert [one["summary_text"] for one in summarizer(pairs["article"], guards=False)] == pairs["headline"]
    sources = [summarizer.tokenizer.decode(ids) for ids in in_training[0].train_dataset["input_ids"]]
    assert all(source.startswith("قال: ") for source in sources)
    assert summarizer.model.config.source_prefix == "قال: "
