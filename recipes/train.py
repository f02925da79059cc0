"""For `accelerate launch recipes/train.py RECIPE ...`, with the arguments of `arheadline train`."""

import sys

from hf_arheadline.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
