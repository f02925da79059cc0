"""Take up a model that has been trained before."""

from typing import Any

import torch
from datasets import Dataset
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from .. import STARTER
from ..inference.loading import check_model
from .recipe import Recipe

ADJUSTABLE = ("dropout", "word_dropout", "copy_emphasis", "copy_share")


def load_trained(rows: Dataset, recipe: Recipe) -> tuple[Any, Any]:
    name = recipe.model.model_name_or_path or STARTER
    check_model(name)
    model = AutoModelForSeq2SeqLM.from_pretrained(name, dtype=torch.float32)
    for key in ADJUSTABLE:
        if key in recipe.resolved and hasattr(model.config, key):
            setattr(model.config, key, recipe.resolved[key])
    return model, AutoTokenizer.from_pretrained(name)
