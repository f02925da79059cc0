"""From raw articles to results, with the call contract of the `summarization` pipeline. It needs no torch."""

import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import partial
from importlib import import_module
from itertools import islice
from typing import Any

from ..search.sessions import Cores
from ..writing.choosing import is_doubtful
from ..writing.cleaning import clean_article
from ..writing.controls import MOST_SUGGESTIONS, Controls
from ..writing.guards import new_words
from ..writing.headline_sets import write_set
from ..writing.interfaces import Article, Headline, Judge, Settings
from ..writing.suggestions import suggest
from ..writing.writer import Writer

BATCH_SIZE = 256  # enough to keep every thread of a tuned search busy
Result = list[dict[str, Any]]  # an article's headlines
logger = logging.getLogger("transformers.pipelines.summarization")


class Headliner:
    """Takes raw articles of any length. One without Arabic text gets an empty headline.

    Besides those of `generate()`, its keywords are `num_suggestions`, `headline_set`, `guards`,
    `judge` and the fields of `Controls`.
    """

    writer: Any
    default_batch_size = BATCH_SIZE

    def __init__(self, writer: Writer, cores: Cores, judge: Judge | None = None) -> None:
        self.writer, self.cores, self.judge = writer, cores, judge

    def __call__(self, inputs: Any, batch_size: int | None = None, **settings: Any) -> Any:
        """A string or a list gives a flat list, nested only where each of several articles has several
        headlines. An iterator gives an iterator, with a list for each article."""
        if isinstance(inputs, bytes | dict) or not isinstance(inputs, Iterable):
            raise TypeError(f"pass an article or a list of articles, not {type(inputs).__name__}")
        results = self._stream([inputs] if isinstance(inputs, str) else inputs, batch_size, settings)
        if isinstance(inputs, Iterator):
            return results
        listed = list(results)
        if empty := [place for place, result in enumerate(listed) if result[0].get("summary_text") == ""]:
            logger.warning(
                f"No headline for {len(empty)} inputs without Arabic text; the first is at index {empty[0]}."
            )
        if unmet := sum("unmet" in result[0] for result in listed):
            logger.warning(f"{unmet} headlines could not be given the style or the word asked for.")
        suggests = (settings.get("num_suggestions") or 1) > 1
        if isinstance(inputs, str) or (not suggests and all(len(result) == 1 for result in listed)):
            return [headline for result in listed for headline in result]
        return listed

    @property
    def defaults(self) -> Settings:
        """The model's own generation settings."""
        return self.writer.search.defaults

    def warm_up(self) -> bool:
        """Get the fastest search ready. Say whether several threads may call at once, and gain by it."""
        return True

    def write_batch(self, articles: Sequence[str], settings: dict[str, Any]) -> list[Result]:
        return self.cores.share(partial(self.write_part, settings=settings), articles)

    def write_part(self, articles: Sequence[str], settings: dict[str, Any]) -> list[Result]:
        settings, writer = dict(settings), self.writer
        controls = Controls(**{field.name: settings.pop(field.name, None) for field in fields(Controls)})
        suggestions, guards = settings.pop("num_suggestions", None), settings.pop("guards", True)
        as_set, as_tokens = settings.pop("headline_set", False), settings.pop("return_tensors", False)
        count = writer.setting(settings, "num_return_sequences") or 1
        _check_suggestions(suggestions, settings.get("num_beams"), count)
        judge = self._judge(settings.pop("judge", None if guards else False))
        read = [writer.tokens.read_raw(article) for article in articles]
        jobs = [writer.job(article or Article([], []), controls, guards, judge) for article in read]
        arabic = [job for job in jobs if job.article.ids]
        if suggestions:
            suggest(writer, arabic, suggestions, settings)
        else:
            writer.write(arabic, settings)
        if as_set:
            write_set(writer, arabic, settings)

        results = []
        for job, article in zip(jobs, articles, strict=True):
            headlines = job.headlines or [Headline("", -math.inf, [])] * count
            if as_tokens:
                results.append([{"summary_token_ids": headline.tokens} for headline in headlines])
                continue
            cleaned = clean_article(article) if suggestions else None
            results.append([_described(headline, controls, cleaned) for headline in headlines])
            if as_set:
                results[-1][0] |= {"alert": job.alert, "search": job.search}
        return results

    def _judge(self, asked: bool | None) -> Judge | None:
        """A model that has no judge of its own can borrow the starter's, where this package is installed."""
        if asked and self.judge is None:
            return import_module("hf_arheadline.inference.converted").bundled_judge()
        return None if asked is False else self.judge

    def _stream(
        self, articles: Iterable[str], batch_size: int | None, settings: dict[str, Any]
    ) -> Iterator[Result]:
        articles, settings = iter(articles), dict(settings)
        for always_done in ("truncation", "return_text", "clean_up_tokenization_spaces"):
            settings.pop(always_done, None)
        while batch := list(islice(articles, batch_size or self.default_batch_size)):
            for article in batch:
                if not isinstance(article, str):
                    raise TypeError(f"an article must be a string, not {type(article).__name__}")
            yield from self.write_batch(batch, settings)


def _described(headline: Headline, controls: Controls, article: str | None) -> dict[str, Any]:
    """With the cleaned `article`, as a suggestion."""
    keys: dict[str, Any] = {"summary_text": headline.text}
    if article is not None:
        keys |= {"score": round(math.exp(headline.score), 3), "new_words": new_words(headline.text, article)}
        if headline.verdict:
            keys["check_score"] = round(headline.verdict.usable, 3)
    if is_doubtful(headline):
        keys["doubtful"] = True
    if headline.text and (unmet := controls.unmet(headline.text)):
        keys["unmet"] = unmet
    return keys


def _check_suggestions(suggestions: int | None, beams: int | None, sequences: int) -> None:
    if suggestions is None:
        return
    if suggestions not in range(1, MOST_SUGGESTIONS + 1):
        raise ValueError(f"num_suggestions must be from 1 to {MOST_SUGGESTIONS}")
    if suggestions > (beams or suggestions):
        raise ValueError(f"{suggestions} suggestions need at least as many beams")
    if sequences > 1:
        raise ValueError("pass num_suggestions or num_return_sequences, not both")
