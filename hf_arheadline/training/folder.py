"""The output folder of a run: whose it is, where to resume, and what in it may be deleted."""

import json
import logging
import re
import shutil
import zipfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import yaml
from safetensors import SafetensorError, safe_open
from transformers import TrainerCallback

from ..errors import InputError
from ..provenance.records import RECIPE, RESULTS, STATE
from ..publishing.files import ADAPTER_FILES, SETTINGS
from .recipe import with_defaults

RECORD = ".written"  # holds an empty file at the path of each thing that training has written
# These hold the articles' tokens, and are removed when the run is finished.
START, PARTIAL_START, FINGERPRINT = "work/start", "work/start.partial", "work/fingerprint"
TEACHER_HEADLINES = "work/teacher_headlines"  # which outlast a run that stops before its first checkpoint
WORK = (TEACHER_HEADLINES, START, PARTIAL_START, FINGERPRINT)
MODEL_FILES = ("model.safetensors", "tokenizer.json", *SETTINGS, *ADAPTER_FILES)
_CHECKPOINT = re.compile(r"checkpoint-(\d+)")
_TRAINER_FILE = re.compile(r"(optimizer|scheduler|scaler)\.pt|rng_state(_\d+)?\.pth|training_args\.bin")
_HEADER = "# Written by arheadline train, which takes this file as a recipe.\n"
# These may change when a run is resumed. Data is compared by its content.
_FREE_KEYS = {"output_dir", "train_data", "validation_data", "cpu_threads", "disable_tqdm", "report_to"}
logger = logging.getLogger(__name__)


