"""Learn the pointer model's tables from a tokenised corpus."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from ..modeling.configuration import PointerConfig
from ..modeling.lexicon import AFFIX_CLASSES
from ..text.assembly import SPECIAL_TOKENS
from ..text.morphology import Parts, fold, split_affixes
from .forms import Pairs, learn_forms

OWN_ROW_SHARE = 0.4  # of the embedding's rows; the others are for n-grams
SUFFIX_CLASSES = 16
MIN_GAIN = 3  # in uses, for a token to take the slot of another


class _Usage:
    """How often each token stands in articles, in headlines, and in a headline but not in its article."""

    def __init__(self, pairs: Pairs, size: int) -> None:
        self.in_articles, self.in_headlines, self.not_copied = np.zeros((3, size))
        for source, headline in pairs:
            np.add.at(self.in_articles, source, 1)
            np.add.at(self.in_headlines, headline, 1)
            self.not_copied[list(set(headline).difference(source))] += 1


def learn_tables(tokens: Sequence[str], pairs: Pairs, config: PointerConfig) -> dict[str, torch.Tensor]:
    """Fill a `Lexicon`."""
    parts = [split_affixes(token) for token in tokens]
    usage = _Usage(pairs, len(tokens))
    need = usage.not_copied + 0.1 * usage.in_headlines + 1e-6 * usage.in_articles
    need[: len(SPECIAL_TOKENS)] = np.inf  # they keep their ids as slots
    generated = np.argsort(-need, kind="stable")[: config.generator_size]
    use = usage.in_articles.copy()
    use[generated] = use[: len(SPECIAL_TOKENS) + config.control_tokens] = np.inf
    common = np.argsort(-use, kind="stable")[: int(OWN_ROW_SHARE * config.embedding_rows)]

    stems: dict[str, int] = {}
    prefixes = _classes([part.prefix for part in parts], AFFIX_CLASSES - SUFFIX_CLASSES)
    suffixes = _classes([part.suffix for part in parts], SUFFIX_CLASSES) + AFFIX_CLASSES - SUFFIX_CLASSES
    tables = {
        "rows": _rows(tokens, parts, common.tolist(), config),
        "stems": np.array([stems.setdefault(part.stem, len(stems)) for part in parts]),
        "affixes": np.stack([prefixes, suffixes], 1),
        "forms": learn_forms(tokens, pairs, config.forms_per_token),
        "log_counts": np.log1p(usage.in_articles),
        "generated": generated,
    }
    return {name: torch.from_numpy(table) for name, table in tables.items()}


def refit_generator(model: Any, pairs: Pairs) -> None:
    """Let a trained model write what a new corpus often needs, in place of tokens that it never does."""
    needed = Counter(token for source, headline in pairs for token in set(headline).difference(source))
    generated = model.encoder.lexicon.generated
    held = {token: slot for slot, token in enumerate(generated.tolist())}
    # Among tokens of equal need, the later slots were the less needed before.
    weakest = sorted(list(held)[len(SPECIAL_TOKENS) :], key=lambda token: (needed[token], -held[token]))
    wanted = (token for token, _ in needed.most_common() if token not in held)
    usual_bias = model.generator_bias.median().item()
    for old, new in zip(weakest, wanted, strict=False):
        if needed[new] < needed[old] + MIN_GAIN:
            break
        generated[held[old]], model.generator_bias.data[held[old]] = new, usual_bias


def _classes(affixes: list[str], count: int) -> np.ndarray:
    """The commonest affixes get a class each, and all others share class 0."""
    classes = {affix: rank for rank, (affix, _) in enumerate(Counter(affixes).most_common(count - 1), 1)}
    return np.array([classes.get(affix, 0) for affix in affixes])


def _rows(tokens: Sequence[str], parts: list[Parts], common: list[int], config: PointerConfig) -> np.ndarray:
    def features(token: str, stem: str) -> list[str]:
        letters = fold(token) + " "
        ngrams = (letters[i : i + n] for n in (4, 3, 2) for i in range(len(letters) - n + 1))
        return [f"stem {stem}", *dict.fromkeys(ngrams)]

    of_token = [features(token, part.stem) for token, part in zip(tokens, parts, strict=True)]
    counts = Counter(feature for found in of_token for feature in found)
    own = {token: row for row, token in enumerate(common, 1)}
    shared = [
        feature for feature, count in counts.most_common(config.embedding_rows - 1 - len(own)) if count > 1
    ]
    shared_rows = {feature: row for row, feature in enumerate(shared, 1 + len(own))}
    rows = np.zeros((len(tokens), config.rows_per_token), np.int32)
    for token, found in enumerate(of_token):
        chosen = [row for row in (own.get(token), *map(shared_rows.get, found)) if row][
            : config.rows_per_token
        ]
        rows[token, : len(chosen)] = chosen
    return rows
