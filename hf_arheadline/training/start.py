"""What one process builds for all before the first step: clean rows, tokenizer, tokens, untrained model."""

import logging
import shutil
import tempfile
from copy import copy
from dataclasses import replace
from pathlib import Path

import numpy as np
from datasets import Dataset, concatenate_datasets

from ..bundled import model_path
from ..corpus.preparing import Prepared, SplitOptions, is_prepared, load_prepared, prepare
from ..corpus.reading import ReadOptions
from ..errors import InputError
from ..modeling.articles import ArticleTokenizer
from ..modeling.metadata import Metadata
from ..provenance.origin import record_origin
from .building import build_model, save_first_adapter
from .checks import ARTICLES_TRIED
from .examples import tokenize, without_least_copied
from .families.base import Recipe
from .folder import WORK, check_checkpoints, check_folder, claim_folder
from .teaching import taught_rows

START = f"{WORK}/start"
MIN_ROWS = 8
logger = logging.getLogger(__name__)


def build_start(folder: Path, recipe: Recipe) -> None:
    """Fill `folder / START`, unless the run that is being resumed has."""
    check_folder(folder, recipe.resolved, recipe.training.overwrite)
    if (base := recipe.model.base) and Path(base).resolve() == folder.resolve():
        raise InputError(f"{base} is the model to start from. Name another --output_dir")
    recipe.model.check(recipe)
    with tempfile.TemporaryDirectory(prefix="arheadline-") as scratch:
        corpus = _prepared_corpus(recipe, scratch)
        rows = _sample(corpus.splits["train"], recipe.data.max_train_samples, recipe.training.seed)
        if len(rows) < MIN_ROWS:
            raise InputError(
                f"too few rows to train: {len(rows)} can be used, and at least {MIN_ROWS} are needed"
            )
        claim_folder(folder, recipe.resolved, corpus.fingerprint, recipe.training.overwrite)
        check_checkpoints(folder)
        if (folder / START).exists():
            return

        logger.info("Building the model for %d rows", len(rows))
        partial = folder / f"{START}.partial"
        shutil.rmtree(partial, ignore_errors=True)
        model, tokenizer, _ = built = build_model(rows, corpus.boilerplate, recipe)
        _sample(rows, ARTICLES_TRIED, recipe.training.seed).save_to_disk(partial / "tried")
        data, articles = recipe.data, ArticleTokenizer.for_model(tokenizer, model.config)
        validation = corpus.splits.get("validation")
        if validation is not None:
            validation = _sample(validation, data.max_eval_samples, recipe.training.seed)
        teachers = list(map(model_path, data.teacher or ()))
        record_origin(model.config, replace(data, teacher=teachers), base, rows, validation)
        if data.teacher or data.teacher_headlines:
            taught = taught_rows(rows, teachers, data.teacher_headlines, data.teacher_passages)
            rows = rows.select_columns(taught.column_names)
            rows = concatenate_datasets([rows, taught.cast(rows.features)])  # pandas saves another text type
        controls = bool(Metadata.of(model.config).control_tokens)
        shorter = copy(articles)
        shorter.max_length = min(articles.max_length, data.training_source_length or articles.max_length)
        tokens = tokenize(rows, shorter, data.max_target_length, controls)
        without_least_copied(tokens, data.drop_least_copied).save_to_disk(partial / "train")
        if validation is not None:
            tokenize(validation, articles, data.max_target_length).save_to_disk(partial / "validation")
            validation.save_to_disk(partial / "references")
        if recipe.lora.use_peft:
            save_first_adapter(built, recipe, partial)
        else:
            model.save_pretrained(partial)
        tokenizer.save_pretrained(partial)
        partial.rename(folder / START)


def _prepared_corpus(recipe: Recipe, scratch: str) -> Prepared:
    data, inputs = recipe.data, recipe.data.train_data or []
    if len(inputs) == 1 and is_prepared(inputs[0]):
        if data.validation_data:
            raise InputError(
                "a prepared folder has its own validation rows; give --validation_data to prepare"
            )
        return load_prepared(inputs[0], scratch)
    read_options = ReadOptions.of(data)
    split_options = SplitOptions(test_size=0, seed=recipe.training.seed)
    output = Path(scratch, "prepared")
    report = prepare(
        inputs, output, read_options, split_options, data.validation_data or (), statistics=False
    )
    logger.info("%s\n", report)
    return load_prepared(output, scratch)


def _sample(rows: Dataset, most: int | None, seed: int) -> Dataset:
    if most is None or len(rows) <= most:
        return rows
    return rows.select(np.sort(np.random.default_rng(seed).choice(len(rows), most, replace=False)))
