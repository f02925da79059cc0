"""Learn into which other forms headlines turn each word: «فاز» into «يفوز», «أطلق» into «إطلاق»."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..text.morphology import patterns
from ..text.normalization import WORD_START

MIN_RULE_USES = 3
RULES_A_PATTERN = 40
PRIOR_USES = 50  # how often a word must occur for its own record to weigh as much as its pattern's
Pairs = Sequence[tuple[Any, Any]]  # the ids of the tokens that the encoder reads, and of the headline


def learn_forms(tokens: Sequence[str], pairs: Pairs, count: int) -> np.ndarray:
    """For each token, itself, then its likeliest other forms, then padding: (vocabulary, count)."""
    readings = [sorted(patterns(token[1:])) if token[0] == WORD_START else [] for token in tokens]
    spelt = {reading: token for token, some in enumerate(readings) for reading in some}
    uses, in_headlines = np.zeros((2, len(tokens)))
    changes: defaultdict[int, Counter[int]] = defaultdict(Counter)
    rules: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for source, headline in pairs:
        uses[source] += 1
        in_headlines[headline] += 1
        new = {
            root: (token, shape)
            for token in set(headline).difference(source)
            for root, shape in readings[token]
        }
        for token in set(source):
            for root, pattern in readings[token]:
                if root in new:
                    changes[token][new[root][0]] += 1
                    rules[pattern][new[root][1]] += len(root) > 1
                    break

    pattern_uses: Counter[str] = Counter()
    for token, some in enumerate(readings):
        pattern_uses.update({pattern: uses[token] for _, pattern in some})
    common = {pattern: results.most_common(RULES_A_PATTERN) for pattern, results in rules.items()}
    popularity = ((1 + uses + 10 * in_headlines) / 100) ** 0.4
    forms = np.zeros((len(tokens), count), np.int32)
    forms[:, 0] = np.arange(len(tokens))
    for token, some in enumerate(readings):
        # A change that was seen once would only teach the model that the form it needs is always there.
        expected = Counter({other: times - 1.0 for other, times in changes[token].items()})
        for root, pattern in some:
            for shape, times in common.get(pattern, ()):
                if times >= MIN_RULE_USES and (other := spelt.get((root, shape))) not in (None, token):
                    expected[other] += PRIOR_USES * popularity[other] * times / pattern_uses[pattern]
        others = [other for other, score in expected.most_common(count - 1) if score > 0]
        forms[token, 1 : 1 + len(others)] = others
    return forms
