"""Importing this makes the `Auto*` classes and `pipeline("summarization")` know our models."""

from transformers import AutoConfig, AutoModelForSeq2SeqLM, pipelines

from .modeling.configuration import PointerConfig
from .modeling.pipeline import HeadlinePipeline
from .modeling.pointer import PointerForConditionalGeneration

AutoConfig.register(PointerConfig.model_type, PointerConfig)
AutoModelForSeq2SeqLM.register(PointerConfig, PointerForConditionalGeneration)

# transformers 5 refuses the task by name before it looks in its registry.
pipelines.REMOVED_TASKS.pop("summarization", None)
pipelines.PIPELINE_REGISTRY.register_pipeline(
    "summarization", pipeline_class=HeadlinePipeline, pt_model=AutoModelForSeq2SeqLM, type="text"
)
# Otherwise saving a pipeline marks its model as one that needs `trust_remote_code`.
del HeadlinePipeline._registered_impl
