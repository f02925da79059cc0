"""What a model was made from. Training keeps this in the config, so that it passes to every descendant."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from transformers import PreTrainedConfig

from .. import STARTER
from ..corpus.dates import parse_dates
from ..corpus.folder import is_prepared
from ..corpus.known.catalog import known_corpus
from ..corpus.reading import read_rows
from ..errors import InputError
from ..inference.checkpoints import opening
from .recognition import recognise
from .records import read_recipe

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Origin:
    """It holds no path and no text of the data."""

    corpora: list[str] = field(default_factory=list)  # known ones, also those of its bases and teachers
    other_data: bool = False  # whether it also learnt from data whose terms are not known
    base_models: list[str] = field(default_factory=list)  # Hub ids, the nearest first
    teacher_models: list[str] = field(default_factory=list)  # Hub ids of teachers, and of their bases
    local_base: str | None = None  # "starter" or "folder", where the nearest base has no Hub id
    rows: int | None = None
    validation_corpus: str | None = None
    validation_rows: int | None = None

    def including(self, corpora: Iterable[str]) -> "Origin":
        return replace(self, corpora=sorted({*self.corpora, *corpora}))


def origin_of(model: str) -> Origin:
    """`model` is a folder or a Hub id. One that was not trained here has learnt from no data of ours."""
    with opening(model):
        config = PreTrainedConfig.get_config_dict(model)[0]
    if isinstance(saved := config.get("origin"), dict):
        return Origin(**{key.name: saved[key.name] for key in fields(Origin) if key.name in saved})
    return _from_recipe(Path(model)) if "boilerplate" in config else Origin()


def record_origin(config: Any, data: Any, base: str | None, train: Any, validation: Any) -> None:
    """For a run that is starting. `data` is its `DataArguments`; `train` and `validation` are its rows."""
    corpora, other_data = recognise(data.train_data, _marks(train))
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
        local_base=("starter" if _is_starter(base) else "folder") if base and Path(base).exists() else None,
        rows=len(train),
    )
    if validation is not None:
        corpus = sole_corpus(data.validation_data or data.train_data, _marks(validation))
        origin = replace(origin, validation_corpus=corpus, validation_rows=len(validation))
    config.origin = asdict(origin)
    for key in ("auto_map", "custom_pipelines"):  # a published base names code that this run does not save
        vars(config).pop(key, None)


def sole_corpus(inputs: Sequence[str], rows: Iterable[tuple[str, str]]) -> str | None:
    corpora, other_data = recognise(inputs, rows)
    return min(corpora) if len(corpora) == 1 and not other_data else None


def _ancestry(model: str) -> Origin:
    """Its origin, with itself as the nearest base where it has a Hub id."""
    try:
        origin = origin_of(model)
    except InputError:  # a teacher need not outlast the file of its headlines
        return Origin(other_data=True)
    return origin if Path(model).exists() else replace(origin, base_models=[model, *origin.base_models])


def _is_starter(model: str) -> bool:
    return Path(model).resolve() == Path(STARTER).resolve()


def _marks(rows: Any) -> Iterable[tuple[str, str]]:
    batches = rows.select_columns(["source", "date"]).iter(10_000)
    return (pair for batch in batches for pair in zip(batch["source"], batch["date"], strict=True))


def _from_recipe(folder: Path) -> Origin:
    """For a model that has no record: look at the data that its recipe names, where that is still there."""
    inputs = [str(source) for source in read_recipe(folder).get("train_data") or ()]
    marks: set[tuple[str, str]] = set()
    for source in (source for source in inputs if not known_corpus(source)):
        file = Path(source, "train.parquet") if is_prepared(source) else Path(source)
        try:
            rows = read_rows([str(file.resolve(strict=True))], need_headline=False)
            marks |= {(row.source, row.date[:30]) for row in rows}
        except (InputError, OSError):
            logger.warning("%s was trained on %s, which cannot be read now", folder, source)
            marks.add(("unread", ""))
    sources, dates = zip(*marks, strict=True) if marks else ((), ())
    corpora, other_data = recognise(inputs, zip(sources, parse_dates(dates), strict=True))
    return Origin(sorted(corpora), other_data)
