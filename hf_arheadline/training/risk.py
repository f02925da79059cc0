"""Minimum-risk training: move probability among a model's own best headlines, to those that score best."""

from typing import Any

from torch import Tensor

from ..evaluation.metrics import ROUGE
from ..evaluation.words import split_words
from ..modeling.base import IGNORED
from ..text.verbs import SUBJECT_WITHIN, lacks_its_verb

CANDIDATES = 6
SHARPNESS = 3.0
WEIGHT = 60.0  # of a row's risk, beside a token's loss
# By ROUGE alone, headlines become heaps of keywords. These reward keeping to the article, having a verb,
# and saying a word once.
COPYING, VERB, REPEAT = 0.3, 0.25, 0.15
LONGEST_PARTICLE = 3


def risk(model: Any, tokenizer: Any, input_ids: Tensor, labels: Tensor) -> Tensor:
    """The expected loss of reward against each row's average, as a mean over rows."""
    model.eval()
    found = model.generate(input_ids, num_beams=CANDIDATES, num_return_sequences=CANDIDATES)[:, 1:]
    model.train()
    decode, config = tokenizer.backend_tokenizer.decode, model.config
    leads = [decode(ids) for ids in input_ids[:, : 4 * SUBJECT_WITHIN].tolist()]
    references = [decode(ids) for ids in labels.clamp_min(0).tolist()]
    rewards = [
        _reward(decode(ids), references[place // CANDIDATES], leads[place // CANDIDATES])
        for place, ids in enumerate(found.tolist())
    ]

    found = found.masked_fill(found == config.pad_token_id, IGNORED)  # (rows × candidates, target)
    copied = model.copied_shares(input_ids.repeat_interleave(CANDIDATES, 0), found)
    gains = (copied.new_tensor(rewards) + COPYING * copied).view(-1, CANDIDATES)  # (rows, candidates)
    candidates = found.unflatten(0, gains.shape)
    lengths = (candidates != IGNORED).sum(2)
    shares = (SHARPNESS * model.log_likelihoods(input_ids, candidates) / lengths**0.8).softmax(1)
    return WEIGHT * (shares * (gains.mean(1, keepdim=True) - gains)).sum(1).mean()


def _reward(headline: str, reference: str, lead: str) -> float:
    words = split_words(headline)
    scores = ROUGE.score(" ".join(split_words(reference)), " ".join(words))
    content = [word for word in words if len(word) > LONGEST_PARTICLE]
    faults = VERB * lacks_its_verb(headline, lead) + REPEAT * (len(set(content)) < len(content))
    return scores["rougeL"].fmeasure + scores["rouge2"].fmeasure - faults
