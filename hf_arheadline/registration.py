"""Importing this makes the `Auto*` classes and `pipeline("summarization")` know our models."""

from functools import wraps
from pathlib import Path
from typing import Any

from transformers import AutoConfig, AutoModelForSeq2SeqLM, PreTrainedConfig, pipelines

from .inference.auto import AutoHeadlineModel
from .inference.pipeline import HeadlinePipeline
from .modeling.pointer import PointerForConditionalGeneration
from .modeling.prefix_lm import PrefixLMForConditionalGeneration
from .modeling.recurrent import (
    AttentionForConditionalGeneration,
    CopyNetForConditionalGeneration,
    Seq2SeqForConditionalGeneration,
)
from .modeling.warm_pointer import WarmPointerForConditionalGeneration
from .shipping import names_shipped_code, ship_code

MODEL_CLASSES = (
    PointerForConditionalGeneration,
    PrefixLMForConditionalGeneration,
    WarmPointerForConditionalGeneration,
    Seq2SeqForConditionalGeneration,
    AttentionForConditionalGeneration,
    CopyNetForConditionalGeneration,
)
for model_class in MODEL_CLASSES:
    AutoConfig.register(model_class.config_class.model_type, model_class.config_class)
    AutoModelForSeq2SeqLM.register(model_class.config_class, model_class)

# transformers 5 refuses the task by name before it looks in its registry.
pipelines.REMOVED_TASKS.pop("summarization", None)
pipelines.PIPELINE_REGISTRY.register_pipeline(
    "summarization", pipeline_class=HeadlinePipeline, pt_model=AutoHeadlineModel, type="text"
)
# Otherwise saving a pipeline marks its model as one that needs `trust_remote_code`.
del HeadlinePipeline._registered_impl


class _HiddenPipelines:
    """`pipeline()` demands trust for a config with `custom_pipelines`, although the task is registered.

    So the key is hidden where it names our pipeline, in stock configs too. Other values pass untouched.
    """

    def __get__(self, config: Any, _: type) -> Any:
        if config is None or "custom_pipelines" not in vars(config):
            raise AttributeError("custom_pipelines")
        return {} if names_shipped_code(config) else vars(config)["custom_pipelines"]

    def __set__(self, config: Any, value: Any) -> None:
        vars(config)["custom_pipelines"] = value

    def __delete__(self, config: Any) -> None:
        vars(config).pop("custom_pipelines", None)


_save_config = PreTrainedConfig.save_pretrained


@wraps(_save_config)
def _save_with_code(config: Any, save_directory: Any, *args: Any, **kwargs: Any) -> None:
    """A published model that is saved again still names its code, so it gets that code."""
    _save_config(config, save_directory, *args, **kwargs)
    if names_shipped_code(config):
        ship_code(Path(save_directory), config)


PreTrainedConfig.custom_pipelines = _HiddenPipelines()
PreTrainedConfig.save_pretrained = _save_with_code
