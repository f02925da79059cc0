"""Write the folder that is published. Files are chosen by name, so nothing else can get into it."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import torch
import yaml
from transformers import PreTrainedModel

from ..bundled import bundled_name
from ..corpus.disk import scratch_beside
from ..errors import InputError
from ..inference.checkpoints import ADAPTER_BASE, weights_digest
from ..inference.judge import judge_file
from ..inference.loading import load_model
from ..modeling.metadata import Metadata
from ..provenance.origin import Origin, origin_of
from ..provenance.privacy import shareable_known_words, tokens_of, vocabulary_leak
from ..provenance.records import (
    RECIPE,
    RESULTS,
    public_recipe,
    public_results,
    public_settings,
    read_json,
    write_json,
)
from ..shipping import ENTRY, flat_code, ship_code
from .card import CardOptions, Run, card_text, own_card, terms_text
from .files import CARD, COMPANIONS, MODEL_FILES, SETTINGS, TERMS, WEIGHTS
from .hub import local_folder

logger = logging.getLogger(__name__)


def export(source: Path, folder: Path, options: CardOptions) -> None:
    """Fill the empty `folder` from a model, an adapter or a checkpoint. A damaged one is refused."""
    with torch.random.fork_rng(devices=[]):  # a run that is pushed must draw the same numbers as any other
        model = load_model(str(source))[0]
    if not Metadata.of(model.config).trained_here:
        raise InputError(f"{source} was not trained by arheadline, and only such models are published")
    for name in (*SETTINGS, "tokenizer.json"):
        if not (source / name).is_file():
            raise InputError(f"{source} has no {name}")

    # Saved weights are copied, so that they keep their precision.
    if _files(source, WEIGHTS) and not (source / ADAPTER_BASE).exists():
        _copy(_files(source, WEIGHTS), folder)
    else:
        PreTrainedModel.save_pretrained(model, folder)
        for file in _files(folder, WEIGHTS):
            shutil.copymode(folder / "config.json", file)  # saved for its owner alone
    _copy(_files(source, (*SETTINGS, *COMPANIONS)), folder)
    digest = weights_digest(model)
    origin = origin_of(str(source), digest)
    if origin.trained_elsewhere and not options.trained_on:
        logger.warning("%s was trained further on data that it has no record of; see --trained_on", source)
    records = None if origin.has_stale_card else source
    _complete(folder, records, replace(origin, weights_digest=digest), options)


def complete_saved(model: Any, folder: Path, options: CardOptions, earlier: Origin | None = None) -> None:
    """Make an export of what `model` has just saved. `earlier` is the origin that the folder had before."""
    digest, origin, source = weights_digest(model), Origin.of(model.config.to_dict()), None
    with suppress(InputError):  # what it was loaded from may be gone
        source = local_folder(model.name_or_path)
    if source:
        config = read_json(source / "config.json")
        if config.get("vocab_size") == model.config.to_dict().get("vocab_size"):
            _copy(_files(source, COMPANIONS), folder)
        if Origin.of(config).weights_digest not in (None, digest):
            source = None
        elif origin_of(str(source), digest).has_stale_card:
            origin = origin.after_unrecorded_training()
    if origin.weights_digest != digest:
        origin, source = origin.after_unrecorded_training(), None
        origin = replace(origin, local_base=bundled_name(model.name_or_path) or origin.local_base)
    if earlier and earlier.weights_digest == digest:  # whose card may have been edited since
        source = folder
    _complete(folder, source, replace(origin, weights_digest=digest), options)


def _complete(folder: Path, source: Path | None, origin: Origin, options: CardOptions) -> None:
    """Add the code, the terms and the card. `source` has the card and records, where they still hold."""
    origin = origin.including(options.trained_on)
    for file in _files(folder, SETTINGS):
        write_json(file, public_settings(read_json(file)))
    config: dict[str, Any] = read_json(folder / "config.json") | {"origin": asdict(origin)}
    if judge := judge_file(source or folder, Metadata.of(config).judge):
        _copy([judge], folder)
    if known_words := shareable_known_words(config, tokens_of(folder)):
        config["known_words"] = known_words
    write_json(folder / "config.json", config | ship_code(folder, config["model_type"]))
    if leak := vocabulary_leak(folder):
        logger.warning("Warning: %s", leak)
    (folder / TERMS).write_bytes(terms_text(origin).encode())

    run = Run()
    if source and not origin.trained_elsewhere:
        run = Run(public_recipe(source), public_results(source))
        base = origin.local_base or next(iter(origin.base_models), None)
        if run.recipe and base not in (None, "folder"):
            run.recipe["model_name_or_path"] = base
    if not (source and source.samefile(folder)):  # where the run's own, fuller files stay
        if run.recipe:
            (folder / RECIPE).write_bytes(yaml.safe_dump(run.recipe).encode())
        if run.results:
            write_json(folder / RESULTS, run.results)
    if not (folder / CARD).exists() or own_card(folder):  # a README that is no card is the user's notes
        (folder / CARD).write_bytes(card_text(folder, source, origin, run, options).encode(errors="replace"))


def _files(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return [file for pattern in patterns for file in folder.glob(pattern)]


def _copy(files: list[Path], folder: Path) -> None:
    """Those that `folder` lacks."""
    for file in files:
        if not (folder / file.name).exists():
            shutil.copyfile(file, folder / file.name)


@contextmanager
def exporting_to(output: Path, source: Path, overwrite: bool) -> Iterator[Path]:
    """Yield an empty folder, whose files become those of `output` if the block succeeds."""
    target = output.resolve()
    if source.resolve().is_relative_to(target):
        raise InputError(f"{output} holds the model itself; name another folder")
    _replaceable_files(output, overwrite)
    with scratch_beside(output) as scratch:
        yield scratch
        target.mkdir(exist_ok=True)
        for file in _replaceable_files(output, overwrite):
            file.unlink()
        for file in list(scratch.iterdir()):
            shutil.move(file, target / file.name)


def _replaceable_files(output: Path, overwrite: bool) -> list[Path]:
    if output.exists() and not output.is_dir():
        raise InputError(f"{output} is a file; --export takes a folder")
    files = sorted(output.iterdir()) if output.exists() else []
    is_export = (entry := output / f"{ENTRY}.py").is_file()
    code = flat_code([entry]) if is_export else ()
    ours = (*MODEL_FILES, CARD, TERMS, *code)
    for file in files:
        if not (is_export and file.is_file() and any(fnmatch(file.name, pattern) for pattern in ours)):
            raise InputError(f"{output} holds files that are not from an export, such as {file.name}")
    if files and not overwrite:
        raise InputError(f"{output} holds an earlier export; pass --overwrite to replace it")
    return files
