"""Train hf_arheadline/starter/word-judge.safetensors, on a CPU: train_word_judge.py PAIRS.jsonl OUTPUT

A row has an `article`, its publisher's `headline`, and `pairs` of a true headline and a falsified copy of it.
The words that a copy changes are the false ones. Leave out articles whose labels the judge has learnt.
"""

import json
import sys
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from hf_arheadline.inference.word_features import word_features
from hf_arheadline.inference.word_judge import Viewer
from hf_arheadline.writing.alignment import Alignment
from hf_arheadline.writing.cleaning import clean_article, clean_headline
from hf_arheadline.writing.passages import Passage

RANK, HIDDEN = 128, 128
EPOCHS, BATCH_SIZE, LEARNING_RATE, WEIGHT_DECAY = 10, 128, 0.003, 0.3
NOISE, VECTOR_DROPOUT, DROPOUT = 1.0, 0.25, 0.15  # the vectors alone would learn the rows by heart
PUBLISHED_WEIGHT = 0.3  # a publisher's headline may have a fact that its article lacks
WORD_LOSS_WEIGHT = 3


class Example(NamedTuple):
    numbers: np.ndarray  # (words, features)
    vectors: np.ndarray  # (words, 2, width)
    is_false: np.ndarray  # (words,)
    weight: float


class WordJudge(nn.Module):
    def __init__(self, examples: list[Example]) -> None:
        super().__init__()
        for name in ("numbers", "vectors"):
            values = torch.from_numpy(np.concatenate([getattr(one, name) for one in examples[:5000]])).float()
            self.register_buffer(f"{name}_mean", values.mean(0))
            self.register_buffer(f"{name}_scale", values.std(0) + 0.1)
        features, width = examples[0].numbers.shape[1], examples[0].vectors.shape[2]
        self.own, self.nearest = nn.Linear(width, RANK), nn.Linear(width, RANK)
        self.word = nn.Linear(features + 3 * RANK, HIDDEN)
        self.context, self.output = nn.Linear(4 * HIDDEN, HIDDEN), nn.Linear(HIDDEN, 1)

    def forward(self, numbers: Tensor, vectors: Tensor, is_real: Tensor) -> Tensor:
        """Returns the logits, (rows, words)."""
        numbers = (numbers - self.numbers_mean) / self.numbers_scale
        vectors = (vectors - self.vectors_mean) / self.vectors_scale
        own, nearest = self.own(vectors[:, :, 0]), self.nearest(vectors[:, :, 1])
        compared = torch.cat([own, nearest, own * nearest], 2)
        if self.training:
            compared = F.dropout1d(compared + NOISE * torch.randn_like(compared), VECTOR_DROPOUT)
        words = self.word(torch.cat([numbers, compared], 2)).relu() * is_real[..., None]
        words = F.dropout(words, DROPOUT, self.training)  # (rows, words, hidden)
        padded, whole = F.pad(words, (0, 0, 1, 1)), words.amax(1, keepdim=True).expand_as(words)
        in_context = self.context(torch.cat([words, padded[:, :-2], padded[:, 2:], whole], 2))
        return self.output(in_context.relu())[..., 0].masked_fill(~is_real, -30)


def changed_words(true: list[str], false: list[str]) -> np.ndarray:
    """A dropped word marks the one after it."""
    changed = np.zeros(len(false), bool)
    for change, _, _, start, end in SequenceMatcher(None, true, false).get_opcodes():
        changed[min(start, len(false) - 1) : max(end, start + 1)] |= change != "equal"
    return changed


def examples_of(row: dict[str, Any]) -> Iterator[Example]:
    article, view = Passage(clean_article(row["article"])), Viewer()

    def example(text: str, true: str, weight: float = 1) -> Example:
        pair = Alignment(article, Passage(clean_headline(text)))
        is_false = changed_words(Passage(clean_headline(true)).tokens, pair.headline.tokens)
        return Example(*word_features(pair, view(pair)), is_false, weight)

    if clean_headline(row["headline"]):
        yield example(row["headline"], row["headline"], PUBLISHED_WEIGHT)
    for true, false in row["pairs"]:
        yield from (example(true, true), example(false, true))


def train(examples: list[Example], seed: int = 0) -> WordJudge:
    torch.manual_seed(seed)
    model, steps = WordJudge(examples), len(examples) // BATCH_SIZE
    optimizer = torch.optim.AdamW(model.parameters(), weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, EPOCHS * steps, pct_start=0.1)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(examples))[: steps * BATCH_SIZE].view(steps, -1).tolist():
            *columns, weights = zip(*(examples[row] for row in rows), strict=True)
            numbers, vectors, is_false = (
                pad_sequence(list(map(torch.from_numpy, column)), batch_first=True).float()
                for column in columns
            )
            is_real, weight = numbers.any(2), torch.tensor(weights)
            logits = model(numbers, vectors, is_real)
            of_headlines = F.binary_cross_entropy_with_logits(logits.logsumexp(1), is_false.amax(1), weight)
            of_words = F.binary_cross_entropy_with_logits(logits, is_false, weight[:, None], reduction="none")
            (of_headlines + WORD_LOSS_WEIGHT * of_words[is_real].mean()).backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    return model.eval()


if __name__ == "__main__":
    lines = Path(sys.argv[1]).read_text("utf-8").splitlines()
    trained = train([example for line in lines for example in examples_of(json.loads(line))])
    save_file({name: value.half() for name, value in trained.state_dict().items()}, sys.argv[2])
