"""How fast one GPU trains the teacher, writes its headlines and trains the starter.

    python -m benchmarks.gpu --train_data CORPUS

Give it a prepared folder of at least 20,000 articles. Each figure is printed as a line of JSON.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path
from typing import Any

import pyarrow.parquet
import torch
from transformers import TrainerCallback

import hf_arheadline

ARTICLES, PASSAGES = 20_000, 3
DENOISING_SHARE = 0.4


class Rates(TrainerCallback):
    """Times the second half of each stage, by when everything is compiled."""

    def __init__(self, steps: int) -> None:
        switch = int(DENOISING_SHARE * steps)
        self.stages = {"denoising": (switch // 2, switch), "headlines": ((switch + steps) // 2, steps)}
        self.times: dict[int, float] = {}

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if any(state.global_step in steps for steps in self.stages.values()):
            torch.get_device_module(args.device).synchronize()
            self.times[state.global_step], self.batch = time.perf_counter(), args.train_batch_size

    def figures(self) -> dict[str, float]:
        return {"batch": self.batch} | {
            f"{name}_rows_a_second": round(
                self.batch * (last - first) / (self.times[last] - self.times[first]), 1
            )
            for name, (first, last) in self.stages.items()
        }


def train(recipe: str, steps: int, **keys: Any) -> None:
    rates, began = Rates(steps), time.perf_counter()
    keys |= {
        "eval_strategy": "no",
        "save_strategy": "no",
        "load_best_model_at_end": False,
        "report_to": "none",
    }
    hf_arheadline.train(recipe, callbacks=[rates], max_steps=steps, denoising_share=DENOISING_SHARE, **keys)
    report(recipe, **rates.figures(), seconds_in_all=round(time.perf_counter() - began))


def report_writing(folder: Path) -> None:
    """From when the teacher was loaded until the last part was on disk."""
    began, *times = sorted(file.stat().st_mtime for file in folder.iterdir())
    headlines = pyarrow.parquet.read_table(list(folder.glob("*.parquet")))["headline"].to_pylist()
    rate, kept = len(headlines) / (times[-1] - began), sum(map(bool, headlines))
    report(
        "writing",
        passages=len(headlines),
        kept=kept,
        passages_a_second=round(rate, 1),
        first_part_after=round(times[0] - began, 1),
    )


def report(part: str, **figures: float) -> None:
    device = torch.cuda.get_device_name() if torch.cuda.is_available() else "cpu"
    print(json.dumps({"part": part, "device": device, **figures}), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu", description=__doc__)
    parser.add_argument("--train_data", nargs="+", required=True)
    parser.add_argument("--teacher_encoder", help="in place of the recipe's")
    parser.add_argument("--student_encoder", help="in place of the recipe's")
    parser.add_argument("--teacher_steps", type=int, default=500, help="enough for it to end its headlines")
    parser.add_argument("--student_steps", type=int, default=150)
    parser.add_argument("--articles", type=int, default=ARTICLES)
    parser.add_argument("--output_dir", help="keep the models there")
    args = parser.parse_args()
    data = {"train_data": args.train_data, "max_train_samples": args.articles}
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.output_dir or scratch
        teacher, headlines, student = (Path(folder, name) for name in ("teacher", "headlines", "student"))
        train(
            "teacher", args.teacher_steps, model_name_or_path=args.teacher_encoder, output_dir=teacher, **data
        )
        data |= {"teacher": teacher, "teacher_headlines": headlines, "teacher_passages": PASSAGES}
        train(
            "starter", args.student_steps, model_name_or_path=args.student_encoder, output_dir=student, **data
        )
        report_writing(headlines)


if __name__ == "__main__":
    main()
