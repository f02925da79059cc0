"""The `summarization` pipeline, with the call contract that it had in transformers 4."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from transformers import Pipeline
from transformers.utils import cached_file

from ..modeling.articles import ArticleTokenizer
from ..modeling.configuration import PointerConfig
from ..modeling.metadata import Metadata
from ..search.model_search import ModelSearch
from ..search.stock_search import pad, stock_search
from ..search.transformer_graphs import is_convertible
from ..writing.interfaces import Settings
from ..writing.writer import Writer
from .headliner import BATCH_SIZE, Headliner, Result
from .judge import OnnxJudge, judge_file

LARGE_MODEL_BATCH_SIZE = 32


class HeadlinePipeline(Headliner, Pipeline):
    """A `Headliner` over a torch model. One that was not trained here gets no cleaning and no guards."""

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False

    def __init__(self, model: Any, *args: Any, quantize: bool = True, **kwargs: Any) -> None:
        config, metadata = model.config, Metadata.of(model.config)
        metadata.check_format()  # a stock config has not checked itself
        converts = metadata.trained_here and is_convertible(config.to_dict())
        is_tuned = converts or config.model_type == PointerConfig.model_type
        if kwargs.get("device") is None and not getattr(model, "hf_device_map", None):
            # These searches were tuned and timed on a CPU. Apple's GPUs are untested, so must be asked for.
            wants_gpu = model.device.type == "cpu" and not is_tuned and torch.cuda.is_available()
            kwargs["device"] = torch.device("cuda") if wants_gpu else model.device
        self.default_batch_size = kwargs.get("batch_size") or (
            BATCH_SIZE if is_tuned else LARGE_MODEL_BATCH_SIZE
        )
        Pipeline.__init__(self, model, *args, **kwargs)
        self.search = ModelSearch(self.model, quantize, _judge_file(self.model.name_or_path, metadata.judge))
        self.writer, self.cores, self.judge = None, self.search.cores, None
        if metadata.trained_here:
            tokens = ArticleTokenizer.for_model(self.tokenizer, config)
            self.writer = Writer(tokens, self.search, metadata.known_words, uses_all_beams=converts)

    def __call__(
        self, inputs: Any, batch_size: int | None = None, num_workers: int | None = None, **kwargs: Any
    ) -> Any:
        if isinstance(inputs, torch.utils.data.Dataset):
            inputs = iter(inputs)  # type: ignore[call-overload]
        settings = self.default_settings | kwargs.pop("generate_kwargs", {}) | kwargs
        if given := settings.pop("generation_config", None):
            own = {
                k: v for k, v in given.to_diff_dict().items() if k[0] != "_" and k != "transformers_version"
            }
            settings = own | settings
        return Headliner.__call__(self, inputs, batch_size, **settings)

    @property
    def defaults(self) -> Settings:
        return self.search.defaults

    def warm_up(self) -> bool:
        if self.writer is None:
            return False
        return (
            self.model.compile_search()
            if self.search.copies
            else bool(self.search.refresh()) and self.device.type == "cpu"
        )

    def write_batch(self, articles: Sequence[str], settings: dict[str, Any]) -> list[Result]:
        return self.postprocess(self._forward(self.preprocess(articles), **settings))

    # The stages that transformers asks a pipeline for. Each works on a batch.

    def _sanitize_parameters(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        self.default_settings = kwargs.pop("generate_kwargs", {}) | kwargs
        return {}, {}, {}

    def preprocess(self, articles: Sequence[str]) -> Sequence[Any]:
        """Our own models' articles are read by the threads that search them."""
        return articles if self.writer else self.tokenizer(list(articles), truncation=True).input_ids

    def _forward(self, articles: Sequence[Any], **settings: Any) -> list[Result]:
        if self.writer is None:
            return self._summarize(articles, **settings)
        converted = self.search.refresh()
        self.judge = OnnxJudge.of(self.writer.tokens, converted)
        # Threads share a batch, unless a GPU takes it whole or a seed must give one order of draws.
        if converted and self.device.type == "cpu" and not settings.get("do_sample"):
            return super().write_batch(articles, settings)
        return self.write_part(articles, settings)

    def postprocess(self, results: list[Result]) -> list[Result]:
        for headline in (headline for result in results for headline in result):
            if "summary_token_ids" in headline:
                headline["summary_token_ids"] = torch.tensor(headline["summary_token_ids"], dtype=torch.long)
        return results

    def _summarize(
        self, rows: Sequence[list[int]], return_tensors: bool = False, **settings: Any
    ) -> list[Result]:
        def described(ids: list[int]) -> dict[str, Any]:
            if return_tensors:
                return {"summary_token_ids": ids}
            return {"summary_text": self.tokenizer.decode(ids, skip_special_tokens=True)}

        found = stock_search(self.model, pad(rows, self.tokenizer.pad_token_id).to(self.device), settings)
        return [[described(ids) for _, ids in best] for best in found]


def _judge_file(model: str, name: str | None) -> Path | None:
    """`model` is a folder or a Hub id."""
    if (found := judge_file(Path(model), name)) or not name or Path(model).exists():
        return found
    with suppress(OSError):
        return Path(cached_file(model, name))
    return None
