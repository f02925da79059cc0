"""A bounded queue that joins waiting requests with the same settings into one call of the model."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from .refusals import ConcurrencyLimit
from .schema import Settings

Result = list[dict[str, Any]]  # an article's headlines
Run = Callable[[list[str], Settings], Awaitable[list[Result]]]
REFILL_SECONDS = 0.0007  # how long to wait for the next batch to fill, per request of the last one


@dataclass(eq=False)
class _Part:
    """Some of one request's articles."""

    articles: list[str]
    settings: Settings
    done: asyncio.Future[list[Result]]


class BatchQueue:
    """`size` says how many articles a batch with some settings may have."""

    def __init__(
        self, run: Run, size: Callable[[Settings], int], max_requests: int, workers: int = 1
    ) -> None:
        self.run, self.size, self.workers = run, size, workers
        self.requests = ConcurrencyLimit(max_requests)
        self._waiting: list[_Part] = []
        self._arrival = asyncio.Event()

    async def write(self, articles: list[str], settings: Settings) -> list[Result]:
        """A long request goes to the back of the queue after each batch, and leaves it if it is cancelled."""
        results: list[Result] = []
        size = self.size(settings)
        with self.requests.admit():
            for start in range(0, len(articles), size):
                part = _Part(articles[start : start + size], settings, asyncio.Future())
                self._waiting.append(part)
                self._arrival.set()
                try:
                    results += await part.done
                finally:
                    if part in self._waiting:
                        self._waiting.remove(part)
        return results

    async def work(self) -> None:
        """Serve the queue until cancelled."""
        await asyncio.gather(*(self._work() for _ in range(self.workers)))

    async def _work(self) -> None:
        while True:
            await self._until_waiting(1)
            await self._serve(batch := self._take())
            # Clients that were answered together come back together. A lone client is never kept waiting.
            if len(batch) > 1:
                with suppress(TimeoutError):
                    async with asyncio.timeout(REFILL_SECONDS * len(batch)):
                        await self._until_waiting(len(batch))

    async def _until_waiting(self, count: int) -> None:
        while len(self._waiting) < count:
            self._arrival.clear()
            await self._arrival.wait()

    def _take(self) -> list[_Part]:
        settings = self._waiting[0].settings
        batch: list[_Part] = []
        # Even batches cost less than a large one beside several small ones.
        room, share = self.size(settings), math.ceil(self.requests.active / self.workers)
        for part in list(self._waiting):
            if part.settings == settings and len(part.articles) <= room and len(batch) < share:
                self._waiting.remove(part)
                batch.append(part)
                room -= len(part.articles)
        return batch

    async def _serve(self, batch: list[_Part]) -> None:
        try:
            results = await self.run([text for part in batch for text in part.articles], batch[0].settings)
        except Exception as error:
            if len(batch) > 1:  # one request's fault must not fail the others
                for part in batch:
                    await self._serve([part])
            elif not batch[0].done.cancelled():
                batch[0].done.set_exception(error)
            return
        for part in batch:
            own, results = results[: len(part.articles)], results[len(part.articles) :]
            if not part.done.cancelled():
                part.done.set_result(own)
