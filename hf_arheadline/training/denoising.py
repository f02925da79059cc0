"""Denoising, which needs no headlines: write a span that was cut from a passage, and fill in masked tokens.

The span is as long as a headline, and is cut whole or loses a third of its words. So the model learns
both to write on and to copy, which is what a headline takes.
"""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from datasets import Dataset

from ..modeling.base import IGNORED
from ..text.pretrained import word_starts

GAP = "<gap>"  # stands where the span began
DENOISING = "denoising"  # the folder in a run's start, with these two files
TOKENS, PASSAGES = "tokens.bin", "passages.npy"
WORDS_KEPT = 400  # of each article
SHORTEST_PASSAGE, AFTER_A_SPAN = 40, 20  # in tokens
SPAN_WORDS = (6, 16)
CUT_WHOLE, WORDS_LOST = 0.4, 1 / 3
MASKED, REALLY_MASKED = 1 / 8, 0.88  # the rest of the chosen tokens are left to be seen, as for BERT


def save_passages(corpora: Iterable[Dataset], tokenizer: Any, folder: Path) -> None:
    """Save the articles' tokens end to end. A passage runs from a sentence's start to its article's end."""
    starts_word, passages, offset = word_starts(tokenizer), [], 0
    pieces = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    is_stop = np.array([piece.endswith(".") for piece in pieces])
    folder.mkdir()
    with (folder / TOKENS).open("wb") as file:
        for batch in chain.from_iterable(rows.select_columns("article").iter(1000) for rows in corpora):
            texts = [" ".join(text.split(None, WORDS_KEPT)[:WORDS_KEPT]) for text in batch["article"]]
            for ids in tokenizer(texts, add_special_tokens=False, verbose=False).input_ids:
                tokens = np.array(ids, np.int32)
                later = 1 + np.flatnonzero(
                    (is_stop[tokens[:-1]] & starts_word[tokens[1:]])[:-SHORTEST_PASSAGE]
                )
                passages += [(offset + start, offset + len(ids)) for start in (0, *later.tolist())]
                offset += len(ids)
                file.write(tokens.data)
    np.save(folder / PASSAGES, passages)


class Denoiser:
    """Makes batches of one shape, with no loop over their rows, for the first `share` of a run."""

    def __init__(self, folder: Path, tokenizer: Any, shape: tuple[int, int], share: float) -> None:
        self.tokens, self.passages = np.fromfile(folder / TOKENS, np.int32), np.load(folder / PASSAGES)
        self.tokenizer, (self.source_length, self.target_length), self.share = tokenizer, shape, share
        self.starts_word, self.gap = word_starts(tokenizer), tokenizer.convert_tokens_to_ids(GAP)

    def batch(self, rows: int, random: np.random.Generator) -> dict[str, torch.Tensor]:
        starts, ends = np.hsplit(random.choice(self.passages, rows), 2)
        places = starts + np.arange(self.source_length + self.target_length)
        tokens, is_real = self.tokens[places.clip(max=ends - 1)].astype(np.int64), places < ends
        words = self.starts_word[tokens].cumsum(1)  # (rows, tokens): the word that each belongs to

        # Spans lean to the start of a passage, as the words of headlines do.
        room = ((ends - starts).clip(max=self.source_length) - AFTER_A_SPAN).clip(1)
        first = np.take_along_axis(words, (random.random((rows, 1)) ** 2 * room).astype(int), 1)
        in_span = is_real & (words >= first) & (words < first + random.integers(*SPAN_WORDS, (rows, 1)))
        in_span &= in_span.cumsum(1) < self.target_length
        is_lost = in_span & ((random.random((rows, 1)) < CUT_WHOLE) | (_by_word(words, random) < WORDS_LOST))

        # Each token has a gap before it, of which only the one before the span is kept.
        with_gaps = np.stack([np.full_like(tokens, self.gap), tokens], 2).reshape(rows, -1)
        kept = np.stack([in_span & (in_span.cumsum(1) == 1), is_real & ~is_lost], 2).reshape(rows, -1)
        source = self._packed(with_gaps, kept, self.source_length - 1, self.tokenizer.pad_token_id)
        source = np.insert(source, 0, self.tokenizer.bos_token_id, 1)
        batch = self._masked(source, random)
        batch["labels"] = self._packed(tokens, in_span, self.target_length, IGNORED)
        return {name: torch.from_numpy(array) for name, array in batch.items()}

    def _packed(self, tokens: np.ndarray, kept: np.ndarray, length: int, padding: int) -> np.ndarray:
        """The kept tokens, then the end token, then padding: (rows, length)."""
        packed = np.take_along_axis(tokens, (~kept).argsort(1, kind="stable")[:, :length], 1)
        beyond = np.arange(length) - kept.sum(1, keepdims=True).clip(max=length - 1)
        return np.select([beyond < 0, beyond == 0], [packed, self.tokenizer.eos_token_id], padding)

    def _masked(self, source: np.ndarray, random: np.random.Generator) -> dict[str, np.ndarray]:
        """Hide whole words, and equally many tokens in each row that is long enough."""
        is_text = ~np.isin(source, [self.gap, *self.tokenizer.all_special_ids])
        draws = _by_word(self.starts_word[source].cumsum(1), random) * is_text
        places = (-draws).argsort(1, kind="stable")[:, : max(1, int(MASKED * self.source_length))]
        hidden = np.take_along_axis(source, places, 1)
        counts = np.ceil(MASKED * is_text.sum(1, keepdims=True))
        is_chosen = np.arange(places.shape[1]) < counts
        is_masked = is_chosen & (random.random(places.shape) < REALLY_MASKED)
        np.put_along_axis(source, places, np.where(is_masked, self.tokenizer.mask_token_id, hidden), 1)
        return {
            "input_ids": source,
            "attention_mask": (source != self.tokenizer.pad_token_id).astype(np.int64),
            "masked_places": places.copy(),
            "masked_labels": np.where(is_chosen, hidden, IGNORED),
        }


def _by_word(words: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A draw from 0 to 1 for each token, which the tokens of a word share."""
    return np.take_along_axis(random.random((len(words), words.shape[1] + 1)), words, 1)
