import pytest
import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, GenerationConfig


@pytest.fixture
def random_transformer():
    """Makes an untrained BART or Marian model over 40 tokens, that ends at varied lengths."""

    def make(kind="bart", width=16, **keys):
        torch.manual_seed(0)
        ids = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1}
        sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
        sizes = {f"{side}_{name}": size for name, size in sizes.items() for side in ("encoder", "decoder")}
        keys = {"init_std": 1.2 * width**-0.5, "context_length": 18, "max_position_embeddings": 24} | keys
        config = AutoConfig.for_model(kind, vocab_size=40, d_model=width, **ids, **sizes, **keys)
        model = AutoModelForSeq2SeqLM.from_config(config).eval()
        model.final_logits_bias[0, 2] = 2.0
        model.generation_config = GenerationConfig(
            max_length=12, min_length=2, suppress_tokens=[0, 1, 3], **ids
        )
        return model

    return make
