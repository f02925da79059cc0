"""Several headlines for an article that really differ."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .writer import Headline, Job, Writer

POOL_BEAMS = 12


def suggest(writer: Writer, jobs: Sequence[Job], count: int, settings: dict[str, Any]) -> None:
    """Give every job up to `count` headlines. The first is the one that it would get alone."""
    if not jobs:
        return
    beams = max(2, settings.get("num_beams") or writer.model.generation_config.num_beams or 1)
    writer.write(jobs, settings | {"num_beams": beams}, scored=True)
    wide = settings | {"num_beams": POOL_BEAMS, "num_return_sequences": POOL_BEAMS}
    for guarded in (False, *[True] * (count - 1)):
        if not (jobs := [job for job in jobs if len(job.headlines) < count]):
            break
        for job in jobs:
            job.guard = replace(job.guard, unlike=[headline.text for headline in job.headlines])
        found = writer.search(jobs, wide, jobs[0].guard.controls.opening, scored=True, guarded=guarded)
        gained = [_take_different(job, pool, count) for job, pool in zip(jobs, found, strict=True)]
        jobs = [job for job, took in zip(jobs, gained, strict=True) if took or not guarded]


def _take_different(job: Job, pool: list[Headline], count: int) -> bool:
    before = len(job.headlines)
    for headline in pool:
        if len(job.headlines) < count and job.guard.accepts(headline.text):
            job.headlines.append(headline)
            job.guard = replace(job.guard, unlike=[*job.guard.unlike, headline.text])
    return len(job.headlines) > before
