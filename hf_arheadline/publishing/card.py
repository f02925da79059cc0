"""Write the model card, or carry over the one that its owner wrote."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import yaml

from ..corpus.reading import Row
from ..errors import InputError
from ..evaluation.comparison import BASELINE, METRIC_TITLES
from ..inference.batches import headlines_for
from ..inference.loading import load_pipeline
from ..provenance.credits import CREDITS
from ..provenance.origin import Origin
from ..provenance.records import RECIPE, RESULTS, read_json
from .measuring import Measurement, from_training, on_test_rows

CARD = "README.md"
EXAMPLE_WORDS = 120
_METADATA = re.compile(r"\s*---\r?\n(.*?)\r?\n---[ \t]*\r?\n", re.DOTALL)
_NAMED_IN_USAGE = re.compile(r'(?<=pipeline\("summarization", model=")[^"\n]*(?=", trust_remote_code=True)')
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class CardOptions:
    repo_id: str | None = None
    license: str | None = None
    trained_on: Sequence[str] = ()  # known corpora that the model's own record lacks
    test_data: str | None = None
    test_rows: Sequence[Row] = ()
    examples: Sequence[Row] = ()


def write_card(source: Path, folder: Path, origin: Origin, options: CardOptions) -> None:
    """`folder` holds the rest of the export."""
    own = (source / CARD).read_bytes().decode("utf-8-sig", "replace") if (source / CARD).is_file() else ""
    metadata = _metadata_of(own)
    # Notes, and the card that peft leaves with its local paths, have no such tag.
    if metadata.get("pipeline_tag") == "summarization" and options == CardOptions(options.repo_id):
        text = _adapted(own, metadata, origin, options.repo_id)
    else:
        if own:
            logger.info("The card is generated; the model's own %s is left out", CARD)
        text = _generated(folder, origin, options)
    (folder / CARD).write_bytes(text.encode(errors="replace"))


def name_repository(folder: Path, repo_id: str) -> None:
    """Point the usage example at a repository whose owner was not known when the card was written."""
    card = (folder / CARD).read_bytes().decode()
    (folder / CARD).write_bytes(_NAMED_IN_USAGE.sub(repo_id, card, count=1).encode())


def choose_license(origin: Origin, asked: str | None) -> str | None:
    """A corpus's share-alike licence binds the model. Any other is its owner's to state."""
    for corpus in (CREDITS[name] for name in origin.corpora if name in CREDITS):
        if "-sa-" in corpus.license:
            if asked not in (None, corpus.license):
                raise InputError(
                    f"this model learnt from {corpus.title}, so its licence is {corpus.license}, not {asked}"
                )
            return corpus.license
    return asked


def _adapted(card: str, metadata: dict[str, Any], origin: Origin, repo_id: str | None) -> str:
    if (license := choose_license(origin, metadata.get("license"))) != metadata.get("license"):
        card = _front_matter(metadata | {"license": license}) + _METADATA.sub("", card, count=1)
    if not _NAMED_IN_USAGE.search(card):
        return f"{card.rstrip()}\n\n{_render('usage.md.jinja', repo_id=repo_id)}"
    return _NAMED_IN_USAGE.sub(repo_id, card, count=1) if repo_id else card


def _generated(folder: Path, origin: Origin, options: CardOptions) -> str:
    license, results = choose_license(origin, options.license), read_json(folder / RESULTS)
    measurements, examples = from_training(results, origin), []
    if options.test_rows or options.examples:
        pipeline = load_pipeline(str(folder))
        if options.test_rows:
            measurements.append(on_test_rows(pipeline, options.test_data or "", options.test_rows))
        examples = [(_lead(row.article), text) for row, text in headlines_for(pipeline, options.examples)]
    corpora = [CREDITS[name] for name in origin.corpora if name in CREDITS]
    name = options.repo_id.rpartition("/")[2] if options.repo_id else "Arabic headline model"
    indexed = list(map(_indexed, measurements))
    metadata = {
        "language": "ar",
        "license": license,
        "library_name": "transformers",
        "pipeline_tag": "summarization",
        "tags": ["headline-generation", "hf-arheadline"],
        "base_model": origin.base_models[0] if origin.base_models else None,
        "datasets": [corpus.hub_id for corpus in corpora if corpus.hub_id],
        "model-index": [{"name": name, "results": indexed}] if indexed else None,
    }
    return _front_matter(metadata) + _render(
        "card.md.jinja",
        name=name,
        repo_id=options.repo_id,
        config=read_json(folder / "config.json"),
        origin=origin,
        corpora=corpora,
        license=license,
        checkpoint=results.get("checkpoint"),
        measurements=[(_data_name(one), one) for one in measurements],
        metrics=METRIC_TITLES,
        baseline=BASELINE,
        recipe=(folder / RECIPE).read_text("utf-8") if (folder / RECIPE).exists() else "",
        examples=examples,
    )


def _indexed(measured: Measurement) -> dict[str, Any]:
    corpus = CREDITS.get(measured.corpus or "")
    kind = (corpus.hub_id or corpus.name) if corpus else "custom"
    return {
        "task": {"type": "summarization", "name": "Headline generation"},
        "dataset": {"type": kind, "name": _data_name(measured), "split": measured.split},
        "metrics": [
            {"type": name.rstrip("12L"), "name": title, "value": measured.scores[name]}
            for name, title in METRIC_TITLES.items()
        ],
    }


def _data_name(measured: Measurement) -> str:
    return CREDITS[measured.corpus].title if measured.corpus in CREDITS else "Unnamed data"


def _lead(article: str) -> str:
    words = article.split()
    return " ".join(words[:EXAMPLE_WORDS]) + " …" * (len(words) > EXAMPLE_WORDS)


def _metadata_of(card: str) -> dict[str, Any]:
    try:
        metadata = yaml.safe_load(match[1]) if (match := _METADATA.match(card)) else None
    except yaml.YAMLError as error:
        raise InputError(f"the metadata at the top of the model's {CARD} is not valid YAML") from error
    return metadata if isinstance(metadata, dict) else {}


def _front_matter(metadata: dict[str, Any]) -> str:
    stated = {name: value for name, value in metadata.items() if value}
    return f"---\n{yaml.safe_dump(stated, sort_keys=False, allow_unicode=True)}---\n"


def _fenced(text: str, language: str = "text") -> str:
    """A block that nothing in `text` can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, ""), trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters["fenced"] = _fenced
    return environment.get_template(template).render(values)
