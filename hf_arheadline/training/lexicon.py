"""Learn the pointer model's tables from a tokenised corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import torch

from ..modeling.configuration import PointerConfig
from ..modeling.lexicon import AFFIX_CLASSES
from ..text.assembly import SPECIAL_TOKENS
from ..text.morphology import Parts, fold, split_affixes
from ..text.normalization import WORD_START

OWN_ROW_SHARE = 0.4  # of the embedding's rows; the others are for n-grams
SUFFIX_CLASSES = 16
MIN_RULE_USES = 3
Change = tuple[str, str, str, str]  # prefix and suffix in the article, then in the headline


class _Usage:
    """How tokens stand in articles and headlines, and how their affixes change on the way."""

    def __init__(self, pairs: Iterable[tuple[list[int], list[int]]], parts: list[Parts]) -> None:
        self.in_articles, self.in_headlines, self.not_copied = np.zeros((3, len(parts)))
        self.changes: Counter[Change] = Counter()
        for source, headline in pairs:
            np.add.at(self.in_articles, source, 1)
            np.add.at(self.in_headlines, headline, 1)
            first_of_stem = {parts[token].stem: parts[token] for token in reversed(source)}
            for token in set(headline).difference(source):
                self.not_copied[token] += 1
                if origin := first_of_stem.get(parts[token].stem):
                    self.changes[_change(origin, parts[token])] += 1


def learn_tables(
    tokens: Sequence[str], pairs: Iterable[tuple[list[int], list[int]]], config: PointerConfig
) -> dict[str, torch.Tensor]:
    """Fill a `Lexicon`. `pairs` are the tokens that the encoder reads and those of the headline."""
    parts = [split_affixes(token) for token in tokens]
    usage = _Usage(pairs, parts)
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
        "forms": _forms(parts, usage, config.forms_per_token),
        "log_counts": np.log1p(usage.in_articles),
        "generated": generated,
    }
    return {name: torch.from_numpy(table) for name, table in tables.items()}


def _change(before: Parts, after: Parts) -> Change:
    return before.prefix, before.suffix, after.prefix, after.suffix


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


def _forms(parts: list[Parts], usage: _Usage, count: int) -> np.ndarray:
    """For each word, the likeliest other words of its stem: a common change, and a common result."""
    families = defaultdict(list)
    for token, part in enumerate(parts):
        if part.prefix.startswith(WORD_START) and len(part.stem) > 1 and part.stem.isalpha():
            families[part.stem].append(token)
    popularity = np.sqrt(1 + usage.in_articles + 5 * usage.in_headlines)
    forms = np.zeros((len(parts), count), np.int32)
    forms[:, 0] = np.arange(len(parts))
    for family in families.values():
        for token in family:
            uses = {
                other: usage.changes[_change(parts[token], parts[other])]
                for other in family
                if other != token
            }
            ranked = sorted(
                (-n * popularity[other], other) for other, n in uses.items() if n >= MIN_RULE_USES
            )
            others = [other for _, other in ranked[: count - 1]]
            forms[token, 1 : 1 + len(others)] = others
    return forms
