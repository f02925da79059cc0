"""Importing this makes the `Auto*` classes and `pipeline("summarization")` know our models."""

from transformers import AutoConfig, AutoModelForSeq2SeqLM, pipelines

from .modeling.pipeline import HeadlinePipeline
from .modeling.pointer import PointerForConditionalGeneration
from .modeling.recurrent import (
    AttentionForConditionalGeneration,
    CopyNetForConditionalGeneration,
    Seq2SeqForConditionalGeneration,
)
from .modeling.warm_pointer import WarmPointerForConditionalGeneration

MODEL_CLASSES = (
    PointerForConditionalGeneration,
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
    "summarization", pipeline_class=HeadlinePipeline, pt_model=AutoModelForSeq2SeqLM, type="text"
)
# Otherwise saving a pipeline marks its model as one that needs `trust_remote_code`.
del HeadlinePipeline._registered_impl
