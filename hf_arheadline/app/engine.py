"""The model behind two queues, so that a file or a call for suggestions never holds up plain requests."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any

from ..writing.cleaning import clean_article
from ..writing.guards import new_words
from .batching import BatchQueue, Result
from .limits import MAX_CHARACTERS, MAX_QUICK_REQUESTS, MAX_SLOW_REQUESTS
from .refusals import Refusal
from .schema import CONTROLS, Settings

BATCH_SIZE = 32
# Any other setting may have an article searched many times over, or at length.
_QUICK_SETTINGS = {
    "max_words",
    "max_characters",
    "opening",
    "guards",
    "max_length",
    "max_new_tokens",
    "early_stopping",
}
_WARM_UP = "افتتحت البلدية مكتبة عامة جديدة في وسط المدينة تضم أربعين ألف كتاب."


class Engine:
    def __init__(self, pipeline: Any) -> None:
        self.pipeline = pipeline
        # A compiled search leaves the GIL free, so that one batch is tokenised while another is searched.
        # Any other model gets one thread, on which the queues take turns.
        is_compiled = pipeline.warm_up()
        workers = min(2, pipeline.cores.count()) if is_compiled else 1
        self._threads = ThreadPoolExecutor(workers + 1 if is_compiled else 1, "model")
        self.quick = BatchQueue(self._run, lambda _: BATCH_SIZE, MAX_QUICK_REQUESTS, workers)
        self.slow = BatchQueue(self._run, _slow_batch_size, MAX_SLOW_REQUESTS)
        self._write([_WARM_UP], {})

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        workers = [asyncio.create_task(queue.work()) for queue in (self.quick, self.slow)]
        try:
            yield
        finally:
            for worker in workers:
                worker.cancel()

    async def write(self, articles: list[str], settings: Settings) -> list[Result]:
        self.check(settings)
        is_small = len(articles) <= BATCH_SIZE and sum(map(len, articles)) <= MAX_CHARACTERS
        is_quick = is_small and _QUICK_SETTINGS.issuperset(settings)
        return await (self.quick if is_quick else self.slow).write(articles, settings)

    def check(self, settings: Settings) -> None:
        """Refuse what this model cannot do, before it waits for a turn."""
        beams = settings.get("num_beams") or self.pipeline.defaults.get("num_beams") or 1
        if (count := settings.get("num_return_sequences", 1)) > beams:
            raise Refusal(422, "invalid", f"num_return_sequences is above num_beams, which is {beams}")
        if count > 1 and "num_suggestions" in settings:
            raise Refusal(422, "invalid", "pass num_suggestions or num_return_sequences, not both")
        if self.pipeline.writer is None and (
            names := [n for n in (*CONTROLS, "guards", "headline_set") if n in settings]
        ):
            raise Refusal(422, "no_controls", f"{names[0]} needs a model that arheadline has trained")

    async def _run(self, articles: list[str], settings: Settings) -> list[Result]:
        return await asyncio.get_running_loop().run_in_executor(
            self._threads, self._write, articles, settings
        )

    def _write(self, articles: list[str], settings: Settings) -> list[Result]:
        if self.pipeline.writer is None and "num_suggestions" in settings:
            return self._best_beams(articles, **settings)
        try:
            return list(self.pipeline(iter(articles), batch_size=len(articles), **settings))
        except ValueError as error:  # how settings are refused, such as more suggestions than beams
            if not settings:
                raise
            raise Refusal(422, "invalid", str(error)) from error

    def _best_beams(self, articles: list[str], num_suggestions: int, **settings: Any) -> list[Result]:
        """Suggestions from a model that was trained elsewhere, for which the pipeline makes none."""
        beams = {"num_beams": num_suggestions, "num_return_sequences": num_suggestions}
        return [
            [
                {"summary_text": text, "score": None, "new_words": new_words(text, clean_article(article))}
                for text in dict.fromkeys(headline["summary_text"] for headline in result)
            ]
            for article, result in zip(articles, self._write(articles, settings | beams), strict=True)
        ]


def _slow_batch_size(settings: Settings) -> int:
    """Small enough that an editor's request waits behind a file for a moment only."""
    suggestions = settings.get("num_suggestions")
    return max(1, BATCH_SIZE // 4 // suggestions) if suggestions else BATCH_SIZE
