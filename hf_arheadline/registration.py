"""Importing this makes the `Auto*` classes and `pipeline("summarization")` know our models."""

from typing import Any

import transformers
from transformers import AutoConfig, AutoModelForSeq2SeqLM, pipelines

from .inference.auto import AutoHeadlineModel
from .modeling.metadata import Metadata
from .publishing.publishable import Publishable, PublishablePipeline
from .shipping import CUSTOM_NETWORKS, names_shipped_pipeline

STOCK_NETWORKS = (
    transformers.BartForConditionalGeneration,
    transformers.MBartForConditionalGeneration,
    transformers.MarianMTModel,
    transformers.M2M100ForConditionalGeneration,
    transformers.PegasusForConditionalGeneration,
    transformers.T5ForConditionalGeneration,
    transformers.MT5ForConditionalGeneration,
    transformers.UMT5ForConditionalGeneration,
    transformers.EncoderDecoderModel,
)


def _register(network: Any) -> None:
    """A model that was trained here loads as a `Publishable` subclass. Any other keeps its plain classes."""
    plain_config = network.config_class
    our_config = _subclass(plain_config)

    class ConfigChooser(plain_config):  # type: ignore[misc, valid-type]
        __module__ = plain_config.__module__  # else it would take the place of a foreign model's remote code

        def __new__(cls, **values: Any) -> Any:
            if not Metadata.of(values).trained_here:
                return plain_config(**values)
            if names_shipped_pipeline(values):  # `pipeline()` would demand trust for code that is installed
                del values["custom_pipelines"]
            return our_config(**values)

    ConfigChooser.__name__ = plain_config.__name__  # the `Auto*` classes look configs up by name
    AutoConfig.register(plain_config.model_type, ConfigChooser, exist_ok=True)
    publishable = _subclass(Publishable, network, config_class=our_config)
    AutoModelForSeq2SeqLM.register(our_config, publishable, exist_ok=True)


def _subclass(*bases: type, **attributes: Any) -> type:
    """It keeps its last base's name, which is saved in config.json, and stands where pickle finds it."""
    name = bases[-1].__name__
    globals()[name] = type(name, bases, attributes | {"__module__": __name__})
    return globals()[name]


for custom in CUSTOM_NETWORKS:
    AutoModelForSeq2SeqLM.register(custom.config_class, custom)
for known in (*CUSTOM_NETWORKS, *STOCK_NETWORKS):
    _register(known)

# transformers 5 refuses the task by name before it looks in its registry.
pipelines.REMOVED_TASKS.pop("summarization", None)
pipelines.PIPELINE_REGISTRY.register_pipeline(
    "summarization", pipeline_class=PublishablePipeline, pt_model=AutoHeadlineModel, type="text"
)
# Otherwise saving a pipeline copies its source file, which does not run alone.
del PublishablePipeline._registered_impl
