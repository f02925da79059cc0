"""Beside an article's headline, a short one for a phone's alert and one for search engines."""

from collections.abc import Sequence
from dataclasses import replace

from .controls import Controls
from .interfaces import Settings
from .names import main_name
from .writer import Job, Writer

ALERT_WORDS = 7
SEARCH_CHARACTERS = 60


def write_set(writer: Writer, jobs: Sequence[Job], settings: Settings) -> None:
    """The jobs have their headlines. One that already fits a use serves for it."""

    def written(job: Job, controls: Controls) -> str:
        if controls.obeys(job.headlines[0].text, ended=True):
            return job.headlines[0].text
        other = Job(job.article, replace(job.guard, controls=controls), job.judge)
        writer.write([other], {**settings, "num_return_sequences": 1})
        return other.headlines[0].text

    for job in jobs:
        name = main_name(" ".join(job.article.sentences), job.headlines[0].text)
        job.alert = written(job, Controls(max_words=ALERT_WORDS))
        job.search = written(job, Controls(max_characters=SEARCH_CHARACTERS, required_word=name))
