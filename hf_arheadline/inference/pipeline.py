"""The `summarization` pipeline, with the call contract that it had in transformers 4."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import fields
from itertools import islice
from typing import Any

import torch
from transformers import Pipeline
from transformers.utils import logging

from ..modeling.articles import Article, pad
from ..modeling.configuration import PointerConfig
from ..modeling.metadata import Metadata
from ..search.stock_search import stock_search
from ..writing.cleaning import clean_article
from ..writing.controls import MOST_SUGGESTIONS, Controls
from ..writing.guards import new_words
from .suggestions import suggest
from .writer import Headline, Writer

BATCH_SIZE = 256  # enough to keep every thread of the search busy
LARGE_MODEL_BATCH_SIZE = 32
logger = logging.get_logger("transformers.pipelines.summarization")
Result = list[dict[str, Any]]  # an article's headlines


class HeadlinePipeline(Pipeline):
    """Takes raw articles of any length. Its three stages each work on a batch.

    Besides those of `generate()`, its keywords are `num_suggestions`, `guards` and the fields of
    `Controls`. An article without Arabic text gets an empty headline in its place, never an invented one.
    """

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.writer = None
        if Metadata.of(config := self.model.config).trained_here:
            Metadata.of(config).check_format()  # a stock config has not checked itself
            self.writer = Writer(self.model, self.tokenizer)
            is_small = config.model_type == PointerConfig.model_type
            self._batch_size: int = self._batch_size or (BATCH_SIZE if is_small else LARGE_MODEL_BATCH_SIZE)

    def __call__(
        self, inputs: Any, batch_size: int | None = None, num_workers: int | None = None, **kwargs: Any
    ) -> Any:
        """A string or a list gives a flat list, nested only where each of several articles has several
        headlines. An iterator or a torch data set gives an iterator, with a list for each article."""
        is_lazy = isinstance(inputs, Iterator | torch.utils.data.Dataset)
        if isinstance(inputs, bytes | dict) or not (is_lazy or isinstance(inputs, Iterable)):
            raise TypeError(f"pass an article or a list of articles, not {type(inputs).__name__}")
        results = self.stream([inputs] if isinstance(inputs, str) else inputs, batch_size, **kwargs)
        if is_lazy:
            return results
        listed = list(results)
        if empty := [place for place, result in enumerate(listed) if result[0].get("summary_text") == ""]:
            logger.warning(
                f"No headline for {len(empty)} inputs without Arabic text; the first is at index {empty[0]}."
            )
        suggests = ((self._forward_params | kwargs).get("num_suggestions") or 1) > 1
        if isinstance(inputs, str) or (not suggests and all(len(result) == 1 for result in listed)):
            return [headline for result in listed for headline in result]
        return listed

    def stream(
        self, articles: Iterable[str], batch_size: int | None = None, **kwargs: Any
    ) -> Iterator[Result]:
        _, generation, output = self._sanitize_parameters(**kwargs)
        generation, output = self._forward_params | generation, self._postprocess_params | output
        articles, marks = iter(articles), bool(generation.get("num_suggestions"))
        while batch := list(islice(articles, batch_size or self._batch_size or 1)):
            found = self._forward(self.preprocess(batch), **generation)
            yield from self.postprocess(found, articles=batch if marks else None, **output)

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        for always_done in ("truncation", "return_text", "clean_up_tokenization_spaces"):
            kwargs.pop(always_done, None)
        output = {"return_tensors": kwargs.pop("return_tensors")} if "return_tensors" in kwargs else {}
        return {}, kwargs.pop("generate_kwargs", {}) | kwargs, output

    def preprocess(self, articles: list[str], **_: Any) -> list[Article | None]:
        for article in articles:
            if not isinstance(article, str):
                raise TypeError(f"an article must be a string, not {type(article).__name__}")
        if self.writer is None:
            return [Article(ids, []) for ids in self.tokenizer(articles, truncation=True)["input_ids"]]
        return list(map(self.writer.articles.read_raw, articles))

    def _forward(self, articles: list[Article | None], **settings: Any) -> list[list[Headline]]:
        if self.writer is None:
            return self._summarize([article.ids for article in articles if article], settings)
        controls = Controls(**{field.name: settings.pop(field.name, None) for field in fields(Controls)})
        suggestions, guards = settings.pop("num_suggestions", None), settings.pop("guards", True)
        defaults = settings.get("generation_config") or self.model.generation_config
        count = settings.get("num_return_sequences") or defaults.num_return_sequences or 1
        jobs = [self.writer.job(article, controls, guards) for article in articles if article]
        if suggestions is None:
            self.writer.write(jobs, settings)
        elif suggestions not in range(1, MOST_SUGGESTIONS + 1):
            raise ValueError(f"num_suggestions must be from 1 to {MOST_SUGGESTIONS}")
        elif suggestions > (settings.get("num_beams") or suggestions):
            raise ValueError(f"{suggestions} suggestions need at least as many beams")
        elif count > 1:
            raise ValueError("pass num_suggestions or num_return_sequences, not both")
        else:
            suggest(self.writer, jobs, suggestions, settings)
        done, empty = iter(jobs), [Headline("", -math.inf, [])] * count
        return [next(done).headlines if article else empty for article in articles]

    def _summarize(self, rows: list[list[int]], settings: dict[str, Any]) -> list[list[Headline]]:
        """For a model that was not trained here: no cleaning and no guards."""
        found = stock_search(self.model, pad(rows, self.tokenizer.pad_token_id).to(self.device), settings)
        decode = self.tokenizer.decode
        return [
            [Headline(decode(ids, skip_special_tokens=True), 0, ids) for _, ids in best] for best in found
        ]

    def postprocess(
        self,
        found: list[list[Headline]],
        articles: list[str] | None = None,
        return_tensors: bool = False,
        **_: Any,
    ) -> list[Result]:
        """With the `articles`, each headline also gets its score and its words that they lack."""

        def result(headline: Headline, article: str | None) -> dict[str, Any]:
            if return_tensors:
                return {"summary_token_ids": torch.tensor(headline.tokens, dtype=torch.long)}
            if article is None:
                return {"summary_text": headline.text}
            score, marked = round(math.exp(headline.score), 3), new_words(headline.text, article)
            return {"summary_text": headline.text, "score": score, "new_words": marked}

        cleaned = map(clean_article, articles) if articles else [None] * len(found)
        return [[result(one, article) for one in some] for some, article in zip(found, cleaned, strict=True)]
