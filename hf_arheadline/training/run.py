"""One training run, from a recipe to a saved model."""

import contextlib
import logging
import shutil
import sys
from collections.abc import Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

import datasets
import transformers
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, EarlyStoppingCallback, TrainerCallback

from .. import registration  # noqa: F401
from ..corpus.disk import naming_any_full_disk
from ..inference.checkpoints import ADAPTER_BASE, NO_HUB_KERNELS
from ..modeling.articles import ArticleTokenizer
from ..provenance.records import RESULTS, write_json
from .blending import Weights, blend, trainable_copy
from .checks import check_headlines
from .denoising import DENOISING, Denoiser
from .examples import collate
from .families.base import Recipe
from .folder import MODEL_FILES, START, WORK, Rotation, RunFolder
from .machine import tune_process
from .pushing import Pushing
from .start import build_start
from .stopping import FiniteLoss, Interruption, Stopwatch, TimeBudget
from .teaching import TAUGHT, teach
from .trainer import HeadlineTrainer
from .validation import Scorer, gains

logger = logging.getLogger(__name__)


def train(recipe: Recipe, callbacks: Sequence[TrainerCallback] = ()) -> dict[str, float]:
    """Train or resume, save the best model in `output_dir`, and return its figures."""
    folder = RunFolder(Path(recipe.training.output_dir or ""))
    with naming_any_full_disk(folder.path, "Free some, and the same command resumes"):
        return _train(recipe, folder, callbacks)


def _train(recipe: Recipe, folder: RunFolder, callbacks: Sequence[TrainerCallback]) -> dict[str, float]:
    args = recipe.training
    transformers.logging.disable_progress_bar()
    datasets.disable_progress_bars()
    pushing, interruption = Pushing(args, recipe.model.base), Interruption()
    tune_process(args)
    transformers.set_seed(args.seed)
    with args.main_process_first(local=args.save_on_each_node, desc="building the start of the run"):
        if args.should_save:
            build_start(folder, recipe)
    pushing.check_privacy(folder.path / START)
    teach(folder.path, recipe)

    trainer = load_trainer(folder, recipe, [*callbacks, interruption, pushing])
    start = trainable_copy(trainer.model) if args.start_rows or args.never_worse else {}
    checkpoint = args.resume_from_checkpoint or folder.last_checkpoint()
    if checkpoint and args.should_save:
        logger.info("Resuming from %s", checkpoint)
    with contextlib.redirect_stdout(sys.stderr):  # the trainer prints its progress
        with interruption.listening():
            results = trainer.train(checkpoint and str(checkpoint)).metrics | _kept_figures(trainer)
        if trainer.args.eval_strategy != "no":
            results |= _blend_and_compare(trainer, recipe, start, results)
    trainer.accelerator.wait_for_everyone()
    if args.should_save:
        _save(trainer, folder, results)
    # If DDP outlives the process group, freeing it can wait for ever on a thread that needs the GIL.
    trainer.model_wrapped = trainer.callback_handler.model = trainer.model
    trainer.accelerator.free_memory()
    trainer.end()
    pushing.finish()
    return results


def load_trainer(folder: RunFolder, recipe: Recipe, more: list[TrainerCallback]) -> HeadlineTrainer:
    start, args = folder.path / START, copy(recipe.training)
    callbacks = [FiniteLoss(), Stopwatch(), Rotation(folder, args.save_total_limit)]
    # Callbacks do these jobs. The token goes too, because trackers log the arguments.
    args.save_total_limit, args.push_to_hub, args.hub_token = None, False, None
    adapter, tokenizer = None, AutoTokenizer.from_pretrained(start)
    if (start / ADAPTER_BASE).exists():
        from ..inference.adapters import Adapter  # peft is slow to import

        adapter = Adapter.open(start)
    model = adapter.model if adapter else AutoModelForSeq2SeqLM.from_pretrained(start, **NO_HUB_KERNELS)
    for name, weight in model.named_parameters():
        weight.requires_grad &= not recipe.model.is_frozen(name)
    validation = {}
    if (start / "validation").exists():
        validation["eval_dataset"] = _load_rows(start / "validation").with_format("numpy")
        articles = ArticleTokenizer.for_model(tokenizer, model.config)
        validation["compute_metrics"] = Scorer(articles, _load_rows(start / "references")[:])
    else:
        args.eval_strategy, args.load_best_model_at_end = transformers.IntervalStrategy.NO, False
    if args.early_stopping_patience and args.load_best_model_at_end and args.eval_strategy != "no":
        callbacks.append(EarlyStoppingCallback(args.early_stopping_patience))
    if args.max_minutes:
        callbacks.append(TimeBudget(args.max_minutes))
    rows = [_load_rows(start / name) for name in ("train", TAUGHT) if (start / name).exists()]
    shape = (model.config.context_length, recipe.data.max_target_length)
    share = recipe.model.denoising_share
    return HeadlineTrainer(
        model=model,
        adapter=adapter,
        folder=folder,
        args=args,
        train_dataset=datasets.concatenate_datasets(rows).with_format("numpy"),
        denoiser=Denoiser(start / DENOISING, tokenizer, shape, share) if share else None,
        data_collator=partial(
            collate, pad_token_id=tokenizer.pad_token_id, shape=shape if args.compile_blocks else (0, 0)
        ),
        processing_class=tokenizer,
        callbacks=callbacks + more,
        **validation,
    )


def _load_rows(path: Path) -> Any:
    """Into memory, because Windows cannot delete a file that is mapped."""
    return datasets.load_from_disk(path, keep_in_memory=True)


def _kept_figures(trainer: HeadlineTrainer) -> dict[str, float]:
    """The run's length, and the validation of the weights that the trainer ended with."""
    state = trainer.state
    figures = {"minutes": round(trainer.pop_callback(Stopwatch).minutes, 2), "epochs": state.epoch}
    kept_step = state.best_global_step if trainer.args.load_best_model_at_end else state.global_step
    for entry in state.log_history:
        if entry["step"] == kept_step and "eval_loss" in entry:
            figures |= entry
    return figures


def _blend_and_compare(
    trainer: HeadlineTrainer, recipe: Recipe, start: Weights, results: dict[str, float]
) -> dict[str, float]:
    """Settle on the weights to save. Return their scores, beside those of the model that they started as."""
    args, scorer, before = trainer.args, trainer.compute_metrics, None
    if (earlier := recipe.model.earlier_model()) is not None:
        trainer.evaluate_headlines_of(earlier.to(args.device))
        before = scorer.latest
    if start:
        least = before.totals()["rougeL"] if before and args.never_worse else 0
        results = blend(trainer, start, results, least)
    elif before:
        results = trainer.evaluate()
    return results | (gains(before, scorer.latest, args.seed) if before else {})


def _save(trainer: HeadlineTrainer, folder: RunFolder, results: dict[str, float]) -> None:
    """The results come last, and say that the run is finished."""
    path = folder.path
    folder.record(*MODEL_FILES, RESULTS)
    trainer.save_weights(path)
    for weights in path.glob("*model.safetensors"):  # saved for their owner alone
        shutil.copymode(path / "config.json", weights)
    if (tried := path / START / "tried").exists():
        check_headlines(trainer.model, trainer.processing_class, _load_rows(tried)[:])
    write_json(path / RESULTS, results)
    folder.remove(*WORK)
