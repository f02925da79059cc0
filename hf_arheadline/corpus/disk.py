"""Write files and folders that appear only once they are whole, and say which one a full disk stopped."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from ..errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_ROOM_IN_WORDS = ("No space left", "disk space", "quota exceeded")
_FULL = 1 << 20  # free bytes


@contextmanager
def naming_full_disk(target: object, advice: str = "free some space and try again") -> Iterator[None]:
    """The system's own message for a full disk names no file."""
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise InputError(f"cannot write {target}: {os.strerror(error.errno).lower()}; {advice}") from error


@contextmanager
def naming_any_full_disk(folder: Path, advice: str) -> Iterator[None]:
    """For work that other libraries do. Each has its own error, and torch's does not even name the cause."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if folder.exists() and shutil.disk_usage(folder).free < _FULL:
            raise InputError(f"no space is left for {folder}. {advice}") from error
        if any(sign in f"{error} {error.__cause__}" for sign in _NO_ROOM_IN_WORDS):
            raise InputError(f"no space is left for {folder} or for temporary files. {advice}") from error
        raise


def naming_full_tmpdir(copied: str) -> AbstractContextManager[None]:
    target = f"a copy of {copied} in {tempfile.gettempdir()}"
    return naming_full_disk(target, "free some space, or set TMPDIR")


@contextmanager
def temporary_folder(copied: str) -> Iterator[Path]:
    """Yield an empty folder under TMPDIR. `copied` names what goes into it, for when the disk is full."""
    with naming_full_tmpdir(copied), tempfile.TemporaryDirectory(prefix="arheadline-") as scratch:
        yield Path(scratch)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """Yield a hidden, empty folder on the same disk as `path`, and remove it afterwards."""
    parent = path.resolve().parent
    with naming_full_disk(path):
        parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".arheadline-", dir=parent) as scratch:
            yield Path(scratch)


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a path to write to. If the block succeeds, that file replaces `path` and takes its mode."""
    with scratch_beside(path) as scratch:
        yield (new := scratch / path.name)
        if path.exists():
            shutil.copymode(path, new)
        new.replace(path.resolve())


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder. If the block succeeds, it replaces `path`, whose old content is deleted."""
    target = path.resolve()
    with scratch_beside(path) as scratch:
        new, old = scratch / "new", scratch / "old"
        new.mkdir()
        yield new
        try:
            if target.exists():
                target.rename(old)
            new.rename(target)
        finally:
            if old.exists() and not target.exists():  # stopped between the two steps
                old.rename(target)
