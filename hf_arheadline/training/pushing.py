"""`--push_to_hub`: publish checkpoints as they are saved, and the model at the end.

It stands in for the trainer's own pushing, which would upload logs, pickles and a card with local paths.
"""

import logging
import shlex
import tempfile
from pathlib import Path
from threading import Thread
from typing import Any

from transformers import TrainerCallback

from ..errors import InputError
from ..publishing.card import CardOptions
from ..publishing.export import export
from ..publishing.hub import Repository
from .arguments import HeadlineTrainingArguments

logger = logging.getLogger(__name__)


class Pushing(TrainerCallback):
    """Does nothing unless it is asked for, and acts only in the first process."""

    def __init__(self, args: HeadlineTrainingArguments, base: str | None) -> None:
        """Open the repository, so that a missing token or permission shows before any work is done."""
        self.folder, self.repository = Path(args.output_dir or ""), None
        self.sending: Thread | None = None
        if not args.push_to_hub:
            return
        if args.hub_strategy not in ("every_save", "end"):
            raise InputError("hub_strategy must be every_save or end: an optimiser's state is never uploaded")
        if args.public and args.hub_private_repo:
            raise InputError("public and hub_private_repo contradict each other")
        if args.process_index == 0:
            name, public = args.hub_model_id or self.folder.resolve().name, args.hub_private_repo is False
            self.repository = Repository(name, public or args.public, args.hub_token, args.hub_revision)
            if base:
                self.check_privacy(Path(base))
            self.repository.open()

    def check_privacy(self, model: Path) -> None:
        """Refuse now what every upload of the run would be refused for."""
        if self.repository:
            self.repository.check_privacy(model)

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        # The run's last checkpoint is followed at once by its model.
        if self.repository is None or args.hub_strategy == "end" or state.global_step >= state.max_steps:
            return
        if self.sending and self.sending.is_alive():
            if not args.hub_always_push:
                return
            self.sending.join()
        step = state.global_step
        try:
            copy = _exported(self.folder / f"checkpoint-{step}", self.repository)  # before it is rotated away
        except (InputError, OSError) as error:
            logger.warning("Checkpoint %d is not uploaded: %s", step, error)
            return
        self.sending = Thread(target=_send_checkpoint, args=(copy, self.repository, step), daemon=True)
        self.sending.start()

    def finish(self) -> None:
        """Upload the saved model, after any checkpoint that is still on its way."""
        if self.repository is None:
            return
        if self.sending:
            self.sending.join()
        try:
            with _exported(self.folder, self.repository) as copy:
                self.repository.upload(Path(copy), "Upload the model")
        except (InputError, OSError) as error:
            branch = ["--revision", self.repository.branch] if self.repository.branch else []
            again = shlex.join(["arheadline", "publish", str(self.folder), self.repository.id, *branch])
            raise InputError(f"{error}. The model is saved; upload it with: {again}") from error
        logger.info("Published %s", self.repository.url)


def _exported(source: Path, repository: Repository) -> tempfile.TemporaryDirectory[str]:
    copy = tempfile.TemporaryDirectory(prefix="arheadline-")
    export(source, Path(copy.name), CardOptions(repository.id))
    return copy


def _send_checkpoint(copy: tempfile.TemporaryDirectory[str], repository: Repository, step: int) -> None:
    try:
        with copy as folder:
            repository.upload(Path(folder), f"Upload the checkpoint of step {step}")
    except InputError as error:
        logger.warning("Checkpoint %d is not uploaded: %s", step, error)
