"""Write headlines that keep the guards and the editor's controls.

Most headlines keep them unasked. So the first search is free and fast, and only the articles without a
sound result are searched again: for shorter headlines, and then with every token put to the guard.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import chain, islice

from .choosing import best_first
from .controls import LENGTHS, Controls
from .guards import Guard, without_stray_marks
from .interfaces import Article, Headline, Judge, Query, Search, Settings, Tokens
from .known_words import KnownWords

LEAD_WORDS = 12  # of the article itself, where no search gives a sound headline
FEWEST_WORDS = 3  # a shorter start, such as «مقتل», says nothing
QUESTION_WORD = "هل"
REMEMBERED_WORDS = 100_000
STEERED_BEAMS = 8  # of a search that has to make room for required tokens
DEFAULT_MAX_LENGTH = 20  # as in `generate()`


@dataclass(eq=False)
class Job:
    """One article, the rules for its headlines, and those that have been found."""

    article: Article
    guard: Guard
    judge: Judge | None = None
    words: int | None = None  # the length to ask the model for
    style: str | None = None  # the style to ask it for, where the editor has asked for none
    headlines: list[Headline] = field(default_factory=list)
    alert: str = ""  # see `headline_sets`
    search: str = ""


class Writer:
    """With `uses_all_beams`, a headline is chosen among all the finished beams, and not only the best."""

    def __init__(self, tokens: Tokens, search: Search, known_words: str | None, uses_all_beams: bool) -> None:
        self.tokens, self.search, self.uses_all_beams = tokens, search, uses_all_beams
        self.is_known: Callable[[str], bool] = bool  # without a filter, every word passes
        if known_words:
            self.is_known = lru_cache(REMEMBERED_WORDS)(KnownWords(known_words).__contains__)

    def job(
        self, article: Article, controls: Controls, guards: bool = True, judge: Judge | None = None
    ) -> Job:
        return Job(
            article, Guard(article.sentences, controls, self.is_known, self.tokens.spell, guards), judge
        )

    def setting(self, settings: Settings, name: str) -> int | None:
        return settings.get(name) or self.search.defaults.get(name)

    def write(self, jobs: Sequence[Job], settings: Settings) -> None:
        """Give every job `num_return_sequences` headlines. The jobs have the same controls."""
        if not jobs:
            return
        controls, count = jobs[0].guard.controls, self.setting(settings, "num_return_sequences") or 1
        if (self.uses_all_beams or jobs[0].judge) and not self.setting(settings, "do_sample"):
            settings = {
                **settings,
                "num_return_sequences": max(count, self.setting(settings, "num_beams") or 1),
            }

        def unsolved(waiting: Sequence[Job], pools: list[list[Headline]], fewest: int = count) -> list[Job]:
            left = []
            for job, pool in zip(waiting, pools, strict=True):
                sound = self.sound(job, pool)
                if len(best := list(islice(sound, count))) < fewest:
                    left.append(job)
                    continue
                if job.judge:
                    best = best_first(job.judge, job.article, chain(best, sound), wants_all=count > 1)
                job.headlines = (best + best[-1:] * count)[:count]
            return left

        def under_guard(waiting: Sequence[Job], opening: str | None) -> list[Job]:
            pools = self.candidates(waiting, settings, opening, guarded=True)
            # Here, a quote is left open only in a headline that has run out of tokens.
            whole = [[one for one in pool if without_stray_marks(one.text) == one.text] for pool in pools]
            return unsolved(waiting, whole, fewest=1)

        pools = self.candidates(jobs, settings, controls.opening)
        for job, pool in zip(jobs, pools, strict=True):
            job.headlines, job.words = pool[:count], _words_that_fit(pool[0].text, controls)
        failed = unsolved(jobs, pools)
        # A headline that the model ends by itself is whole, where one that the guard ends may not be.
        for fewer in range(3):
            long = [job for job in failed if job.words and job.words - fewer >= LENGTHS[0]]
            shorter = [replace(job, words=(job.words or 0) - fewer) for job in long]
            still = unsolved(long, self.candidates(shorter, settings, controls.opening))
            failed = [job for job in failed if job in still or job not in long]
        failed = under_guard(failed, controls.opening)
        # A model that has not learnt a control can still be started on its way.
        if start := controls.required_word or (QUESTION_WORD if controls.style == "question" else None):
            failed = under_guard(failed, f"{controls.opening or ''} {start}".strip())
        if controls.style or controls.required_word:
            for job in failed:
                job.guard = replace(job.guard, controls=replace(controls, style=None, required_word=None))
            failed = under_guard(failed, controls.opening)
        for job in failed:
            job.headlines = [self._salvage(job)] * count

    def candidates(
        self, jobs: Sequence[Job], settings: Settings, opening: str | None, guarded: bool = False
    ) -> list[list[Headline]]:
        """The results of one search, sound or not."""
        if not jobs:
            return []
        nothing = Article([], [])
        prefix = self.tokens.encode(opening, nothing) if opening else []
        said = len(self.tokens.decode(prefix, nothing)) if opening else 0

        def text_of(job: Job, tokens: list[int]) -> str:
            text = self.tokens.decode(tokens, job.article)
            if not opening:
                return text
            # The editor's own spelling stands, whatever the tokenizer makes of it.
            return opening + (text[said:] if said else f" {text}").rstrip()

        def allows(job: Job, tokens: list[int], ended: bool) -> bool:
            return job.guard.accepts(text_of(job, tokens), ended)

        def query(job: Job) -> Query:
            controls, article = job.guard.controls, job.article
            ids = self.tokens.with_controls(
                article, controls.style or job.style, job.words, controls.required_word
            )
            if not guarded:
                return Query(ids, article.encodings)
            return Query(ids, article.encodings, partial(allows, job), self._required(job, opening))

        if prefix:  # which uses up none of the tokens that the model may write
            longest = self.setting(settings, "max_length") or DEFAULT_MAX_LENGTH
            most = self.setting(settings, "max_new_tokens") or longest - 1
            settings = {**settings, "max_length": 1 + len(prefix) + most, "max_new_tokens": None}
        queries = list(map(query, jobs))
        if any(query.required for query in queries):
            settings = {**settings, "num_beams": max(STEERED_BEAMS, self.setting(settings, "num_beams") or 1)}
        found = self.search(queries, settings, prefix)
        return [
            [Headline(text_of(job, tokens), score, tokens) for score, tokens in best]
            for job, best in zip(jobs, found, strict=True)
        ]

    def sound(self, job: Job, pool: Sequence[Headline]) -> Iterator[Headline]:
        """Lazily, those that keep the job's rules. One that ran out of tokens counts only if all did."""
        end = self.search.defaults["eos_token_id"]
        end = end[0] if isinstance(end, list) else end
        unended, has_ended = [], False
        for headline in pool:
            text = without_stray_marks(headline.text)
            if text != headline.text and not job.guard.accepts(headline.text):
                tokens = [headline.tokens[0], *self.tokens.encode(text, job.article), end]
                headline = Headline(text, headline.score, tokens)  # a stray quote needs no other search
            if not job.guard.accepts(headline.text):
                continue
            if end in headline.tokens[1:]:
                has_ended = True
                yield headline
            else:
                unended.append(headline)
        if not has_ended:
            yield from unended

    def _required(self, job: Job, opening: str | None) -> list[int]:
        """The tokens that the controls call for, and that a model may never think of."""
        controls = job.guard.controls
        unmet = controls.unmet(opening or "")
        if "required_word" in unmet:
            return self.tokens.encode(controls.required_word or "", job.article)
        if "style" in unmet and controls.style == "quotation":
            return self.tokens.encode("قال:", job.article)[-1:]
        return []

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
        scraps_last = sorted(starts, key=lambda start: len(start.split()) < FEWEST_WORDS)
        text = next(filter(job.guard.accepts, scraps_last), starts[-1])
        return Headline(text, -float("inf"), self.tokens.encode(text, job.article))


def _words_that_fit(text: str, controls: Controls) -> int | None:
    """How many words to ask for in place of a headline that is too long. None for one that fits."""
    if controls.fits(text):
        return None
    words = len(text.split())
    return min(controls.max_words or words, words * (controls.max_characters or len(text)) // len(text))
