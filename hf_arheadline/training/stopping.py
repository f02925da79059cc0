"""Callbacks that decide when a run validates, and that end it: at its time budget, a signal or a NaN."""

import math
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread
from time import monotonic
from typing import Any

import torch
from transformers import TrainerCallback, TrainerControl, TrainerState, TrainingArguments
from transformers.trainer_callback import ExportableState

from ..errors import InputError


def _largest_of_all_processes(value: float, args: TrainingArguments) -> float:
    """Processes that disagreed on when to stop would wait for one another for ever."""
    if args.world_size == 1:
        return value
    shared = torch.tensor(value, dtype=torch.float32, device=args.device)
    torch.distributed.all_reduce(shared, torch.distributed.ReduceOp.MAX)
    return shared.item()


class TimeBudget(TrainerCallback, ExportableState):
    """Count the minutes of training, across resumptions, and stop when they are spent."""

    def __init__(self, minutes: float) -> None:
        self.minutes = minutes
        self.spent = 0.0  # as a share of the budget

    def on_train_begin(self, args: Any, state: Any, control: Any, lr_scheduler: Any, **_: Any) -> None:
        """Let the schedule follow whichever is further on: the steps or the clock."""
        self.began = monotonic() - self.spent * self.minutes * 60
        self.is_compiling = args.compile_blocks

        def by_the_clock(factor: Callable[..., float]) -> Callable[[int], float]:
            return lambda step: factor(max(step, min(self.spent, 1) * state.max_steps))

        if isinstance(lr_scheduler, torch.optim.lr_scheduler.LambdaLR):
            lr_scheduler.lr_lambdas = list(map(by_the_clock, lr_scheduler.lr_lambdas))

    def on_step_end(self, args: TrainingArguments, state: Any, control: TrainerControl, **_: Any) -> None:
        if self.is_compiling:  # which would use up the warm-up in one step
            self.began, self.is_compiling = monotonic() - self.spent * self.minutes * 60, False
        self.spent = _largest_of_all_processes((monotonic() - self.began) / (self.minutes * 60), args)
        if self.spent >= 1:
            control.should_training_stop = True
            # By epochs, the end of this one brings the last validation and checkpoint.
            control.should_evaluate |= args.eval_strategy == "steps"
            control.should_save |= args.save_strategy == "steps"

    def state(self) -> dict[str, Any]:
        return {"args": {"minutes": self.minutes}, "attributes": {"spent": self.spent}}


class Stopwatch(TrainerCallback, ExportableState):
    """The trainer's own `train_runtime` counts only since the last resumption."""

    minutes = 0.0

    def on_train_begin(self, *_: Any, **__: Any) -> None:
        self.began = monotonic() - self.minutes * 60

    def on_step_end(self, *_: Any, **__: Any) -> None:
        self.minutes = (monotonic() - self.began) / 60

    def state(self) -> dict[str, Any]:
        return {"args": {}, "attributes": {"minutes": self.minutes}}


class Interruption(TrainerCallback):
    """On Ctrl-C or SIGTERM, finish the step, save it and only then stop."""

    def __init__(self) -> None:
        self.signalled = False

    @contextmanager
    def listening(self) -> Iterator[None]:
        def note(*_: Any) -> None:
            self.signalled = True

        numbers = (signal.SIGINT, signal.SIGTERM) if current_thread() is main_thread() else ()
        handlers = {number: signal.signal(number, note) for number in numbers}
        try:
            yield
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)

    def on_step_end(
        self, args: TrainingArguments, state: TrainerState, control: TrainerControl, **_: Any
    ) -> None:
        # The last step of an epoch has a validation to come, which a resumed run would miss.
        in_mid_epoch = bool((state.epoch or 0) % 1) and not control.should_training_stop
        if _largest_of_all_processes(self.signalled, args) and in_mid_epoch:
            control.should_save = True

    def on_save(self, args: TrainingArguments, state: Any, control: TrainerControl, **_: Any) -> None:
        if _largest_of_all_processes(self.signalled, args) and not control.should_training_stop:
            raise KeyboardInterrupt


class NoValidationWhile(TrainerCallback):
    def __init__(self, condition: Callable[[], bool]) -> None:
        self.condition = condition

    def on_step_end(self, args: Any, state: Any, control: TrainerControl, **_: Any) -> None:
        if self.condition():
            control.should_evaluate = False

    on_epoch_end = on_step_end


class FiniteLoss(TrainerCallback):
    def on_log(self, args: Any, state: TrainerState, control: Any, logs: Any = None, **_: Any) -> None:
        if not all(math.isfinite(logs.get(name, 0)) for name in ("loss", "eval_loss", "train_loss")):
            raise InputError(f"the loss is not finite at step {state.global_step}. Lower the --learning_rate")
