"""`Seq2SeqTrainer`, with a quicker validation, Muon, and a schedule that can follow the clock."""

from collections.abc import Callable
from contextlib import nullcontext
from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from transformers import Seq2SeqTrainer

from ..modeling.base import IGNORED
from ..modeling.configuration import HeadlineConfig, PointerConfig
from ..modeling.metadata import Metadata
from .arguments import HeadlineTrainingArguments
from .examples import SimilarLengths
from .muon import MuonAdamW
from .risk import risk
from .stopping import TimeBudget


class HeadlineTrainer(Seq2SeqTrainer):
    args: HeadlineTrainingArguments
    optimizer: torch.optim.Optimizer | None
    searcher: Any  # the model that writes the validation's headlines

    def __init__(self, model: Any, adapter: Any = None, **kwargs: Any) -> None:
        self.adapter = adapter  # the `Adapter` that is in the model
        self.is_stock = not isinstance(model.config, HeadlineConfig)
        use_cache = getattr(model.config, "use_cache", None)
        super().__init__(model, compute_loss_func=self._stock_loss if self.is_stock else None, **kwargs)
        self.label_smoother = None  # our models smooth: the stock way would spread over impossible tokens
        model.config.use_cache = use_cache  # which the trainer has set to False, and would be saved
        if use_cache is None:
            del model.config.use_cache
        if self.is_stock and self.args.bf16 and self.args.device.type == "cpu":
            model.set_attn_implementation("eager")  # the fused kernel's backward pass is slow in bfloat16
        for name, weight in model.named_parameters():
            if name in (model._keys_to_ignore_on_save or ()):  # sinusoids, which loading leaves trainable
                weight.requires_grad_(False)
        if (
            model.config.model_type == "marian"
            and (table := model.get_input_embeddings().weight).requires_grad
        ):
            # The vector that the decoder starts from stays zero, although the output layer shares it.
            padding = torch.tensor(model.config.pad_token_id, device=table.device)
            table.register_hook(lambda gradient: gradient.index_fill(0, padding, 0))

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None and self.args.muon:
            pretrained = set() if self.adapter else _pretrained_weights(self.model)
            self.optimizer = MuonAdamW(model or self.model, self.args, pretrained)
        return super().create_optimizer(model)

    def create_scheduler(self, num_training_steps: int, optimizer: Any = None) -> Any:
        scheduler = super().create_scheduler(num_training_steps, optimizer)

        def hurried(factor: Callable[..., float]) -> Callable[[int], float]:
            return lambda step: factor(self._progress(step, num_training_steps) * num_training_steps)

        if self.args.max_minutes and isinstance(scheduler, torch.optim.lr_scheduler.LambdaLR):
            scheduler.lr_lambdas = list(map(hurried, scheduler.lr_lambdas))
        return scheduler

    def _progress(self, step: int, steps: int) -> float:
        """Under a time budget, a run stands where the steps or the minutes have got further."""
        budgets = (
            callback for callback in self.callback_handler.callbacks if isinstance(callback, TimeBudget)
        )
        return max([step / steps, *(min(budget.spent, 1) for budget in budgets)])

    def save_weights(self, folder: str | Path) -> None:
        (self.adapter.save if self.adapter else self.model.save_pretrained)(folder)

    def _save(self, output_dir: str, state_dict: Any = None) -> None:
        if not self.adapter:
            super()._save(output_dir, state_dict)
        elif self.args.should_save:
            self.adapter.save(output_dir)
            self.processing_class.save_pretrained(output_dir)

    def _load_from_checkpoint(self, checkpoint: str, model: Any = None) -> None:
        if self.adapter:
            self.adapter.load_weights(checkpoint)
        else:
            super()._load_from_checkpoint(checkpoint, model)

    def _load_best_model(self) -> None:
        if self.adapter:
            self.adapter.load_weights(self.state.best_model_checkpoint)
        else:
            super()._load_best_model()

    def _issue_warnings_after_load(self, result: Any) -> None:
        """A tied weight is saved under one of its names, and is not missing under the others."""
        distinct = dict(self.model.named_parameters()) | dict(self.model.named_buffers())
        missing = [name for name in result.missing_keys if name in distinct]
        super()._issue_warnings_after_load(result._replace(missing_keys=missing))

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        args = self.args
        if args.train_sampling_strategy != "random":
            return super()._get_train_sampler(train_dataset)
        rows_a_step = args.train_batch_size * args.gradient_accumulation_steps * args.world_size
        seed = args.seed if args.data_seed is None else args.data_seed
        return SimilarLengths(self.train_dataset["length"][:], rows_a_step, seed)

    def _get_num_items_in_batch(self, batches: list[Any], device: torch.device) -> Any:
        if self.args.loss_per_row:
            batches = [{"labels": batch["labels"][:, :1]} for batch in batches]
        return super()._get_num_items_in_batch(batches, device)

    def compute_loss(self, model: Any, inputs: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        if not self.is_stock:
            loss = super().compute_loss(model, inputs | {"loss_only": True}, *args, **kwargs)
            return loss + self._risk(inputs)
        config = self.model.generation_config
        tokens = F.pad(inputs["labels"][:, :-1], (1, 0), value=config.decoder_start_token_id)
        tokens = tokens.masked_fill(tokens == IGNORED, config.pad_token_id)
        inputs = inputs | {"decoder_input_ids": tokens, "use_cache": False}
        return super().compute_loss(model, inputs, *args, **kwargs)

    def _risk(self, inputs: dict[str, Any]) -> torch.Tensor | int:
        is_due = self.model.training and isinstance(self.model.config, PointerConfig)
        if (
            not is_due
            or self._progress(self.state.global_step, self.state.max_steps) <= 1 - self.args.risk_share
        ):
            return 0
        with self.accelerator.autocast():
            mean = risk(self.model, self.processing_class, inputs["input_ids"], inputs["labels"])
        return mean / self.current_gradient_accumulation_steps

    def _stock_loss(self, outputs: Any, labels: torch.Tensor, num_items_in_batch: Any = None) -> torch.Tensor:
        """The stock classes average within each batch, so accumulation would multiply their loss."""
        total = F.cross_entropy(
            outputs.logits.flatten(0, 1).float(),
            labels.flatten(),
            reduction="sum",
            label_smoothing=self.args.label_smoothing_factor * self.model.training,
        )
        return total / ((labels != IGNORED).sum() if num_items_in_batch is None else num_items_in_batch)

    def evaluation_loop(self, *args: Any, **kwargs: Any) -> Any:
        # The parent's way also gathers the rows that were repeated to fill every process's last batch.
        self.gather_function = self.accelerator.gather_for_metrics
        self.searcher = self.model
        if self.adapter and self.adapter.lora.target_parameters:  # whose table is rebuilt at every lookup
            self.searcher = deepcopy(self.adapter).merge().eval()
        return super().evaluation_loop(*args, **kwargs)

    @torch.no_grad()
    def prediction_step(self, model: Any, inputs: dict[str, Any], *_: Any, **__: Any) -> Any:
        """Search as the saved model will. The parent's way writes its own defaults into the model."""
        inputs = self._prepare_inputs(inputs)
        with self.accelerator.autocast() if self.args.device.type == "cuda" else nullcontext():
            tokens = self.searcher.generate(
                input_ids=inputs["input_ids"], attention_mask=inputs["attention_mask"]
            )
        return self.compute_loss(model, inputs), tokens, inputs["labels"]


def _pretrained_weights(model: Any) -> set[torch.nn.Parameter]:
    """Those that came from another checkpoint, which the rate of new weights would wreck."""
    is_all = Metadata.of(model.config).pretrained_decoder
    return {
        weight
        for name, weight in model.named_parameters()
        if (is_all or "encoder.reader." in name) and "crossattention" not in name
    }
