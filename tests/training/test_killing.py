"""`kill -9` at chosen moments of a real process, and then the same command."""

import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file

from hf_arheadline.cli.main import main

# One interpreter forks a run for each moment, which spares importing torch again and again.
KILLER = """
import os, signal, sys, torch
from hf_arheadline.cli.main import main
import hf_arheadline.cli.train

torch.set_num_threads(1)
folder, moments, arguments = sys.argv[1], sys.argv[2].split(), sys.argv[3:]
for number, moment in enumerate(moments):
    if os.fork() == 0:
        event, name = moment.split(":")

        def kill(now, details):
            is_due = now == event and name in str(details[0])
            if is_due and (event != "open" or details[2] & os.O_ACCMODE):
                if event == "open":  # as if the file had been made, and nothing written yet
                    os.close(os.open(details[0], os.O_CREAT))
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(kill)
        os._exit(main(["train", *arguments, f"--output_dir={folder}/{number}"]))
    assert os.waitstatus_to_exitcode(os.wait()[1]) == -signal.SIGKILL, moment
"""
MOMENTS = [
    "open:recipe.yaml",
    "os.rename:start.partial",
    "open:checkpoint-15/trainer_state.json",
    "open:checkpoint-30/tokenizer_config.json",
    "shutil.rmtree:checkpoint-",
    "open:checkpoint-30/trainer_state.json",
    "os.rename:train_results.json",
]


@pytest.fixture(scope="module")
def killed(tmp_path_factory, train_arguments):
    folder = tmp_path_factory.mktemp("killed")
    arguments = train_arguments(folder / "whole", cpu_threads=1)
    subprocess.run([sys.executable, "-c", KILLER, folder, " ".join(MOMENTS), *arguments], check=True)
    assert main(["train", *arguments]) == 0
    return folder


@pytest.mark.parametrize("number", range(len(MOMENTS)), ids=MOMENTS)
def test_a_killed_run_ends_with_the_weights_of_a_whole_one(killed, train_arguments, number):
    assert main(["train", *train_arguments(killed / str(number), cpu_threads=1)]) == 0
    resumed, whole = (load_file(killed / name / "model.safetensors") for name in (str(number), "whole"))
    torch.testing.assert_close(resumed, whole, atol=0, rtol=0)
