"""The `summarization` pipeline, with the call contract that it had in transformers 4."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import torch
from transformers import Pipeline
from transformers.utils import logging

from .articles import ArticleTokenizer, pad
from .configuration import HeadlineConfig

BATCH_SIZE = 256  # enough to keep every thread of the search busy
logger = logging.get_logger("transformers.pipelines.summarization")
Result = list[dict[str, Any]]  # an article's headlines


class HeadlinePipeline(Pipeline):
    """Takes raw articles of any length. Its three stages each work on a batch.

    An article without Arabic text gets an empty headline in its place, never an invented one.
    """

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        config = self.model.config
        self.articles = None  # the task is also asked of models that are not ours
        if isinstance(config, HeadlineConfig):
            self.articles = ArticleTokenizer(self.tokenizer, config.context_length, config.boilerplate or ())
            self._batch_size: int = self._batch_size or BATCH_SIZE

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
        if isinstance(inputs, str) or all(len(result) == 1 for result in listed):
            return [headline for result in listed for headline in result]
        return listed

    def stream(
        self, articles: Iterable[str], batch_size: int | None = None, **kwargs: Any
    ) -> Iterator[Result]:
        _, generation, output = self._sanitize_parameters(**kwargs)
        generation, output = self._forward_params | generation, self._postprocess_params | output
        articles = iter(articles)
        while batch := list(islice(articles, batch_size or self._batch_size or 1)):
            yield from self.postprocess(self._forward(self.preprocess(batch), **generation), **output)

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        for always_done in ("truncation", "return_text", "clean_up_tokenization_spaces"):
            kwargs.pop(always_done, None)
        output = {"return_tensors": kwargs.pop("return_tensors")} if "return_tensors" in kwargs else {}
        return {}, kwargs.pop("generate_kwargs", {}) | kwargs, output

    def preprocess(self, articles: list[str], **_: Any) -> list[list[int] | None]:
        for article in articles:
            if not isinstance(article, str):
                raise TypeError(f"an article must be a string, not {type(article).__name__}")
        if self.articles is None:
            return self.tokenizer(articles, truncation=True)["input_ids"]
        return list(map(self.articles.encode_raw, articles))

    def _forward(self, rows: list[list[int] | None], **generation: Any) -> list[list[list[int]]]:
        defaults = generation.get("generation_config") or self.model.generation_config
        count = generation.get("num_return_sequences") or defaults.num_return_sequences or 1
        sequences = []
        if usable := [row for row in rows if row]:
            input_ids = pad(usable, self.tokenizer.pad_token_id).to(self.device)
            mask = (input_ids != self.tokenizer.pad_token_id).long()
            sequences = self.model.generate(input_ids=input_ids, attention_mask=mask, **generation).tolist()
        found = iter(sequences)
        return [list(islice(found, count)) if row else [[]] * count for row in rows]

    def postprocess(
        self, found: list[list[list[int]]], return_tensors: bool = False, **_: Any
    ) -> list[Result]:
        def result(ids: list[int]) -> dict[str, Any]:
            if return_tensors:
                return {"summary_token_ids": torch.tensor(ids, dtype=torch.long)}
            return {"summary_text": self.tokenizer.decode(ids, skip_special_tokens=True)}

        return [list(map(result, sequences)) for sequences in found]
