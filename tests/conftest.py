"""Tiny shared fixtures. Nothing here needs the network."""

import json
import os
import random
from pathlib import Path

os.environ["HF_HUB_OFFLINE"] = "1"

import pytest
import torch
from transformers import pipeline

from hf_arheadline.cli.main import main
from hf_arheadline.modeling.configuration import PointerConfig
from hf_arheadline.modeling.pointer import PointerForConditionalGeneration

SAMPLE = Path(__file__).parents[1] / "sample" / "articles.jsonl"
TINY = {
    "hidden_size": 48,
    "intermediate_size": 48,
    "embedding_rows": 1024,
    "generator_size": 128,
    "max_source_length": 48,
    "context_length": 64,
    "per_device_train_batch_size": 16,
    "bf16": False,
    "use_cpu": True,
    "report_to": "none",
    "disable_tqdm": True,
}


THREADS = torch.get_num_threads()


@pytest.fixture(autouse=True)
def same_threads():
    """Servers and runs change the process's count, and sums differ with it in their last bits."""
    yield
    torch.set_num_threads(THREADS)


@pytest.fixture(scope="session")
def sample():
    return [json.loads(line) for line in SAMPLE.read_text("utf-8").splitlines()]


@pytest.fixture(scope="session")
def train_arguments():
    """The arguments after `train` for a tiny pointer model, on the sample unless told otherwise."""

    def arguments(output, **keys):
        keys = {"train_data": SAMPLE, "output_dir": output, "num_train_epochs": 2} | TINY | keys
        return ["pointer", *(f"--{name}={value}" for name, value in keys.items())]

    return arguments


@pytest.fixture(scope="session")
def trained(tmp_path_factory, train_arguments):
    folder = tmp_path_factory.mktemp("trained")
    assert main(["train", *train_arguments(folder, num_train_epochs=4, report_to="tensorboard")]) == 0
    return folder


@pytest.fixture
def summarizer(trained):
    return pipeline("summarization", model=str(trained))


@pytest.fixture
def random_pointer():
    """An untrained model over 40 tokens, with shared stems and other forms, that ends at varied lengths."""
    torch.manual_seed(0)
    config = PointerConfig(
        vocab_size=40,
        generator_size=16,
        embedding_rows=64,
        hidden_size=16,
        intermediate_size=16,
        max_source_length=10,
        context_length=14,
        forms_per_token=2,
        dropout=0.0,
        word_dropout=0.0,
    )
    model = PointerForConditionalGeneration(config).eval()
    lexicon, words = model.encoder.lexicon, torch.arange(4, 40, dtype=torch.int32)
    lexicon.stems[4:], lexicon.forms[4:, 1] = words // 2 * 2, words ^ 1
    lexicon.affixes.random_(0, 48)
    with torch.no_grad():
        lexicon.embedding.weight.mul_(8)
        model.decoder.outputs.weight.mul_(3)
        model.generator_bias[config.eos_token_id] = 7.0
    model.generation_config.update(max_length=12, min_length=2, suppress_tokens=[0, 1, 3])
    return model


@pytest.fixture
def random_articles():
    """Padded rows of unequal length, some longer than the model reads."""
    draw = random.Random(0)
    rows = [[*draw.choices(range(4, 40), k=length), 2] for length in (3, 17, 9, 1, 13, 6, 10)]
    return torch.tensor([row + [0] * (18 - len(row)) for row in rows])
