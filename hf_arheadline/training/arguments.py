"""Every key that a recipe may hold."""

from dataclasses import dataclass, field
from typing import Any, Literal

import torch
from transformers import Seq2SeqTrainingArguments

from ..modeling.configuration import PointerConfig

_SEARCH = "architecture length_penalty no_repeat_ngram_size"
_NEW = f"{_SEARCH} vocab_size fold_spelling max_source_length hidden_size encoder_layers dropout"
_COPYING = "word_dropout copy_emphasis copy_share"
_TABLES = "context_length generator_size forms_per_token embedding_rows"
_POINTER = f"{_NEW} {_COPYING} {_TABLES} controls intermediate_size"
_RECURRENT = f"{_NEW} tokenizer_type tokenizer_file decoder_layers"
_ENCODER = "model_name_or_path keep_layers freeze_encoder"
# The keys of `ModelArguments` that each architecture takes.
KEYS = {
    "pointer": _POINTER,
    "warm-pointer": f"{_POINTER} {_ENCODER}",
    "bert2bert": f"{_SEARCH} {_ENCODER} trim_vocabulary max_source_length dropout",
    "seq2seq": _RECURRENT,
    "attention": _RECURRENT,
    "copynet": _RECURRENT,
    "transformer": f"{_RECURRENT} num_attention_heads intermediate_size",
    "trained": f"{_SEARCH} {_COPYING} model_name_or_path dropout max_source_length",
}
PRETRAINED = ("warm-pointer", "bert2bert", "trained")  # the others start from scratch


