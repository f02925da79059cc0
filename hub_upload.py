"""`python hub_upload.py MODEL REPO_ID`, with the arguments of `arheadline publish`."""

import sys

from hf_arheadline.cli.main import main

if __name__ == "__main__":
    sys.exit(main(["publish", *sys.argv[1:]]))
