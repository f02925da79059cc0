"""Why a request is not served."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """The reason is in English. The page words its own message from the code and the details."""

    def __init__(self, status: int, code: str, reason: str, **details: object) -> None:
        super().__init__(reason)
        self.status, self.code, self.details = status, code, details

    def body(self) -> dict[str, object]:
        return {"error": str(self), "code": self.code, **self.details}


class ConcurrencyLimit:
    """Counts the requests in progress, and refuses one past the maximum instead of queueing it."""

    def __init__(self, maximum: int) -> None:
        self.maximum, self.active = maximum, 0

    @contextmanager
    def admit(self) -> Iterator[None]:
        if self.active >= self.maximum:
            raise Refusal(503, "busy", "the server is busy; try again shortly")
        self.active += 1
        try:
            yield
        finally:
            self.active -= 1
