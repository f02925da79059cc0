"""Run the benchmarks on a quiet machine. Each prints its figures as lines of JSON."""

import argparse
import json
import tempfile
from pathlib import Path

import torch
import transformers

from hf_arheadline import STARTER

from . import controls, generation, scale, serving, training

PARTS = {
    "training": training,
    "generation": generation,
    "scale": scale,
    "serving": serving,
    "controls": controls,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--train_data", nargs="+", required=True)
parser.add_argument("--validation_data", required=True)
parser.add_argument("--test_data", required=True)
parser.add_argument(
    "--model", default=STARTER, help="a folder; for generation, a BART's (default: the starter)"
)
parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
parser.add_argument("--threads", type=int, default=torch.get_num_threads(), help="for every system alike")
args = parser.parse_args()

torch.set_num_threads(args.threads)
transformers.logging.disable_progress_bar()
with tempfile.TemporaryDirectory() as scratch:
    for name in (name for name in PARTS if name in args.only):
        for figures in PARTS[name].measure(args, Path(scratch)):
            print(json.dumps({"part": name, "threads": args.threads, **figures}), flush=True)
