"""The time to a good pointer model, against three epochs of the stock BART on the same rows."""

import contextlib
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from transformers import DataCollatorForSeq2Seq, Seq2SeqTrainer, Seq2SeqTrainingArguments

from hf_arheadline.corpus.preparing import load_prepared
from hf_arheadline.corpus.reading import read_rows
from hf_arheadline.evaluation.metrics import score
from hf_arheadline.inference.batches import headlines_for
from hf_arheadline.inference.loading import load_pipeline
from hf_arheadline.modeling.articles import QuickTokenizer
from hf_arheadline.modeling.configuration import HeadlineConfig
from hf_arheadline.training.examples import tokenize

from .commands import run_command
from .peers import SOURCE_LENGTH, bart_tokenizer, stock_bart


def measure(args: Namespace, scratch: Path) -> Iterator[dict[str, Any]]:
    """Ours is timed as a whole command, with its vocabulary and validation. BART's is `train()` alone."""
    prepared, model = scratch / "prepared", scratch / "pointer"
    splits = ("--validation_data", args.validation_data, "--test_size", 0)
    run_command("prepare", *args.train_data, *splits, "--output", prepared, threads=args.threads)

    keys = ("--train_data", prepared, "--output_dir", model, "--num_train_epochs", 3)
    ours = run_command("train", "pointer", *keys, threads=args.threads)
    rows, headlines = zip(*headlines_for(load_pipeline(str(model)), read_rows([args.test_data])), strict=True)
    scores = score(headlines, [row.headline for row in rows])
    rate = json.loads((model / "train_results.json").read_bytes())["train_samples_per_second"]
    yield {
        "system": "pointer",
        **ours,
        "examples_a_second": rate,
        "rougeL": scores["rougeL"],
        "bleu": scores["bleu"],
    }

    pairs = load_prepared(prepared).splits["train"]
    tokenizer = bart_tokenizer(pairs["article"])
    bart = stock_bart(tokenizer)
    trainer = Seq2SeqTrainer(
        bart,
        Seq2SeqTrainingArguments(str(scratch / "stock"), per_device_train_batch_size=32, use_cpu=True),
        DataCollatorForSeq2Seq(tokenizer, bart),
        tokenize(
            pairs, QuickTokenizer(tokenizer, HeadlineConfig(context_length=SOURCE_LENGTH)), target_length=40
        ),
    )
    with contextlib.redirect_stdout(sys.stderr):
        stock = trainer.train().metrics
    yield {
        "system": "stock BART",
        "seconds": stock["train_runtime"],
        "examples_a_second": stock["train_samples_per_second"],
    }
    yield {"share_of_barts_time": round(ours["seconds"] / stock["train_runtime"], 3)}
