"""The pointer model around a pretrained encoder, which its code calls the reader."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from datasets import Dataset
from transformers import PreTrainedTokenizerFast

from ...errors import InputError
from ...inference.checkpoints import cut_weights
from ...modeling.configuration import WarmPointerConfig
from ...modeling.warm_pointer import WarmPointerForConditionalGeneration
from ...text.assembly import BYTE_TOKENS
from ...text.normalization import WORD_START
from ..arguments import key
from .base import Built, Recipe
from .from_encoder import FromEncoder
from .pointer import Pointer, token_pairs

READER = "encoder.reader."
READ_WHOLE = 0.95  # the share of articles whose source fits in the reader's length


@dataclass(frozen=True)
class WarmPointer(FromEncoder, Pointer):
    model_types = (WarmPointerConfig.model_type,)

    freeze_encoder: bool = key(False, "Leave the pretrained encoder's weights as they are.")
    hidden_size: int = 256
    intermediate_size: int = 768
    forms_per_token: int = 5

    def check(self, recipe: Recipe) -> None:
        if self.freeze_encoder and recipe.lora.use_peft:
            raise InputError("with freeze_encoder, LoRA has nothing to adapt. Give only one of the two")
        super().check(recipe)

    def build(self, rows: Dataset, recipe: Recipe) -> Built:
        # The pointer model writes in tokens of its own, so its reader may be blind to hamza.
        reader, readers_tokenizer = self.load_encoder(rows, may_strip_hamza=True)
        reader.pooler = None
        tokenizer = self.build_tokenizer(rows, recipe)
        pairs = token_pairs(rows, tokenizer, self.max_source_length, recipe)
        pieces = spell_in_pieces(tokenizer, readers_tokenizer, WarmPointerConfig.pieces_per_token)
        # The reader can meet no other piece, so a multilingual vocabulary shrinks at no loss.
        kept = np.union1d(pieces[pieces >= 0], np.arange(reader.config.pad_token_id + 1))
        reader.config.vocab_size = len(kept)
        counts = (pieces >= 0).sum(1)
        needed = np.quantile([1 + counts[source].sum() for source, _ in pairs], READ_WHOLE)
        config = WarmPointerConfig(
            **self.config_settings(tokenizer),
            reader={name: value for name, value in reader.config.to_diff_dict().items() if name[0] != "_"},
            reader_length=min(8 * int(np.ceil(needed / 8)), reader.config.max_position_embeddings - 2),
        )
        model = WarmPointerForConditionalGeneration(config)
        model.encoder.reader.load_state_dict(cut_weights(reader, kept.tolist()))
        model.encoder.pieces.copy_(torch.from_numpy(np.where(pieces < 0, -1, np.searchsorted(kept, pieces))))
        self.fill_tables(model, tokenizer, pairs)
        return Built(model, tokenizer, kept.tolist())

    def is_frozen(self, name: str) -> bool:
        return self.freeze_encoder and name.startswith(READER)

    @classmethod
    def is_pretrained(cls, config: Any, name: str) -> bool:
        return name.startswith(READER)


def spell_in_pieces(ours: PreTrainedTokenizerFast, theirs: Any, most: int) -> np.ndarray:
    """Their ids for each of our tokens, (vocabulary, most), with -1 after the last.

    Each token is spelt after a stand-in for the text before it, so that one that continues a word gets
    the pieces that continue words.
    """
    tokens = ours.convert_ids_to_tokens(list(range(len(ours))))
    texts = [("q" if token[0].isdigit() else "7") + token.replace(WORD_START, " ") for token in tokens]
    spelt = theirs(texts, add_special_tokens=False, return_offsets_mapping=True)
    table = np.full((len(tokens), most), -1, np.int32)
    for row, ids, offsets in zip(table, spelt.input_ids, spelt.offset_mapping, strict=True):
        own = [index for index, (_, end) in zip(ids, offsets, strict=True) if end > 1][:most]
        row[: len(own)] = own
    table[[*ours.added_tokens_decoder, *ours.convert_tokens_to_ids(BYTE_TOKENS)]] = -1
    table[ours.bos_token_id, 0], table[ours.eos_token_id, 0] = theirs.cls_token_id, theirs.sep_token_id
    return table
