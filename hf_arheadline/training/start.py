"""What one process builds for all before the first step: clean rows, tokenizer, tokens, untrained model."""

import logging
import shutil
from pathlib import Path

import numpy as np
from datasets import Dataset

from ..corpus.disk import temporary_folder
from ..corpus.folder import Prepared, load_prepared, prepared_input
from ..corpus.preparing import SplitOptions, prepare
from ..corpus.reading import ReadOptions
from ..errors import InputError
from ..modeling.articles import ArticleTokenizer
from ..provenance.origin import record_origin
from .building import build_model, save_first_adapter
from .checks import ARTICLES_TRIED
from .denoising import DENOISING, save_passages
from .examples import tokenize, without_least_copied
from .families.base import Recipe
from .folder import PARTIAL_START, START, RunFolder
from .passages import passages_of
from .teaching import PASSAGES

MIN_ROWS = 8
logger = logging.getLogger(__name__)


def build_start(folder: RunFolder, recipe: Recipe) -> None:
    """Fill the folder's `START`, unless the run that is being resumed has."""
    if (base := recipe.model.base) and Path(base).resolve().is_relative_to(folder.path.resolve()):
        raise InputError(
            f"{base} is the model to start from, and lies in the output. Name another --output_dir"
        )
    folder.check(recipe.resolved, recipe.training.overwrite)
    recipe.model.check(recipe)
    corpus = _prepared_corpus(recipe)
    data, seed = recipe.data, recipe.training.seed
    rows = _sample(corpus.splits["train"], data.max_train_samples, seed)
    if len(rows) < MIN_ROWS:
        raise InputError(
            f"too few rows to train: {len(rows)} can be used, and at least {MIN_ROWS} are needed"
        )
    folder.claim(recipe.resolved, corpus.fingerprint, recipe.training.overwrite)
    if (folder.path / START).exists():
        return

    logger.info("Building the model for %d rows", len(rows))
    partial = folder.path / PARTIAL_START
    shutil.rmtree(partial, ignore_errors=True)
    model, tokenizer, _ = built = build_model(rows, corpus.boilerplate, recipe)
    _sample(rows, ARTICLES_TRIED, seed).save_to_disk(partial / "tried")
    articles = ArticleTokenizer.for_model(tokenizer, model.config)
    if (validation := corpus.splits.get("validation")) is not None:
        validation = _sample(validation, data.max_eval_samples, seed)
        tokenize(validation, articles, data.max_target_length).save_to_disk(partial / "validation")
        validation.save_to_disk(partial / "references")
    record_origin(model.config, data, recipe.model.base, rows, validation)
    corpora = [rows, *([_sample(corpus.unlabeled, data.max_train_samples, seed)] if corpus.unlabeled else [])]
    if recipe.model.denoising_share:
        save_passages(corpora, tokenizer, partial / DENOISING)
    if (data.teacher or data.teacher_headlines) and (passages := passages_of(corpora, data.teacher_passages)):
        passages.save_to_disk(partial / PASSAGES)
    articles.max_length = min(articles.max_length, data.training_source_length or articles.max_length)
    tokens = tokenize(rows, articles, data.max_target_length, articles.has_controls)
    without_least_copied(tokens, data.drop_least_copied).save_to_disk(partial / "train")
    if recipe.lora.use_peft:
        save_first_adapter(built, recipe, partial)
    else:
        model.save_pretrained(partial)
    tokenizer.save_pretrained(partial)
    partial.rename(folder.path / START)


def _prepared_corpus(recipe: Recipe) -> Prepared:
    data, inputs = recipe.data, recipe.data.train_data or []
    if ready := prepared_input(inputs, data.validation_data):
        return load_prepared(ready)
    read_options = ReadOptions.of(data)
    split_options = SplitOptions(test_size=0, seed=recipe.training.seed)
    with temporary_folder("the data") as scratch:
        output, held_out = scratch / "prepared", data.validation_data or ()
        extras = {"statistics": False, "keep_unlabeled": bool(recipe.model.denoising_share)}
        logger.info("%s\n", prepare(inputs, output, read_options, split_options, held_out, **extras))
        return load_prepared(output)


def _sample(rows: Dataset, most: int | None, seed: int) -> Dataset:
    if most is None or len(rows) <= most:
        return rows
    return rows.select(np.sort(np.random.default_rng(seed).choice(len(rows), most, replace=False)))
