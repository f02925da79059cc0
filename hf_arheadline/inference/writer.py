"""Write headlines that keep the guards and the editor's controls.

Most headlines keep them unasked. So the first search is free and fast, and only the articles whose result
breaks a rule are searched again, with every step put to the guard.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from transformers.utils import logging

from ..modeling.articles import MAX_REMEMBERED_WORDS, Article, ArticleTokenizer, pad
from ..modeling.base import HeadlineModel
from ..modeling.metadata import Metadata
from ..search.running import run_search
from ..search.stock_search import stock_search
from ..writing.controls import Controls, control_ids
from ..writing.guards import Guard, without_stray_marks
from ..writing.known_words import KnownWords

LEAD_WORDS = 12  # of the article itself, where no search gives a sound headline
ASKING = "هل"
logger = logging.get_logger("transformers.pipelines.summarization")


class Headline(NamedTuple):
    text: str
    score: float  # see `search.Found`
    tokens: list[int]


@dataclass
class Job:
    """One article, the rules for its headlines, and those that have been found."""

    article: Article
    guard: Guard
    words: int | None = None  # the length to ask the model for
    style: str | None = None  # the style to ask it for, where the editor has asked for none
    headlines: list[Headline] = field(default_factory=list)


class Writer:
    def __init__(self, model: Any, tokenizer: Any) -> None:
        config = model.config
        self.model, self.articles = model, ArticleTokenizer.for_model(tokenizer, config)
        self.has_controls = bool(Metadata.of(config).control_tokens)
        self.is_known: Callable[[str], bool] = bool  # without a filter, every word passes
        if saved := Metadata.of(config).known_words:
            self.is_known = lru_cache(MAX_REMEMBERED_WORDS)(KnownWords(saved).__contains__)
        normalizer = getattr(getattr(tokenizer, "backend_tokenizer", None), "normalizer", None)
        self.spell: Callable[[str], str] = normalizer.normalize_str if normalizer else str

    def job(self, article: Article, controls: Controls, guards: bool = True) -> Job:
        return Job(article, Guard(article.sentences, controls, self.is_known, self.spell, guards))

    def write(self, jobs: Sequence[Job], settings: dict[str, Any], scored: bool = False) -> None:
        """Give every job its headlines. The jobs have the same controls."""
        if not jobs:
            return
        controls, failed = jobs[0].guard.controls, []
        for job, found in zip(jobs, self.search(jobs, settings, controls.opening, scored), strict=True):
            sound = [one for headline in found if (one := self._made_sound(headline, job))]
            job.headlines = sound if len(sound) == len(found) else found
            if len(sound) < len(found):
                job.words = _words_that_fit(found[0].text, controls)
                failed.append(job)
        failed = self._repair(failed, settings, controls.opening, scored)
        # A model that has not learnt a control can still be started on its way.
        start = controls.required_word or (ASKING if controls.style == "question" else None)
        if start:
            failed = self._repair(failed, settings, f"{controls.opening or ''} {start}".strip(), scored)
        if failed and (controls.style or controls.required_word):
            logger.warning(f"{len(failed)} headlines could not be given the style or the word asked for.")
            for job in failed:
                job.guard = replace(job.guard, controls=replace(controls, style=None, required_word=None))
            failed = self._repair(failed, settings, controls.opening, scored)
        for job in failed:
            job.headlines = [self._salvage(job)] * len(job.headlines)

    def search(
        self,
        jobs: Sequence[Job],
        settings: dict[str, Any],
        opening: str | None,
        scored: bool = False,
        guarded: bool = False,
    ) -> list[list[Headline]]:
        model, nothing = self.model, Article([], [])
        forced = self.articles.encode(opening, nothing) if opening else []
        said = len(self.articles.decode(forced, nothing)) if opening else 0

        def text_of(job: Job, tokens: list[int]) -> str:
            text = self.articles.decode(tokens, job.article)
            if not opening:
                return text
            # The editor's own spelling stands, whatever the tokenizer makes of it.
            return opening + (text[said:] if said else f" {text}").rstrip()

        def allows(job: Job, tokens: list[int], ended: bool) -> bool:
            return job.guard.accepts(text_of(job, tokens), ended)

        guards = [partial(allows, job) for job in jobs] if guarded else []
        input_ids = pad([self._input(job) for job in jobs], model.generation_config.pad_token_id)
        if forced:  # which uses up none of the tokens that the model may write
            longest = settings.get("max_length") or model.generation_config.max_length
            most = settings.get("max_new_tokens") or longest - 1
            settings = settings | {"max_length": 1 + len(forced) + most, "max_new_tokens": None}
        options = model.search_options(**settings) if isinstance(model, HeadlineModel) else None
        if options:
            found = run_search(model, input_ids, options, guards, forced)
        else:
            found = stock_search(model, input_ids.to(model.device), settings, guards, forced, scored)
        return [
            [Headline(text_of(job, tokens), score, tokens) for score, tokens in best]
            for job, best in zip(jobs, found, strict=True)
        ]

    def _input(self, job: Job) -> list[int]:
        controls = job.guard.controls
        style = controls.style or job.style
        if not (self.has_controls and (style or controls.required_word or job.words)):
            return job.article.ids
        word = self.articles.encode(controls.required_word or "", job.article)
        first = self.model.config.unk_token_id + 1
        return control_ids(first, style, job.words, word) + job.article.ids

    def _made_sound(self, headline: Headline, job: Job) -> Headline | None:
        """The commonest fault is a stray quote, which can go without another search."""
        if job.guard.accepts(headline.text):
            return headline
        text = without_stray_marks(headline.text)
        if not job.guard.accepts(text):
            return None
        tokens = [headline.tokens[0], *self.articles.labels(text, job.article, 2 * len(headline.tokens))]
        return Headline(text, headline.score, tokens)

    def _repair(
        self, jobs: list[Job], settings: dict[str, Any], opening: str | None, scored: bool
    ) -> list[Job]:
        """Search under the guards. Return the jobs that still have no sound headline."""
        failed = []
        results = self.search(jobs, settings, opening, scored, guarded=True) if jobs else []
        for job, found in zip(jobs, results, strict=True):
            if sound := [headline for headline in found if job.guard.accepts(headline.text)]:
                job.headlines = sound + sound[-1:] * (len(job.headlines) - len(sound))
            else:
                failed.append(job)
        return failed

    def _salvage(self, job: Job) -> Headline:
        """The last resort: the longest sound start of the free headline, or of the article."""
        lead = " ".join([job.guard.controls.opening or "", *job.article.sentences[:3]]).split(
            None, LEAD_WORDS
        )
        starts = [
            " ".join(words[:count])
            for words in (job.headlines[0].text.split(), lead[:LEAD_WORDS])
            for count in range(len(words), 0, -1)
        ]
        text = next(filter(job.guard.accepts, starts), starts[-1])
        return Headline(text, -float("inf"), self.articles.encode(text, job.article))


def _words_that_fit(text: str, controls: Controls) -> int | None:
    """How many words to ask for in place of a headline that is too long. None for one that fits."""
    if controls.fits(text):
        return None
    words = len(text.split())
    return min(controls.max_words or words, words * (controls.max_characters or len(text)) // len(text))
