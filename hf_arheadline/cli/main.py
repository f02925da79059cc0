"""Dispatch to a subcommand, and turn the faults that a user can mend into one line."""

import argparse
import importlib
import io
import logging
import os
import signal
import sys
import threading
from collections.abc import Sequence

from ..errors import InputError

# Each is a module beside this one with `main(argv)`, imported only when it is called.
COMMANDS = {
    "prepare": "clean, de-duplicate and split a corpus",
    "train": "train a model from a recipe",
    "generate": "write headlines for articles",
    "check": "test headlines against their articles",
    "evaluate": "score models and predictions against real headlines",
    "paper": "train the paper's five systems and write its table",
    "collect": "gather articles and headlines from news sites",
    "publish": "upload a model to the Hugging Face Hub, or export it",
    "serve": "start the editor's page and the HTTP API",
}


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="arheadline",
        description="Train, score and run models that write Arabic news headlines.",
        epilog="commands:\n" + "\n".join(f"  {name:10}{text}" for name, text in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help="see COMMAND --help")
    argv = list(sys.argv[1:] if argv is None else argv)
    command = parser.parse_args(argv[:1]).command

    logger = logging.getLogger("hf_arheadline")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that unfinished files are removed
    try:
        importlib.import_module(f".{command}", __package__).main(argv[1:])
    except BrokenPipeError:  # the reader has left, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        print(f"arheadline {command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
