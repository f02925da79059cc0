"""Write the model card, or carry over the one that its owner wrote."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
import yaml
from huggingface_hub import EvalResult, ModelCard, ModelCardData

from ..corpus.reading import Row
from ..errors import InputError
from ..evaluation.comparison import BASELINE, METRIC_TITLES
from ..inference.batches import headlines_for
from ..inference.converted import load_headliner
from ..provenance.credits import CREDITS, corpora_of
from ..provenance.origin import Origin
from ..provenance.records import read_json
from .files import CARD
from .measuring import Measurement, from_training, on_test_rows

EXAMPLE_WORDS = 120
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
    tags: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.license is not None and not re.fullmatch(r"[a-z0-9][a-z0-9.+_-]*", self.license):
            raise InputError("--license takes the Hub's name of a licence, such as apache-2.0 or cc-by-4.0")
        if unknown := set(self.trained_on) - CREDITS.keys():
            raise InputError(f"trained_on takes a list of these: {', '.join(CREDITS)}; not {min(unknown)}")


@dataclass(frozen=True)
class Run:
    """What may be shown of the training run that made the weights."""

    recipe: dict[str, Any] = field(default_factory=dict)
    results: dict[str, float] = field(default_factory=dict)


def card_text(folder: Path, source: Path | None, origin: Origin, run: Run, options: CardOptions) -> str:
    """`folder` holds the rest of the export. The card of `source` is kept, unless the options add to it."""
    own = own_card(source) if source else None
    if own and options == CardOptions(options.repo_id, tags=options.tags):
        return _adapted(own, origin, options)
    if source and (source / CARD).exists():
        logger.info("The card is generated; the model's own %s is left out", CARD)
    return _generated(folder, origin, run, options)


def terms_text(origin: Origin) -> str:
    terms = _render("terms.md.jinja", origin=origin, corpora=corpora_of(origin.corpora))
    return f"# This model's data and its terms\n\n{terms}"


def own_card(folder: Path) -> ModelCard | None:
    """Notes, and the cards that peft and the stock trainer leave with their local paths, name no task."""
    text = (folder / CARD).read_bytes().decode("utf-8-sig", "replace") if (folder / CARD).is_file() else ""
    try:
        card = ModelCard(text, ignore_metadata_errors=True) if text.lstrip().startswith("---") else None
    except (ValueError, TypeError, yaml.YAMLError) as error:
        raise InputError(f"the metadata at the top of {folder / CARD} is not valid YAML") from error
    return card if card and card.data.get("pipeline_tag") == "summarization" else None


def name_repository(folder: Path, repo_id: str) -> None:
    """Point the usage example at a repository whose owner was not known when the card was written."""
    card = (folder / CARD).read_bytes().decode()
    (folder / CARD).write_bytes(_NAMED_IN_USAGE.sub(repo_id, card, count=1).encode())


def choose_license(origin: Origin, asked: str | None) -> str | None:
    """A corpus's share-alike licence binds the model. Any other is its owner's to state."""
    for corpus in corpora_of(origin.corpora):
        if corpus.binds_models:
            if asked not in (None, corpus.license):
                raise InputError(
                    f"this model learnt from {corpus.title}, so its licence is {corpus.license}, not {asked}"
                )
            return corpus.license
    return asked


def _adapted(card: ModelCard, origin: Origin, options: CardOptions) -> str:
    card.data["license"] = choose_license(origin, card.data.get("license"))
    card.data["tags"] = list(dict.fromkeys([*(card.data.get("tags") or ()), *options.tags])) or None
    if not _NAMED_IN_USAGE.search(text := card.content):
        return f"{text.rstrip()}\n\n{_render('usage.md.jinja', repo_id=options.repo_id)}"
    return _NAMED_IN_USAGE.sub(options.repo_id, text, count=1) if options.repo_id else text


def _generated(folder: Path, origin: Origin, run: Run, options: CardOptions) -> str:
    license = choose_license(origin, options.license)
    measurements, examples = from_training(run.results, origin), []
    if options.test_rows or options.examples:
        pipeline = load_headliner(str(folder))
        if options.test_rows:
            measurements.append(on_test_rows(pipeline, options.test_data or "", options.test_rows))
        examples = [(_lead(row.article), text) for row, text in headlines_for(pipeline, options.examples)]
    corpora = corpora_of(origin.corpora)
    name = options.repo_id.rpartition("/")[2] if options.repo_id else "Arabic headline model"
    metadata = ModelCardData(
        language="ar",
        license=license,
        library_name="transformers",
        pipeline_tag="summarization",
        tags=["headline-generation", "hf-arheadline", *options.tags],
        base_model=origin.base_models[0] if origin.base_models else None,
        datasets=[corpus.hub_id for corpus in corpora if corpus.hub_id] or None,
        model_name=name if measurements else None,
        eval_results=[result for one in measurements for result in _eval_results(one)] or None,
    )
    return f"---\n{metadata.to_yaml()}\n---\n" + _render(
        "card.md.jinja",
        name=name,
        repo_id=options.repo_id,
        config=read_json(folder / "config.json"),
        origin=origin,
        corpora=corpora,
        license=license,
        checkpoint=run.results.get("checkpoint"),
        measurements=[(_data_name(one), one) for one in measurements],
        metrics=METRIC_TITLES,
        baseline=BASELINE,
        recipe=yaml.safe_dump(run.recipe) if run.recipe else "",
        examples=examples,
    )


def _eval_results(measured: Measurement) -> list[EvalResult]:
    corpus = CREDITS.get(measured.corpus or "")
    return [
        EvalResult(
            task_type="summarization",
            task_name="Headline generation",
            dataset_type=(corpus.hub_id or corpus.name) if corpus else "custom",
            dataset_name=_data_name(measured),
            dataset_split=measured.split,
            metric_type=name.rstrip("12L"),
            metric_name=title,
            metric_value=measured.scores[name],
        )
        for name, title in METRIC_TITLES.items()
    ]


def _data_name(measured: Measurement) -> str:
    return CREDITS[measured.corpus].title if measured.corpus in CREDITS else "Unnamed data"


def _lead(article: str) -> str:
    words = article.split()
    return " ".join(words[:EXAMPLE_WORDS]) + " …" * (len(words) > EXAMPLE_WORDS)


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