def key(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass
class DataArguments:
    train_data: list[str] | None = key(None, "Files, folders, a Hub data set id or a prepared folder.")
    validation_data: list[str] | None = key(None, "Left out, the latest training rows are held out.")
    article_column: str | None = key(None, "The column of articles, where it has no usual name.")
    headline_column: str | None = key(None, "The column of headlines, where it has no usual name.")
    date_column: str | None = key(None, "The column of dates, where it has no usual name.")
    source_column: str | None = key(None, "The column of sources, where it has no usual name.")
    encoding: str | None = key(None, "The encoding of text files, where it is not to be detected.")
    max_train_samples: int | None = key(None, "Train on a seeded sample of this many rows.")
    max_eval_samples: int = key(1000, "Validate on at most this many rows.")
    max_target_length: int = key(40, "The most tokens of a headline, in training and in generation.")
    teacher: list[str] | None = key(None, "Models that write headlines for every passage, as further rows.")
    teacher_passages: int = key(5, "The most passages of an article, which start at its first sentences.")
    teacher_headlines: str | None = key(None, "A file that keeps the teachers' headlines for later runs.")


@dataclass
class ModelArguments:
    architecture: str = key("pointer", f"One of {', '.join(KEYS)}.")
    model_name_or_path: str = key(None, "The folder or Hub id of the model or encoder to start from.")
    keep_layers: int | None = key(None, "Keep only the first layers of a pretrained encoder.")
    freeze_encoder: bool = key(False, "Leave the pretrained encoder's weights as they are.")
    trim_vocabulary: bool = key(True, "Keep only the pieces that the corpus has, and single characters.")
    tokenizer_type: Literal["bpe", "sentencepiece", "words"] = key("bpe", "What learns the vocabulary.")
    tokenizer_file: str | None = key(None, "A SentencePiece .model file, in place of a learnt vocabulary.")
    vocab_size: int = key(PointerConfig.vocab_size, "The most tokens in the vocabulary.")
    controls: bool = key(False, "Learn the control tokens for style, length and a required word.")
    fold_spelling: bool = key(False, "Fold hamza, taa marbuta and alif maqsura. Headlines are folded too.")
    max_source_length: int = key(
        PointerConfig.max_source_length, "The tokens at the top of the article that the encoder reads."
    )
    context_length: int = key(
        PointerConfig.context_length, "The tokens in which the model counts how often each word returns."
    )
    generator_size: int = key(
        PointerConfig.generator_size, "The tokens that can be written freely. All others are copied."
    )
    forms_per_token: int = key(
        PointerConfig.forms_per_token, "The forms in which a word can be copied, its own included."
    )
    embedding_rows: int = key(
        PointerConfig.embedding_rows, "The vectors from which those of the tokens are summed."
    )
    hidden_size: int = key(PointerConfig.hidden_size, "The width of the network: a multiple of 8.")
    intermediate_size: int = key(PointerConfig.intermediate_size, "The width of the feed-forward layers.")
    encoder_layers: int = key(PointerConfig.encoder_layers, "The depth of the encoder.")
    decoder_layers: int = key(2, "The depth of the decoder.")
    num_attention_heads: int = key(PointerConfig.num_attention_heads, "A divisor of hidden_size.")
    dropout: float = key(PointerConfig.dropout, "The share of activations dropped in training.")
    word_dropout: float = key(
        PointerConfig.word_dropout, "The share of the article's tokens hidden in training."
    )
    copy_emphasis: float = key(
        PointerConfig.copy_emphasis, "Higher values give less weight to headlines unlike their article."
    )
    copy_share: float | None = key(None, "How much of a headline to copy. Left out, it follows the corpus.")
    length_penalty: float = key(1.0, "Saved with the model. Higher values give longer headlines.")
    no_repeat_ngram_size: int = key(2, "Saved with the model. No run of so many tokens is written twice.")


@dataclass
class LoraArguments:
    use_peft: bool = key(False, "Train a LoRA adapter, and leave the pretrained weights as they are.")
    lora_r: int = key(16, "The adapter's rank. For a pointer model's word vectors, 64.")
    lora_alpha: int = key(32, "The output's scale, times the rank. For word vectors, twice the rank.")
    lora_dropout: float = key(0.05, "The share of a linear layer's inputs that its adapter drops.")
    lora_target_modules: list[str] | None = key(None, "Endings of linear layers' names, or all-linear.")


@dataclass
class HeadlineTrainingArguments(Seq2SeqTrainingArguments):
    max_minutes: float | None = key(None, "A wall-clock budget. The schedule is compressed to end in it.")
    early_stopping_patience: int = key(3, "Stop after this many validations without a gain; 0 never does.")
    muon: bool = key(False, "Train weight matrices with Muon and the rest with AdamW, in place of `optim`.")
    embedding_lr_factor: float = key(1.0, "With `muon`, embeddings learn this many times as fast.")
    pretrained_learning_rate: float = key(5e-5, "With `muon`, AdamW's rate for pretrained weights.")
    risk_share: float = key(0.0, "The last share of the run, in which a pointer also learns from its ROUGE.")
    start_rows: int = key(0, "At the end, blend the starting weights back in, as if they were so many rows.")
    loss_per_row: bool = key(False, "Divide the summed loss by the batch's rows, and not by its tokens.")
    paper_settings: bool = key(False, "Put the paper's settings in place of the recipe's.")
    cpu_threads: int | None = key(None, "Threads a process. Left out, the processes share all cores.")
    overwrite: bool = key(False, "Start again in an output folder that holds an earlier run.")
    public: bool = key(False, "With `push_to_hub`, make a new repository public. Left out, it is private.")
    bf16: bool | None = key(None, "Mixed precision. Left out, it is on where the hardware has bf16.")
    # The defaults that differ from those of transformers.
    generation_num_beams: int | None = key(4, "Saved with the model.")
    logging_nan_inf_filter: bool = key(
        False, "Hide losses that are not finite, where they should stop the run."
    )
    restore_callback_states_from_checkpoint: bool = key(True, "Resume the time budget and the patience too.")
    ddp_find_unused_parameters: bool | None = key(False, "Every weight takes part in every step.")
    dataloader_pin_memory: bool = key(False, "Batches are too small to gain from it.")

    def __post_init__(self) -> None:
        self.use_cpu: bool = self.use_cpu or not torch.accelerator.is_available()
        if self.bf16 is None:
            self.bf16 = not self.fp16 and _has_bf16(self.use_cpu)
        super().__post_init__()


def _has_bf16(on_cpu: bool) -> bool:
    """Emulated bf16 is slower than float32, so only real instructions count."""
    if on_cpu:
        capabilities = torch.cpu.get_capabilities()
        return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
    return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
