"""`Seq2SeqTrainer`, with Muon, our adapters, and a validation that searches as the saved model will."""

from contextlib import nullcontext
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from transformers import Seq2SeqTrainer

from ..errors import InputError
from ..modeling.base import IGNORED, HeadlineModel, shift_right
from ..provenance.origin import record_weights
from ..search.model_search import ModelSearch
from ..search.stock_search import pad
from ..writing.interfaces import Query
from .arguments import HeadlineTrainingArguments
from .denoising import Denoiser
from .examples import SimilarLengths
from .families.base import family_of
from .folder import RunFolder
from .losses import summed_loss
from .machine import compile_blocks
from .muon import MuonAdamW
from .stopping import NoValidationWhile, TimeBudget


class HeadlineTrainer(Seq2SeqTrainer):
    args: HeadlineTrainingArguments
    optimizer: torch.optim.Optimizer | None
    search: ModelSearch  # of the current validation
    baseline: Any = None  # a model that writes the headlines in place of the one that is trained

    def __init__(
        self, model: Any, adapter: Any, folder: RunFolder, denoiser: Denoiser | None, **kwargs: Any
    ) -> None:
        self.adapter = adapter  # the `Adapter` that is in the model
        self.folder, self.denoiser, self.family = folder, denoiser, family_of(model.config)
        self.is_stock = not isinstance(model, HeadlineModel)  # it scores its whole vocabulary
        use_cache = vars(model.config).get("use_cache")
        super().__init__(model, compute_loss_func=self._stock_loss if self.is_stock else None, **kwargs)
        self.label_smoother = None  # our models smooth: the stock way would spread over impossible tokens
        model.config.use_cache = use_cache  # which the trainer has set to False, and would be saved
        if use_cache is None:
            del model.config.use_cache
        if self.is_stock and self.args.bf16 and self.args.device.type == "cpu":
            model.set_attn_implementation("eager")  # the fused kernel's backward pass is slow in bfloat16
        if self.is_stock and self.args.compile_blocks:
            compile_blocks(model, self.args.per_device_train_batch_size)
        self.family.prepare(model)
        if denoiser:  # such a model writes no headlines yet, and must not use up the patience
            self.add_callback(NoValidationWhile(lambda: self.progress <= denoiser.share))

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None and self.args.muon:
            is_all_muon = self.adapter or self.args.muon_for_pretrained
            pretrained = {
                weight
                for name, weight in self.model.named_parameters()
                if not is_all_muon and self.family.is_pretrained(self.model.config, name)
            }
            self.optimizer = MuonAdamW(model or self.model, self.args, pretrained)
        return super().create_optimizer(model)

    @property
    def progress(self) -> float:
        """From 0 to 1. Under a time budget, a run stands where the steps or the minutes have got further."""
        spent = (one.spent for one in self.callback_handler.callbacks if isinstance(one, TimeBudget))
        return min(max([self.state.global_step / self.state.max_steps, *spent]), 1)

    def save_weights(self, path: Path) -> None:
        (self.adapter.save if self.adapter else self.model.save_pretrained)(path)
        self.processing_class.save_pretrained(path)
        record_weights(path, self.model)

    def save_model(self, output_dir: str, **_: Any) -> None:
        """The trainer begins each checkpoint with this."""
        if self.args.should_save:
            self.folder.record(Path(output_dir).name)
            self.save_weights(Path(output_dir))
        self.accelerator.wait_for_everyone()

    def load_weights(self, checkpoint: str) -> None:
        if self.adapter:
            self.adapter.load_weights(checkpoint)
            return
        # Not strictly, because a tied weight is saved under only one of its names.
        result = self.model.load_state_dict(load_file(Path(checkpoint, "model.safetensors")), strict=False)
        if result.unexpected_keys:
            raise InputError(f"{checkpoint} is of another model: it has {result.unexpected_keys[0]}")

    # The trainer has no public hook, and no callback, for loading weights or for ordering rows.

    def _load_from_checkpoint(self, checkpoint: str, model: Any = None) -> None:
        self.load_weights(checkpoint)

    def _load_best_model(self) -> None:
        self.load_weights(self.state.best_model_checkpoint)

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        args = self.args
        if args.train_sampling_strategy != "random":
            return super()._get_train_sampler(train_dataset)
        rows_a_step = args.train_batch_size * args.gradient_accumulation_steps * args.world_size
        seed = args.seed if args.data_seed is None else args.data_seed
        return SimilarLengths(self.train_dataset["length"][:], rows_a_step, seed)

    def get_batch_samples(self, rows: Any, count: int, device: torch.device) -> tuple[list[Any], Any]:
        """A step's batches, and what its summed loss is divided by."""
        if self.denoiser and self.progress < self.denoiser.share:
            draw = np.random.default_rng([self.args.seed, self.state.global_step, self.args.process_index])
            rows = (self.denoiser.batch(len(replaced["labels"]), draw) for replaced in rows)
        batches, tokens = super().get_batch_samples(rows, count, device)
        if not self.args.loss_per_row:
            return batches, tokens
        here = torch.tensor(sum(len(batch["labels"]) for batch in batches), device=device)
        return batches, self.accelerator.reduce(here, "sum")

    def compute_loss(self, model: Any, inputs: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if not self.is_stock:
            loss = super().compute_loss(model, inputs | {"loss_only": True}, *args, **kwargs)
            return loss + self._risk(inputs)
        given = {
            "input_ids": inputs["input_ids"],
            "attention_mask": inputs["attention_mask"],
            "decoder_input_ids": shift_right(inputs["labels"], self.model.generation_config),
            "use_cache": False,
            "labels": inputs,  # which the parent hands to `_stock_loss`
        }
        return super().compute_loss(model, given, *args, **kwargs)

    def _risk(self, inputs: dict[str, Any]) -> torch.Tensor | int:
        if not self.model.training or self.progress <= 1 - self.args.risk_share:
            return 0
        with self.accelerator.autocast():
            mean = self.family.risk(self.model, self.processing_class, inputs)
        return mean / self.current_gradient_accumulation_steps

    def _stock_loss(
        self, outputs: Any, batch: dict[str, Any], num_items_in_batch: Any = None
    ) -> torch.Tensor:
        """The stock classes average within each batch, so accumulation would multiply their loss."""
        with self.accelerator.autocast():
            total = summed_loss(
                self.model, outputs, batch, self.args.label_smoothing_factor * self.model.training
            )
        return total / (
            (batch["labels"] != IGNORED).sum() if num_items_in_batch is None else num_items_in_batch
        )

    def evaluate_headlines_of(self, baseline: Any) -> None:
        """Give `compute_metrics` another model's headlines, and log nothing."""
        self.baseline = baseline
        self.evaluation_loop(self.get_eval_dataloader(), "Validating the start")
        self.baseline = None

    def evaluation_loop(self, *args: Any, **kwargs: Any) -> Any:
        # The parent's way also gathers the rows that were repeated to fill every process's last batch.
        self.gather_function = self.accelerator.gather_for_metrics
        model = self.baseline or (deepcopy(self.adapter).merge() if self.adapter else self.model)
        self.search = ModelSearch(model.eval())
        self.search.refresh()
        return super().evaluation_loop(*args, **kwargs)

    @torch.no_grad()
    def prediction_step(self, model: Any, inputs: dict[str, Any], *_: Any, **__: Any) -> Any:
        """Search as the saved model will. The parent's way writes its own defaults into the model."""
        rows = zip(inputs["input_ids"].tolist(), inputs["attention_mask"].sum(1).tolist(), strict=True)
        with self.accelerator.autocast() if self.args.device.type == "cuda" else nullcontext():
            found = self.search([Query(ids[:length], {}) for ids, length in rows], {})
        tokens = pad([best[0].tokens for best in found], IGNORED).to(self.args.device)
        loss = None if self.baseline else self.compute_loss(model, inputs)
        return loss, tokens, inputs["labels"]
