"""The names of the files that are published, as patterns."""

from ..inference.checkpoints import ADAPTER_BASE, ADAPTER_CONFIG, ADAPTER_WEIGHTS
from ..provenance.records import RECIPE, RESULTS

CARD = "README.md"
TERMS = "DATA_TERMS.md"  # they are in the card too, but a stock `Trainer` writes its own card over ours
WEIGHTS = ("model.safetensors", "model-*-of-*.safetensors", "model.safetensors.index.json")
SETTINGS = ("config.json", "generation_config.json", "tokenizer_config.json")
# What a model needs beside the files that it saves itself.
_TOKENIZER = ("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
COMPANIONS = (*_TOKENIZER, "judge-*.safetensors")
MODEL_FILES = (*WEIGHTS, *SETTINGS, *COMPANIONS, RECIPE, RESULTS)
ADAPTER_FILES = (ADAPTER_BASE, ADAPTER_CONFIG, ADAPTER_WEIGHTS)
