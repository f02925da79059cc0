"""Run the benchmarks on a quiet machine. Each prints its figures as lines of JSON."""

import argparse
import json
import tempfile
from pathlib import Path

import torch
import transformers

from . import generation, scale, serving, training, trust

PARTS = {"training": training, "generation": generation, "scale": scale, "serving": serving, "trust": trust}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--train_data", nargs="+", required=True)
parser.add_argument("--validation_data", required=True)
parser.add_argument("--test_data", required=True)
parser.add_argument("--model", help="a pointer model (default: the one that the training part makes)")
parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
parser.add_argument("--threads", type=int, default=torch.get_num_threads(), help="for every system alike")
args = parser.parse_args()
if not args.model and "training" not in args.only:
    parser.error("without the training part, name a --model")

torch.set_num_threads(args.threads)
transformers.logging.disable_progress_bar()
with tempfile.TemporaryDirectory() as scratch:
    args.model = args.model or f"{scratch}/pointer"
    for name in (name for name in PARTS if name in args.only):
        for figures in PARTS[name].measure(args, Path(scratch)):
            print(json.dumps({"part": name, "threads": args.threads, **figures}), flush=True)
