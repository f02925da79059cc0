"""One training run, from a recipe to a saved model."""

import contextlib
import json
import logging
import shutil
import sys
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

import datasets
import transformers
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, EarlyStoppingCallback

from .. import registration  # noqa: F401
from ..inference.auto import ADAPTER_BASE
from ..modeling.articles import ArticleTokenizer
from .blending import Weights, blend, trainable_copy
from .checks import check_headlines
from .examples import collate
from .families.base import Recipe
from .folder import RESULTS, WORK, last_checkpoint
from .machine import explaining_full_disk, tune_process
from .pushing import Pushing
from .start import START, build_start
from .stopping import FiniteLoss, Interruption, Stopwatch, TimeBudget
from .trainer import HeadlineTrainer
from .validation import Scorer, gains

logger = logging.getLogger(__name__)


def train(recipe: Recipe) -> dict[str, float]:
    """Train or resume, save the best model in `output_dir`, and return its figures."""
    folder = Path(recipe.training.output_dir or "")
    with explaining_full_disk(folder):
        return _train(recipe, folder)


def _train(recipe: Recipe, folder: Path) -> dict[str, float]:
    args = recipe.training
    transformers.logging.disable_progress_bar()
    datasets.disable_progress_bars()
    pushing = Pushing(args)
    tune_process(args)
    transformers.set_seed(args.seed)
    with args.main_process_first(local=args.save_on_each_node, desc="building the start of the run"):
        if args.should_save:
            build_start(folder, recipe)

    trainer = load_trainer(folder / START, recipe)
    args = trainer.args
    start = trainable_copy(trainer.model) if args.start_rows or args.never_worse else {}
    checkpoint = args.resume_from_checkpoint or last_checkpoint(folder)
    if checkpoint and args.should_save:
        logger.info("Resuming from %s", checkpoint)
    interruption = Interruption()
    trainer.add_callback(interruption)
    trainer.add_callback(pushing)
    with interruption.listening(), contextlib.redirect_stdout(sys.stderr):  # the trainer prints its progress
        results = trainer.train(checkpoint and str(checkpoint)).metrics

    state = trainer.state
    results |= {"minutes": round(trainer.pop_callback(Stopwatch).minutes, 2), "epochs": state.epoch}
    kept_step = state.best_global_step if args.load_best_model_at_end else state.global_step
    for entry in state.log_history:
        if entry["step"] == kept_step and "eval_loss" in entry:
            results |= entry
    if args.eval_strategy != "no":
        with contextlib.redirect_stdout(sys.stderr):
            results |= _blend_and_compare(trainer, recipe, start, results)
    trainer.accelerator.wait_for_everyone()
    if args.should_save:
        trainer.save_weights(folder)
        trainer.processing_class.save_pretrained(folder)
        for weights in folder.glob("*.safetensors"):  # saved for their owner alone
            shutil.copymode(folder / "config.json", weights)
        if (tried := folder / START / "tried").exists():
            check_headlines(trainer.model, trainer.processing_class, datasets.load_from_disk(tried)[:])
        (folder / WORK / RESULTS).write_text(json.dumps(results, indent=2) + "\n")
        (folder / WORK / RESULTS).replace(folder / RESULTS)
        shutil.rmtree(folder / WORK, ignore_errors=True)
    # If DDP outlives the process group, freeing it can wait for ever on a thread that needs the GIL.
    trainer.model_wrapped = trainer.callback_handler.model = trainer.model
    trainer.accelerator.free_memory()
    trainer.end()
    pushing.finish()
    return results


def load_trainer(start: Path, recipe: Recipe) -> HeadlineTrainer:
    args = copy(recipe.training)
    # `Pushing` uploads in the trainer's place. Every checkpoint pickles the arguments, so the token goes.
    args.push_to_hub, args.hub_token = False, None
    adapter, tokenizer = None, AutoTokenizer.from_pretrained(start)
    if (start / ADAPTER_BASE).exists():
        from ..inference.adapters import Adapter  # peft is slow to import

        adapter = Adapter.open(start)
    model = adapter.model if adapter else AutoModelForSeq2SeqLM.from_pretrained(start)
    for name, weight in model.named_parameters():
        weight.requires_grad &= not recipe.model.is_frozen(name)
    callbacks: list[Any] = [FiniteLoss(), Stopwatch()]
    validation = {}
    if (start / "validation").exists():
        references = datasets.load_from_disk(start / "references")[:]
        validation["eval_dataset"] = datasets.load_from_disk(start / "validation").with_format("numpy")
        articles = ArticleTokenizer.for_model(tokenizer, model.config)
        validation["compute_metrics"] = Scorer(articles, references)
    else:
        args.eval_strategy, args.load_best_model_at_end = transformers.IntervalStrategy.NO, False
    if args.early_stopping_patience and args.load_best_model_at_end and args.eval_strategy != "no":
        callbacks.append(EarlyStoppingCallback(args.early_stopping_patience))
    if args.max_minutes:
        callbacks.append(TimeBudget(args.max_minutes))
    return HeadlineTrainer(
        model=model,
        adapter=adapter,
        args=args,
        train_dataset=datasets.load_from_disk(start / "train").with_format("numpy"),
        data_collator=partial(collate, pad_token_id=tokenizer.pad_token_id),
        processing_class=tokenizer,
        callbacks=callbacks,
        **validation,
    )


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
