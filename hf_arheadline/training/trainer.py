"""`Seq2SeqTrainer`, with a quicker validation, Muon, and a schedule that can follow the clock."""

from collections.abc import Callable
from typing import Any

import torch
from transformers import Seq2SeqTrainer

from .arguments import HeadlineTrainingArguments
from .examples import SimilarLengths
from .muon import MuonAdamW
from .stopping import TimeBudget


class HeadlineTrainer(Seq2SeqTrainer):
    args: HeadlineTrainingArguments
    optimizer: torch.optim.Optimizer | None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_smoother = None  # the model smooths: the stock way would spread over impossible tokens
        del self.model.config.use_cache  # which the trainer has set to False, and would be saved

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None and self.args.muon:
            self.optimizer = MuonAdamW(model or self.model, self.args, self.args.embedding_lr_factor)
        return super().create_optimizer(model)

    def create_scheduler(self, num_training_steps: int, optimizer: Any = None) -> Any:
        """Under a time budget, the schedule stands where the steps or the minutes have got further."""
        scheduler = super().create_scheduler(num_training_steps, optimizer)
        budgets = [
            callback for callback in self.callback_handler.callbacks if isinstance(callback, TimeBudget)
        ]

        def hurried(factor: Callable[..., float]) -> Callable[[int], float]:
            return lambda step: factor(max(step, min(budgets[0].spent, 1) * num_training_steps))

        if budgets and isinstance(scheduler, torch.optim.lr_scheduler.LambdaLR):
            scheduler.lr_lambdas = list(map(hurried, scheduler.lr_lambdas))
        return scheduler

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        args = self.args
        if args.train_sampling_strategy != "random":
            return super()._get_train_sampler(train_dataset)
        rows_a_step = args.train_batch_size * args.gradient_accumulation_steps * args.world_size
        seed = args.seed if args.data_seed is None else args.data_seed
        return SimilarLengths(self.train_dataset["length"][:], rows_a_step, seed)

    def compute_loss(self, model: Any, inputs: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        return super().compute_loss(model, inputs | {"loss_only": True}, *args, **kwargs)

    def evaluation_loop(self, *args: Any, **kwargs: Any) -> Any:
        # The parent's way also gathers the rows that were repeated to fill every process's last batch.
        self.gather_function = self.accelerator.gather_for_metrics
        return super().evaluation_loop(*args, **kwargs)

    @torch.no_grad()
    def prediction_step(self, model: Any, inputs: dict[str, Any], *_: Any, **__: Any) -> Any:
        """Search as the saved model will. The parent's way writes its own defaults into the model."""
        inputs = self._prepare_inputs(inputs)
        tokens = self.model.generate(inputs["input_ids"], attention_mask=inputs["attention_mask"])
        return model(**inputs, loss_only=True).loss, tokens, inputs["labels"]
