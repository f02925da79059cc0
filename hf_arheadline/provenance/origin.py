"""What a model was made from. Training keeps this in the config, so that it passes to every descendant."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from ..bundled import bundled_name, model_path
from ..errors import InputError
from ..inference.checkpoints import ADAPTER_BASE, read_config, weights_digest
from ..modeling.metadata import Metadata
from .recognition import recognise
from .records import read_json, read_recipe, write_json


@dataclass(frozen=True)
class Origin:
    """It holds no path and no text of the data."""

    corpora: list[str] = field(default_factory=list)  # known ones, also those of its bases and teachers
    other_data: bool = False  # whether it also learnt from data whose terms are not known
    base_models: list[str] = field(default_factory=list)  # Hub ids, the nearest first
    teacher_models: list[str] = field(default_factory=list)  # Hub ids of teachers, and of their bases
    local_base: str | None = None  # a bundled model's name or "folder", where the nearest base has no Hub id
    rows: int | None = None
    validation_corpus: str | None = None
    validation_rows: int | None = None
    trained_elsewhere: bool = False  # whether its last training was by other code, which kept no record
    weights_digest: str | None = None  # of the weights that this describes; None while a run changes them

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> "Origin":
        """`config` is the content of a config.json. A foreign model has learnt from no data of ours."""
        metadata = Metadata.of(config)
        saved = metadata.origin or {}
        origin = cls(**{key.name: saved[key.name] for key in fields(cls) if key.name in saved})
        if metadata.trained_here and "corpora" not in saved:
            return replace(origin, other_data=True)
        if origin.local_base == "starter" and config.get("model_type") == "arheadline-pointer":
            return replace(origin, local_base="starter-tiny")  # which release 0.4.0 called the starter
        return origin

    @property
    def has_stale_card(self) -> bool:
        """Whether the weights have changed since their folder's card and figures were written."""
        return self.trained_elsewhere and not self.weights_digest

    def including(self, corpora: Iterable[str]) -> "Origin":
        return replace(self, corpora=sorted({*self.corpora, *corpora}))

    def after_unrecorded_training(self) -> "Origin":
        """What still holds after training that kept no record: the terms of the earlier data."""
        return replace(
            self,
            other_data=True,
            trained_elsewhere=True,
            rows=None,
            validation_corpus=None,
            validation_rows=None,
            weights_digest=None,
        )


def origin_of(name: str, digest: str | None = None) -> Origin:
    """The record of a saved model, checked against its weights. Their `digest` saves loading them."""
    from ..inference.loading import load_model  # brings in torch

    origin = Origin.of(read_config(name := model_path(name)))
    if origin.weights_digest:
        has_changed = origin.weights_digest != (digest or weights_digest(load_model(name)[0]))
    else:  # a stock trainer leaves its arguments beside the model, and ours also leaves a recipe
        has_changed = Path(name, "training_args.bin").exists() and not read_recipe(Path(name))
    return origin.after_unrecorded_training() if has_changed else origin


def record_origin(config: Any, data: Any, base: str | None, train: Any, validation: Any) -> None:
    """For a run that is starting. `data` is its `DataArguments`; `train` and `validation` are its rows."""
    corpora, other_data = recognise(data.train_data, sources_and_dates(train))
    start = _ancestry(base) if base else Origin()
    teachers = list(map(_ancestry, data.teacher or ()))
    if data.teacher_headlines and not teachers:
        teachers = [Origin(other_data=True)]
    taught_by = {model for one in teachers for model in one.base_models + one.teacher_models}
    origin = Origin(
        corpora=sorted(corpora.union(*(one.corpora for one in (start, *teachers)))),
        other_data=other_data or any(one.other_data for one in (start, *teachers)),
        base_models=start.base_models,
        teacher_models=sorted(taught_by.union(start.teacher_models)),
        local_base=(bundled_name(base) or "folder") if base and _is_local(base) else None,
        rows=len(train),
    )
    if validation is not None:
        corpus = sole_corpus(data.validation_data or data.train_data, sources_and_dates(validation))
        origin = replace(origin, validation_corpus=corpus, validation_rows=len(validation))
    config.origin = asdict(origin)
    for key in ("auto_map", "custom_pipelines"):  # a published base names code that this run does not save
        vars(config).pop(key, None)


def record_weights(folder: Path, model: Any) -> None:
    """For a run that has saved `model`: tie the record to these weights, so that later training shows."""
    if not (folder / ADAPTER_BASE).exists():  # an adapter's weights are whole only once it is merged
        config = read_json(folder / "config.json")
        config["origin"]["weights_digest"] = weights_digest(model)
        write_json(folder / "config.json", config)


def sole_corpus(inputs: Sequence[str], rows: Iterable[tuple[str, str]]) -> str | None:
    corpora, other_data = recognise(inputs, rows)
    return min(corpora) if len(corpora) == 1 and not other_data else None


def _ancestry(model: str) -> Origin:
    """Its origin, with itself as the nearest base where it has a Hub id."""
    try:
        origin = origin_of(model)
    except InputError:  # a teacher need not outlast the file of its headlines
        return Origin(other_data=True)
    return origin if _is_local(model) else replace(origin, base_models=[model, *origin.base_models])


def _is_local(model: str) -> bool:
    return Path(model_path(model)).exists()


def sources_and_dates(rows: Any) -> Iterable[tuple[str, str]]:
    """The source and the date of each row of a data set, by which its corpus is recognised."""
    batches = rows.select_columns(["source", "date"]).iter(10_000)
    return (pair for batch in batches for pair in zip(batch["source"], batch["date"], strict=True))
