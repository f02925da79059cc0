"""A comparison as plain-text tables."""

from collections.abc import Sequence

from .comparison import METRIC_TITLES, Comparison, Gap

FAULT_TITLES = {
    "problems_pct": "problems %",
    "invented_numbers_pct": "invented numbers %",
    "repeated_bigram_pct": "repeats %",
    "distinct_pct": "distinct %",
}
SOURCES_SHOWN = 20


def format_comparison(comparison: Comparison) -> str:
    sections = [_scores(comparison), _faults(comparison)]
    if comparison.pairs:
        sections.append(_pairs(comparison))
    if comparison.sources:
        sections.append(_sources(comparison))
    return "\n\n".join(sections)


def _scores(comparison: Comparison) -> str:
    lines = [["system", *METRIC_TITLES.values()]]
    for name, system in comparison.systems.items():
        lines.append([name, *(f"{system.scores[metric]:.2f}" for metric in METRIC_TITLES)])
        lines.append(["", *(_interval(system.intervals[metric]) for metric in METRIC_TITLES)])
    return _table(f"Scores on {comparison.rows:,} rows [95% interval]", lines)


def _faults(comparison: Comparison) -> str:
    lines = [["system", *FAULT_TITLES.values(), "words"]]
    for name, system in comparison.systems.items():
        shares = (f"{system.scores[metric]:.2f}" for metric in FAULT_TITLES)
        lines.append([name, *shares, f"{system.scores['words']:.1f}"])
    return _table("Faults and length", lines)


def _pairs(comparison: Comparison) -> str:
    lines = [["systems", *METRIC_TITLES.values()]]
    for pair in comparison.pairs:
        gaps = [pair.gaps[metric] for metric in METRIC_TITLES]
        lines.append([pair.system, *map(_starred, gaps)])
        role = " (its base)" if comparison.bases.get(pair.system) == pair.against else ""
        lines.append([f"  minus {pair.against}{role}", *(_interval(gap.interval) for gap in gaps)])
        lines.append(["", *(f"p={gap.p_value:.3f}" for gap in gaps)])
    return _table("Paired differences [95% interval] (* p < 0.05)", lines)


def _interval(bounds: list[float]) -> str:
    return "[{:.1f}, {:.1f}]".format(*bounds)


def _starred(gap: Gap) -> str:
    return f"{gap.difference:+.2f}{'*' if gap.significant else ' '}"


def _sources(comparison: Comparison) -> str:
    lines = [["source", "rows", *METRIC_TITLES.values()]]
    for source, rows in list(comparison.sources.items())[:SOURCES_SHOWN]:
        lines.append([" ".join(source.split()), f"{rows:,}", *[""] * len(METRIC_TITLES)])
        for name, system in comparison.systems.items():
            lines.append([f"  {name}", "", *(f"{system.by_source[source][m]:.2f}" for m in METRIC_TITLES)])
    title = "By source"
    if len(comparison.sources) > SOURCES_SHOWN:
        title += f" (the {SOURCES_SHOWN} largest of {len(comparison.sources):,}; --json has them all)"
    return _table(title, lines)


def _table(title: str, lines: Sequence[Sequence[str]]) -> str:
    """Labels in the first column, and figures aligned to the right."""
    label_width, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    aligned = [
        "  ".join([label.ljust(label_width), *map(str.rjust, cells, widths)]) for label, *cells in lines
    ]
    return "\n".join([title, "-" * len(aligned[0]), *map(str.rstrip, aligned)])
