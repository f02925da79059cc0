"""The keys that every recipe may hold. Those of the model are in `families/`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any, NamedTuple

import torch
from transformers import Seq2SeqTrainingArguments


class Range(NamedTuple):
    holds: Callable[[float], bool]
    description: str


POSITIVE = Range(lambda value: value > 0, "above 0")
SHARE = Range(lambda value: 0 <= value < 1, "from 0 to below 1")


def at_least(least: int) -> Range:
    return Range(lambda value: value >= least, f"at least {least}")


def key(default: Any, help: str, allowed: Range | None = None) -> Any:
    """A field that is also a flag. A family that has the same key again gives only its default."""
    return field(default=default, metadata={"help": help, "allowed": allowed})


@dataclass(frozen=True)
class DataArguments:
    train_data: list[str] | None = key(None, "Files, folders, a Hub data set id or a prepared folder.")
    validation_data: list[str] | None = key(None, "Left out, the latest training rows are held out.")
    article_column: str | None = key(None, "The column of articles, where it has no usual name.")
    headline_column: str | None = key(None, "The column of headlines, where it has no usual name.")
    date_column: str | None = key(None, "The column of dates, where it has no usual name.")
    source_column: str | None = key(None, "The column of sources, where it has no usual name.")
    encoding: str | None = key(None, "The encoding of text files, where it is not to be detected.")
    table: str | None = key(None, "The table of a database, or the sheet of a workbook, to read.")
    max_train_samples: int | None = key(None, "Train on a seeded sample of this many rows.", POSITIVE)
    max_eval_samples: int = key(1000, "Validate on at most this many rows.", POSITIVE)
    max_target_length: int = key(40, "The most tokens of a headline, learnt or written.", POSITIVE)
    training_source_length: int | None = key(None, "Read only so many tokens in training.", at_least(16))
    drop_least_copied: float = key(0.0, "Leave out this share of rows: those that copy the least.", SHARE)
    teacher: list[str] | None = key(None, "Models that write headlines for every passage, as further rows.")
    teacher_passages: int = key(5, "The most passages of an article, each from a sentence on.", POSITIVE)
    teacher_headlines: str | None = key(None, "A folder that keeps the teachers' headlines for later runs.")


@dataclass(frozen=True)
class LoraArguments:
    use_peft: bool = key(False, "Train a LoRA adapter, and leave the pretrained weights as they are.")
    lora_r: int | None = key(None, "The adapter's rank: 16, or 64 for a pointer model's words.", POSITIVE)
    lora_alpha: int | None = key(None, "Its scale times its rank: 32, or twice the rank for words.", POSITIVE)
    lora_dropout: float = key(0.05, "The share of a layer's inputs that its adapter drops.", SHARE)
    lora_target_modules: list[str] | None = key(None, "Endings of linear layers' names, or all-linear.")


@dataclass
class HeadlineTrainingArguments(Seq2SeqTrainingArguments):
    max_minutes: float | None = key(None, "A time budget, which the schedule is fitted to.", POSITIVE)
    early_stopping_patience: int = key(3, "Stop after this many validations without a gain; 0 never does.")
    muon: bool = key(False, "Train weight matrices with Muon and the rest with AdamW, in place of `optim`.")
    embedding_lr_factor: float = key(1.0, "With `muon`, embeddings learn this many times as fast.")
    pretrained_learning_rate: float = key(5e-5, "With `muon`, AdamW's rate for pretrained weights.", POSITIVE)
    muon_for_pretrained: bool = key(False, "With `muon`, train pretrained weights as new ones are trained.")
    risk_share: float = key(0.0, "The last share of the run, in which a pointer learns from ROUGE.", SHARE)
    start_rows: int = key(0, "Blend the starting weights back in, as if they were so many rows.", at_least(0))
    never_worse: bool = key(False, "Blend more of the start back in while validation is below the start's.")
    loss_per_row: bool = key(False, "Divide the summed loss by the batch's rows, and not by its tokens.")
    compile_blocks: bool = key(False, "On a GPU, compile a Transformer's layers, for batches of one shape.")
    paper_settings: bool = key(False, "Put the paper's settings in place of the recipe's.")
    cpu_threads: int | None = key(None, "Threads a process. Left out, they share all cores.", POSITIVE)
    overwrite: bool = key(False, "Start again in an output folder that holds an earlier run.")
    public: bool = key(False, "With `push_to_hub`, make a new repository public. Left out, it is private.")
    bf16: bool | None = key(None, "Mixed precision. Left out, it is on where the hardware has bf16.")
    # The defaults that differ from those of transformers.
    generation_num_beams: int | None = key(4, "Saved with the model.", POSITIVE)
    logging_nan_inf_filter: bool = key(
        False, "Hide losses that are not finite, where they should stop the run."
    )
    restore_callback_states_from_checkpoint: bool = key(True, "Resume the time budget and the patience too.")
    ddp_find_unused_parameters: bool | None = key(False, "Every weight takes part in every step.")
    remove_unused_columns: bool = key(False, "The collator chooses the columns.")
    dataloader_pin_memory: bool = key(False, "Batches are too small to gain from it.")

    def __post_init__(self) -> None:
        self.use_cpu: bool = self.use_cpu or not torch.accelerator.is_available()
        if self.bf16 is None:
            self.bf16 = not self.fp16 and _has_bf16(self.use_cpu)
        super().__post_init__()
        # With several GPUs in one process, each step would copy the layers.
        self.compile_blocks &= self.device.type == "cuda" and self.n_gpu == 1 and bool(find_spec("triton"))


def _has_bf16(on_cpu: bool) -> bool:
    """Emulated bf16 is slower than float32, so only real instructions count."""
    if on_cpu:
        capabilities = torch.cpu.get_capabilities()
        return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
    return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
