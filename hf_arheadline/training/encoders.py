"""Load a pretrained BERT or RoBERTa encoder, cut to what the recipe asks for."""

from typing import Any

import numpy as np
import torch
from datasets import Dataset
from transformers import AutoModel, AutoTokenizer

from .arguments import ModelArguments


def load_encoder(rows: Dataset, arguments: ModelArguments) -> tuple[Any, Any]:
    layers = {"num_hidden_layers": arguments.keep_layers} if arguments.keep_layers else {}
    encoder = AutoModel.from_pretrained(arguments.model_name_or_path, dtype=torch.float32, **layers)
    encoder.pooler = None
    return encoder, AutoTokenizer.from_pretrained(arguments.model_name_or_path)


def keep_pieces(encoder: Any, kept: np.ndarray) -> None:
    """Leave only these rows of the embedding, in this order."""
    table = encoder.get_input_embeddings()
    rows = table.weight.detach()[kept]
    encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(rows, False, table.padding_idx))
    encoder.config.vocab_size = len(kept)
