"""Minimum-risk training: move probability among a model's own best headlines, to those that score best."""

from typing import Any

import torch
from torch import Tensor

from ..evaluation.metrics import ROUGE
from ..evaluation.words import split_words
from ..modeling.articles import pad
from ..modeling.base import IGNORED
from ..modeling.pointer import copied_share, origins

CANDIDATES = 6
SHARPNESS = 3.0
COPYING = 0.3  # the reward for keeping to the article. By ROUGE alone, headlines become heaps of keywords.
WEIGHT = 60.0  # of a row's risk, beside a token's loss


def risk(model: Any, tokenizer: Any, input_ids: Tensor, labels: Tensor) -> Tensor:
    """The expected loss of reward against each row's average, as a mean over rows."""
    model.eval()
    found = model.generate(input_ids, num_beams=CANDIDATES, num_return_sequences=CANDIDATES)[:, 1:].tolist()
    model.train()

    def words(ids: list[int]) -> str:
        return " ".join(split_words(tokenizer.backend_tokenizer.decode([i for i in ids if i != IGNORED])))

    references = [reference for ids in labels.tolist() for reference in [words(ids)] * CANDIDATES]
    scores = map(ROUGE.score, references, map(words, found))
    rewards = torch.tensor([row["rougeL"].fmeasure + row["rouge2"].fmeasure for row in scores])
    rewards = rewards.view(-1, CANDIDATES).to(labels.device)  # (rows, candidates)
    unpadded = [[token for token in ids if token != tokenizer.pad_token_id] for ids in found]
    candidates = pad(unpadded, IGNORED).view(len(labels), CANDIDATES, -1).to(labels.device)
    config = model.config
    forms = model.encoder.lexicon.forms[input_ids[:, : config.max_source_length]].transpose(1, 2)
    copied = copied_share(*origins(forms.repeat_interleave(CANDIDATES, 0), candidates.flatten(0, 1), config))
    rewards = rewards + COPYING * copied.view_as(rewards)
    lengths = (candidates != IGNORED).sum(2)
    shares = (SHARPNESS * model.log_likelihoods(input_ids, candidates) / lengths**0.8).softmax(1)
    return WEIGHT * (shares * (rewards.mean(1, keepdim=True) - rewards)).sum(1).mean()
