"""Why a request is not served."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """Becomes `{"error": reason, "code": code}`. The page translates by the code."""

    def __init__(self, status: int, code: str, reason: str) -> None:
        super().__init__(reason)
        self.status, self.code = status, code


class Seats:
    """Lets so many requests in at once, and turns the next away in place of queueing it."""

    def __init__(self, count: int) -> None:
        self.count, self.taken = count, 0

    @contextmanager
    def take(self) -> Iterator[None]:
        if self.taken >= self.count:
            raise Refusal(503, "busy", "the server is busy; try again shortly")
        self.taken += 1
        try:
            yield
        finally:
            self.taken -= 1