class RunFolder:
    """Training records each name before it writes there, and deletes nothing that it has not recorded."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self, recipe: dict[str, Any], overwrite: bool) -> None:
        """Refuse a folder that this run may neither fill nor continue in."""
        path = self.path
        if not (path / RECORD).is_dir() and path.exists():
            self._adopt()
        if overwrite:
            return
        if RESULTS in self._recorded() and (path / RESULTS).exists():
            raise InputError(f"{path} holds a finished model. Name another --output_dir, or pass --overwrite")
        if not (self.last_checkpoint() and (path / RECIPE).exists()):
            return
        before = with_defaults(yaml.safe_load((path / RECIPE).read_bytes()))
        # Other keys follow from the start, so a change of that is the one to name.
        if (start := before.get("model_name_or_path")) and start != recipe.get("model_name_or_path"):
            raise InputError(
                f"cannot resume {path}, which started from another model. "
                f"Give --model_name_or_path {start}, or pass --overwrite to start again"
            )
        if changes := [
            f"{name} was {before.get(name)} and is now {recipe.get(name)}"
            for name in sorted({*before, *recipe} - _FREE_KEYS)
            if before.get(name) != recipe.get(name)
        ]:
            raise InputError(f"cannot resume {path}: {'; '.join(changes)}. Pass --overwrite to start again")

    def claim(self, recipe: dict[str, Any], fingerprint: str, overwrite: bool) -> None:
        """Make the folder ready to resume where it has a checkpoint, and to start afresh where not."""
        mark, whole = self.path / FINGERPRINT, [] if overwrite else self.checkpoints()
        if whole:
            if mark.exists() and mark.read_text() != fingerprint:
                raise InputError(
                    f"cannot resume {self.path}: its data was different. Pass --overwrite to start again"
                )
            self.remove(*set(filter(_CHECKPOINT.fullmatch, self._recorded())) - {one.name for one in whole})
            _check_undamaged(whole)
        else:
            self.remove(*self._recorded() - (set() if overwrite else {TEACHER_HEADLINES}))
            self.record(RECIPE)
            text = _HEADER + yaml.safe_dump(recipe, allow_unicode=True)
            (self.path / RECIPE).write_bytes(text.encode(errors="backslashreplace"))
        self.record(*WORK)
        mark.parent.mkdir(exist_ok=True)
        if not mark.exists():
            mark.write_text(fingerprint)

    def record(self, *names: str) -> None:
        """Call this before writing. Something of the user's that stands in the way gets another name."""
        for name in sorted(set(names) - self._recorded()):
            if self._files(name):
                others = (self.path / f"{name}.kept-{number}" for number in count(1))
                kept = (self.path / name).rename(next(other for other in others if not other.exists()))
                logger.warning("Training did not write %s, and has renamed it to %s", self.path / name, kept)
            self._mark(name)

    def remove(self, *names: str) -> None:
        for name in sorted(self._recorded().intersection(names)):
            for path in self._files(name):
                shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
            if name in WORK or _CHECKPOINT.fullmatch(name):
                with suppress(OSError):  # it stays if the user has put something in it
                    (self.path / Path(name).parts[0]).rmdir()
            (self.path / RECORD / name).unlink()

    def checkpoints(self) -> list[Path]:
        """From the earliest. The trainer writes its state last, so one whose saving was cut has none."""
        steps = {}
        for name in filter(_CHECKPOINT.fullmatch, self._recorded()):
            with suppress(OSError, ValueError):
                steps[json.loads((self.path / name / STATE).read_bytes())["global_step"]] = self.path / name
        return [steps[step] for step in sorted(steps)]

    def last_checkpoint(self) -> Path | None:
        return next(reversed(self.checkpoints()), None)

    def _recorded(self) -> set[str]:
        record = self.path / RECORD
        return {mark.relative_to(record).as_posix() for mark in record.rglob("*") if mark.is_file()}

    def _mark(self, name: str) -> None:
        (mark := self.path / RECORD / name).parent.mkdir(parents=True, exist_ok=True)
        mark.touch()

    def _files(self, name: str) -> list[Path]:
        """What stands under a name. In a checkpoint, that is only the files that a trainer writes."""
        path = self.path / name
        if not (_CHECKPOINT.fullmatch(name) and path.is_dir() and not path.is_symlink()):
            return [path] if path.exists() else []
        ours = [one for one in path.iterdir() if one.name in MODEL_FILES or _TRAINER_FILE.fullmatch(one.name)]
        # The state goes first, so that a checkpoint whose deletion was cut does not pass for whole.
        return [*path.glob(STATE), *ours]

    def _adopt(self) -> None:
        """A run without a record is known by its recipe together with its results or its fingerprint."""
        path, names = self.path, {one.name for one in self.path.iterdir()}
        if not names:
            return
        has_recipe = RECIPE in names and (path / RECIPE).read_bytes().startswith(_HEADER.encode())
        if not (has_recipe and (names == {RECIPE} or RESULTS in names or (path / FINGERPRINT).is_file())):
            raise InputError(
                f"{path} holds files that are not from a training run. Name another --output_dir"
            )
        saved = (RESULTS, *MODEL_FILES) if RESULTS in names else WORK
        for name in (*filter(_CHECKPOINT.fullmatch, names), *saved, RECIPE):
            if (path / name).exists():
                self._mark(name)


class Rotation(TrainerCallback):
    """Keep `save_total_limit` checkpoints. The trainer's own way deletes any folder with a similar name."""

    def __init__(self, folder: RunFolder, limit: int | None) -> None:
        self.folder, self.limit = folder, limit

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if args.should_save and self.limit and self.limit > 0:
            names = [checkpoint.name for checkpoint in self.folder.checkpoints()]
            others = [name for name in names[:-1] if name != Path(state.best_model_checkpoint or "").name]
            self.folder.remove(*others[: max(0, len(names) - self.limit)])

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if args.should_save and self.limit == 1 and state.best_model_checkpoint:
            best = Path(state.best_model_checkpoint).name
            self.folder.remove(*(one.name for one in self.folder.checkpoints() if one.name != best))


def _check_undamaged(checkpoints: list[Path]) -> None:
    """Name a file that was damaged after it was saved, as by a copy that stopped."""
    for file in (file for checkpoint in checkpoints for file in checkpoint.iterdir()):
        try:
            if file.suffix == ".safetensors":
                safe_open(file, "pt")
            elif file.suffix in (".pt", ".pth"):
                zipfile.ZipFile(file).close()
        except (SafetensorError, zipfile.BadZipFile) as error:
            raise InputError(f"{file} is damaged. Delete {file.parent} to go on without it") from error
