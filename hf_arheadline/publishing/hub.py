"""Talk to the Hub, and turn each way in which that fails into one message."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from json import JSONDecodeError
from pathlib import Path
from typing import Any

from huggingface_hub import (
    CommitInfo,
    CommitOperationAdd,
    CommitOperationDelete,
    HfApi,
    ModelCard,
    get_token,
    snapshot_download,
)
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, RevisionResolutionError
from huggingface_hub.utils import httpx, validate_repo_id

from ..bundled import model_path
from ..errors import InputError
from ..inference.checkpoints import check_model
from ..provenance.privacy import vocabulary_leak
from .card import name_repository
from .files import ADAPTER_FILES, CARD, MODEL_FILES

logger = logging.getLogger(__name__)


class Repository:
    """Making one checks what can be checked without the network. `public` is asked of a new one."""

    def __init__(
        self, repo_id: str, public: bool, token: str | None = None, branch: str | None = None
    ) -> None:
        check_repo_id(repo_id)
        if not (token := (token or get_token() or "").strip()):
            raise InputError("no Hub token: run `hf auth login`, or set HF_TOKEN to a token that may write")
        if not (token.isascii() and token.isprintable()):  # the client's own error would print it
            raise InputError("the Hub token has characters that no token has; copy it again")
        self.id, self.is_public, self.branch, self.api = repo_id, public, branch, HfApi(token=token)

    def check_privacy(self, folder: Path) -> None:
        if self.is_public and (leak := vocabulary_leak(folder)):
            raise InputError(f"not uploading to {self.id} as a public repository: {leak}")

    def publish(self, folder: Path, message: str | None = None, **commit: Any) -> CommitInfo:
        """The Hub checks the card first, so that a mistyped licence leaves no empty repository."""
        self.check_privacy(folder)
        with _explaining_errors("the Hub did not accept the card"), _optional_call():
            ModelCard.load(folder / CARD, ignore_metadata_errors=True).validate()
        self.open()
        name_repository(folder, self.id)
        return self.upload(folder, message or "Upload the model", **commit)

    def open(self) -> None:
        """Create it where it is new, and make sure that the token may write to it."""
        with _explaining_errors(f"cannot open {self.id} on the Hub"):
            self.url = self.api.create_repo(self.id, private=not self.is_public, exist_ok=True)
            self.id = self.url.repo_id  # with its owner
            with _optional_call():
                self.api.auth_check(self.id, write=True)
            if self.branch:
                self.api.create_branch(self.id, branch=self.branch, exist_ok=True)
            with _optional_call():
                if self.api.model_info(self.id).private is self.is_public:
                    self.is_public = not self.is_public
                    visibility = "public" if self.is_public else "private"
                    logger.warning("%s exists, and stays %s", self.id, visibility)

    def upload(self, folder: Path, message: str, **commit: Any) -> CommitInfo:
        """One commit, so that the repository holds the old model or the new one and never a mixture."""
        self.check_privacy(folder)
        files = {file.name: file for file in sorted(folder.iterdir())}
        with _explaining_errors(f"the upload to {self.id} failed"):
            stale = []  # an earlier model's files would be loaded in place of the new ones
            with _optional_call():
                for file in self.api.model_info(self.id, revision=self.branch).siblings or ():
                    name = file.rfilename
                    if name not in files and any(fnmatch(name, one) for one in MODEL_FILES + ADAPTER_FILES):
                        stale.append(CommitOperationDelete(name))
            added = [CommitOperationAdd(name, file) for name, file in files.items()]
            return self.api.create_commit(
                self.id, [*added, *stale], commit_message=message, revision=self.branch, **commit
            )


def check_repo_id(repo_id: str) -> None:
    try:
        validate_repo_id(repo_id)
    except HFValidationError as error:
        raise InputError(f"{repo_id!r} is not a repository id, such as my-name/my-model") from error


def local_folder(model: str) -> Path:
    """The folder itself, or a download of a Hub model without its code."""
    check_model(model := model_path(model))
    if Path(model).exists():
        return Path(model)
    with _explaining_errors(f"cannot download {model}"):
        return Path(snapshot_download(model, allow_patterns=[*MODEL_FILES, *ADAPTER_FILES, CARD]))


@contextmanager
def _optional_call() -> Iterator[None]:
    """A mirror may lack a call that is only a precaution."""
    try:
        yield
    except HfHubHTTPError as error:
        if error.response.status_code not in (404, 405, 501):
            raise


@contextmanager
def _explaining_errors(failure: str) -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, OSError, RuntimeError, ValueError, RevisionResolutionError) as error:
        raise InputError(f"{failure}: {_reason(error)}") from error


def _reason(error: BaseException) -> str:
    if isinstance(error, HfHubHTTPError):
        status = error.response.status_code
        advice = {
            401: "the token was not accepted; run `hf auth login`, or check HF_TOKEN",
            403: "the token has no permission; check the owner's name, and that the token may write",
            404: "no such repository or owner",
        }.get(status, "try again later" if status >= 500 or status == 429 else "the request was refused")
        said = f": {' '.join(error.server_message.split())[:200]}" if error.server_message else ""
        return f"{advice} (the Hub answered {status}{said})"
    if isinstance(error, httpx.TransportError):
        return f"the connection failed; try again ({error or type(error).__name__})"
    if isinstance(error, JSONDecodeError):  # as a proxy's error page
        return "the Hub's answer could not be read; try again later"
    # The client wraps what goes wrong with a large file.
    if isinstance(error, RuntimeError) and error.__cause__:
        return _reason(error.__cause__)
    return " ".join(str(error).split())
