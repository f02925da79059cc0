"""The figures of every system, and the same as Markdown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from ..corpus.reading import Row
from ..evaluation.comparison import compare, measure_systems
from ..evaluation.paper_metric import paper_scores

# ROUGE and BLEU in the paper's table 2, after 35 epochs of 303,000 articles.
REPORTED = {
    "seq2seq": "26.91 / 9.58",
    "attention": "33.75 / 14.70",
    "copynet": "23.80 / 7.55",
    "bpe": "37.23 / 17.58",
    "transformer": "36.74 / 17.60",
}
Records = Mapping[str, Mapping[str, Any]]  # see `run_system`; the samples' headlines follow the test rows'


def figures(rows: Sequence[Row], records: Records) -> dict[str, Any]:
    """What `evaluate --json` gives, with more about each system."""
    systems = measure_systems(
        rows, {name: record["headlines"][: len(rows)] for name, record in records.items()}
    )
    results = asdict(compare(rows, systems))
    for name, system in results["systems"].items():
        system["paper_metric"] = paper_scores(systems[name].headlines, [row.headline for row in rows])
        system |= {
            key: value for key, value in records.get(name, {}).items() if key not in ("key", "headlines")
        }
    return results


def markdown(results: dict[str, Any], samples: Sequence[Row], records: Records) -> str:
    scores = [["system", "ROUGE-1", "ROUGE-L", "BLEU", "the paper's metric", "the paper reports"]]
    habits = [["system", "parameters", "minutes", "epochs", "articles a second"]]
    habits[0] += ["unknown words", "invented numbers", "distinct headlines"]
    for name, system in results["systems"].items():
        ours, bounds = system["scores"], system["intervals"]
        wide = ["{:.2f} [{:.1f}, {:.1f}]".format(ours[key], *bounds[key]) for key in ("rougeL", "bleu")]
        theirs = "{rouge:.2f} / {bleu:.2f}".format(**system["paper_metric"])
        scores.append([name, f"{ours['rouge1']:.2f}", *wide, theirs, REPORTED.get(name, "")])
        if training := system.get("training"):
            shares = (system["unknown_pct"], ours["invented_numbers_pct"], ours["distinct_pct"])
            habits.append(
                [
                    name,
                    f"{system['parameters'] / 1e6:.1f}M",
                    f"{training['minutes']:.1f}",
                    f"{training['epochs']:.1f}",
                    f"{system['articles_a_second']:.0f}",
                    *(f"{share:.1f}%" for share in shares),
                ]
            )
    tables = [scores, habits]
    for place, sample in enumerate(samples, -len(samples)):
        written = [[name, _as_text(record["headlines"][place])] for name, record in records.items()]
        tables.append([["written by", "headline"], ["the reference", _as_text(sample.headline)], *written])
    return "\n".join(map(_table, tables))


def _table(rows: list[list[str]]) -> str:
    rule = ["---", *["--:"] * (len(rows[0]) - 1)]
    return "".join(f"| {' | '.join(row)} |\n" for row in (rows[0], rule, *rows[1:]))


def _as_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&]", r"\\\g<0>", " ".join(text.split()))
