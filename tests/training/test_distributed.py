import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from accelerate.commands.config.config_args import load_config_from_file
from safetensors.torch import load_file

from hf_arheadline.cli.main import main

RECIPES = Path(__file__).parents[2] / "recipes"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_two_processes_train_and_score_as_one_does(train_arguments, tmp_path):
    keys = {"dropout": 0, "word_dropout": 0, "max_train_samples": 64, "max_eval_samples": 7}
    keys |= {"per_device_eval_batch_size": 2, "load_best_model_at_end": False}
    assert main(["train", *train_arguments(tmp_path / "one", **keys)]) == 0
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes=2"]
    launch += ["--main_process_ip=127.0.0.1", f"--main_process_port={free_port()}", RECIPES / "train.py"]
    arguments = train_arguments(tmp_path / "two", per_device_train_batch_size=8, **keys)
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    done = subprocess.run([*launch, *arguments], capture_output=True, text=True, env=environment, timeout=120)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Building the model") == 1

    one, two = (load_file(tmp_path / name / "model.safetensors") for name in ("one", "two"))
    assert one["generator_bias"].abs().max() > 0.01
    torch.testing.assert_close(two, one, atol=1e-4, rtol=0)
    one, two = (json.loads((tmp_path / name / "train_results.json").read_text()) for name in ("one", "two"))
    for figure in ("eval_rougeL", "eval_bleu", "eval_words", "eval_distinct_pct"):
        assert two[figure] == one[figure]


@pytest.mark.parametrize(("name", "processes"), [("one-gpu", 1), ("multi-gpu", 2), ("multi-machine", 16)])
def test_accelerate_reads_the_launch_configs(name, processes):
    assert load_config_from_file(str(RECIPES / "accelerate" / f"{name}.yaml")).num_processes == processes
