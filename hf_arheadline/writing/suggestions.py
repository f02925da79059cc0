"""Several headlines for an article that really differ.

The beams of one search are mostly one headline with small changes. So the model is also asked for other
lengths and styles, and where that is not enough, for headlines that start with another word.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice

from .choosing import judged, merit
from .guards import first_word, overlap
from .interfaces import Headline, Settings
from .writer import Job, Writer

MOST_OVERLAP = 0.7  # of two suggestions' words
POOL_BEAMS = 8
VARIED_LENGTHS = (6, 9)
FRESH_LENGTHS = (None, 5, 7, 4)  # a short headline has less in common with the others


def suggest(writer: Writer, jobs: Sequence[Job], count: int, settings: Settings) -> None:
    """Give every job up to `count` headlines. The first is the one that it would get alone."""
    settings = {
        **settings,
        "num_beams": max(2, writer.setting(settings, "num_beams") or 1),
        "output_scores": True,
    }
    writer.write(jobs, settings)
    if not jobs or count == 1:
        return
    opening = jobs[0].guard.controls.opening
    wide = settings | {"num_beams": POOL_BEAMS, "num_return_sequences": POOL_BEAMS}
    variants = [_variants(job) if writer.tokens.has_controls else [job] for job in jobs]
    found = iter(writer.candidates([one for some in variants for one in some], wide, opening))
    for job, some in zip(jobs, variants, strict=True):
        _take_different(job, [headline for _ in some for headline in next(found)], count)

    # Each job with the first words that it has tried.
    waiting: list[tuple[Job, set[str | None]]] = [(job, set()) for job in jobs]
    for words in islice(cycle(FRESH_LENGTHS), 2 * count):
        if not (waiting := [(job, starts) for job, starts in waiting if len(job.headlines) < count]):
            break
        afresh = []
        for job, starts in waiting:
            starts |= {first_word(headline.text, opening) for headline in job.headlines}
            guard = replace(job.guard, other_starts=starts - {None})
            afresh.append(replace(job, words=job.words or words, guard=guard))
        pools = writer.candidates(afresh, wide, opening, guarded=True)
        for (job, starts), pool in zip(waiting, pools, strict=True):
            _take_different(job, pool, count)
            starts |= {first_word(headline.text, opening) for headline in pool[:1]}
    for job in jobs:
        job.headlines[1:] = sorted(job.headlines[1:], key=merit, reverse=True)


def _variants(job: Job) -> list[Job]:
    controls = job.guard.controls
    lengths = [] if job.words else [words for words in VARIED_LENGTHS if words < (controls.max_words or 99)]
    styles = () if controls.style else ("quotation",)
    return [job, *(replace(job, words=n) for n in lengths), *(replace(job, style=style) for style in styles)]


def _take_different(job: Job, pool: list[Headline], count: int) -> None:
    def is_new(headline: Headline) -> bool:
        return not any(_is_near_copy(headline.text, other.text) for other in job.headlines)

    pool = [
        one for one in {one.text: one for one in pool}.values() if is_new(one) and job.guard.accepts(one.text)
    ]
    for headline in sorted(
        judged(job.judge, job.article, pool) if job.judge else pool, key=merit, reverse=True
    ):
        if len(job.headlines) < count and is_new(headline):
            job.headlines.append(headline)


def _is_near_copy(one: str, other: str) -> bool:
    return overlap(one, other) > MOST_OVERLAP or one.startswith(f"{other} ") or other.startswith(f"{one} ")
