"""The paper's three LSTM systems: plain, with attention, and with CopyNet."""

from dataclasses import dataclass

from datasets import Dataset
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from ...errors import InputError
from ...modeling.configuration import AttentionConfig, CopyNetConfig, Seq2SeqConfig
from .base import Built, Recipe, special_token_settings
from .from_scratch import PaperSystem


@dataclass(frozen=True)
class Recurrent(PaperSystem):
    model_types = (Seq2SeqConfig.model_type, AttentionConfig.model_type, CopyNetConfig.model_type)

    def build(self, rows: Dataset, recipe: Recipe) -> Built:
        tokenizer = self.build_tokenizer(rows, recipe)
        length = self.max_source_length + 1  # with the end token
        # Pieces spell every word, so only a vocabulary of words has unknown ones to copy.
        is_of_words = self.tokenizer_type == "words" and not self.tokenizer_file
        spare = length if self.architecture == "copynet" and is_of_words else 0
        settings = self.settings_for(Seq2SeqConfig)
        settings.update(vocab_size=len(tokenizer) + spare, spare_tokens=spare, context_length=length)
        config = AutoConfig.for_model(f"arheadline-{self.architecture}", **settings)
        model = AutoModelForSeq2SeqLM.from_config(config)
        model.generation_config = special_token_settings(tokenizer, tokenizer.bos_token_id)
        return Built(model, tokenizer)

    @classmethod
    def check_continuing(cls, recipe: Recipe) -> None:
        if recipe.lora.use_peft:
            raise InputError(f"LoRA cannot adapt the LSTMs of {recipe.model.base}. Leave out --use_peft")
