"""Describe a corpus: its sources, its lengths and how often its words occur."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from .folder import PLOT, STATISTICS
from .storage import Pair, words_of

RARE_BELOW = 5


def write_statistics(pairs: Iterable[Pair], folder: Path) -> dict[str, Any]:
    sources: Counter[str] = Counter()
    tokens: Counter[str] = Counter()
    lengths: dict[str, list[int]] = {"article": [], "headline": []}
    for pair in pairs:
        sources[pair.source or "unknown"] += 1
        for name, text in (("article", pair.article), ("headline", pair.headline)):
            if text:  # an unlabeled row has no headline
                tokens.update(text.split(" "))
                lengths[name].append(text.count(" ") + 1)
    words: Counter[str] = Counter()
    while tokens:  # punctuation comes off once for each distinct token, not at every use
        token, count = tokens.popitem()
        for word in words_of(token):
            words[word] += count
    counts = np.sort(np.fromiter(words.values(), np.int64))[::-1]

    statistics = {
        "sources": dict(sources.most_common()),
        "words": int(counts.sum()),
        "distinct_words": len(counts),
        "rare_words": int((counts < RARE_BELOW).sum()),
        **{f"{name}_words": _summary(values or [0]) for name, values in lengths.items()},
    }
    (folder / STATISTICS).write_text(json.dumps(statistics, ensure_ascii=False, indent=2) + "\n", "utf-8")
    _plot(counts, folder / PLOT)
    return statistics


def describe(statistics: dict[str, Any]) -> list[str]:
    lines = ["", "Sources"]
    sources = list(statistics["sources"].items())
    lines += [f"{count:>10,}  {source}" for source, count in sources[:20]]
    if others := sources[20:]:
        lines.append(f"{sum(count for _, count in others):>10,}  {len(others):,} others")
    lines += [
        "",
        f"{statistics['words']:,} words, {statistics['distinct_words']:,} distinct, "
        f"{statistics['rare_words']:,} of those seen under {RARE_BELOW} times",
    ]
    for name in ("article", "headline"):
        lengths = statistics[f"{name}_words"]
        lines.append(f"Words per {name}: mean {lengths['mean']}, median {lengths['median']:g}")
    return lines


def _summary(lengths: list[int]) -> dict[str, float]:
    return {
        "mean": round(float(np.mean(lengths)), 2),
        "median": float(np.median(lengths)),
        "percentile_95": round(float(np.percentile(lengths, 95)), 2),
        "max": max(lengths),
    }


def _plot(counts: np.ndarray, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 4), layout="constrained")
    by_rank, by_band = figure.subplots(1, 2)
    ranks = np.unique(np.geomspace(1, len(counts), 2000).round().astype(int))
    by_rank.loglog(ranks, counts[ranks - 1])
    by_rank.set(title="Word frequencies", xlabel="Rank of the word", ylabel="Occurrences")
    bands, _ = np.histogram(counts, [1, 2, RARE_BELOW, 10, 100, 1000, np.inf])
    bars = by_band.bar(["1", "2–4", "5–9", "10–99", "100–999", "1,000+"], bands)
    by_band.bar_label(bars, fmt="{:,.0f}")
    by_band.margins(y=0.1)
    by_band.set(title="How many words are rare", xlabel="Occurrences", ylabel="Distinct words")
    figure.savefig(path, dpi=120)
