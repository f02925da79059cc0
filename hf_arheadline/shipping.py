"""Give a saved model the code, and the keys in its config, with which it runs without this package."""

import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from .inference.pipeline import HeadlinePipeline
from .modeling.pointer import PointerForConditionalGeneration
from .modeling.prefix_lm import PrefixLMForConditionalGeneration
from .modeling.recurrent import (
    AttentionForConditionalGeneration,
    CopyNetForConditionalGeneration,
    Seq2SeqForConditionalGeneration,
)
from .modeling.warm_pointer import WarmPointerForConditionalGeneration
from .publishing.files import TERMS

CUSTOM_NETWORKS = (
    PointerForConditionalGeneration,
    WarmPointerForConditionalGeneration,
    PrefixLMForConditionalGeneration,
    Seq2SeqForConditionalGeneration,
    AttentionForConditionalGeneration,
    CopyNetForConditionalGeneration,
)
ENTRY = "modeling_arheadline"
PIPELINES = {"summarization": {"impl": f"{ENTRY}.HeadlinePipeline", "pt": ["AutoModelForSeq2SeqLM"]}}
_RELATIVE_IMPORT = re.compile(r"^( *)from (\.+)([\w.]+) import ", re.MULTILINE)
_ENTRY_CODE = '''\
"""The classes that config.json names. The code is from hf-arheadline, under the Apache-2.0 licence.

transformers makes a separate copy of the code for each module that it is pointed at, and the copies would
not know each other's classes. So it is pointed only here, also when the model is saved again.
"""

import shutil
from contextlib import suppress

from transformers.dynamic_module_utils import custom_object_save
from transformers.utils import cached_file

{imports}


def save_with_code(self, save_directory, **kwargs):
    super(HeadlinePipeline, self).save_pretrained(save_directory, **kwargs)
    custom_object_save(self, save_directory)
    with suppress(OSError):  # it may be there already, or the model's folder may be gone
        shutil.copyfile(cached_file(self.model.name_or_path, "{terms}"), f"{{save_directory}}/{terms}")


HeadlinePipeline.save_pretrained = save_with_code
for shipped in [{names}]:
    shipped.__module__ = __name__
'''


def ship_code(folder: Path, model_type: str) -> dict[str, Any]:
    """Write the code, and return the config's keys that name it. A stock class needs only the pipeline."""
    classes = {}
    for network in CUSTOM_NETWORKS:
        if network.config_class.model_type == model_type:
            classes = {"AutoConfig": network.config_class, "AutoModelForSeq2SeqLM": network}
    shipped = (*classes.values(), HeadlinePipeline)
    sources = {one.__name__: Path(str(sys.modules[one.__module__].__file__)) for one in shipped}
    imports = "\n".join(f"from .{source.stem} import {name}" for name, source in sources.items())
    entry = _ENTRY_CODE.format(imports=imports, names=", ".join(sources), terms=TERMS)
    for name, code in (flat_code(sources.values()) | {f"{ENTRY}.py": entry}).items():
        (folder / name).write_bytes(code.encode())
    auto_map = {auto: f"{ENTRY}.{one.__name__}" for auto, one in classes.items()}
    return {"custom_pipelines": PIPELINES} | ({"auto_map": auto_map} if auto_map else {})


def flat_code(sources: Iterable[Path]) -> dict[str, str]:
    """These files and all that they import, by name. transformers finds only `from .sibling import`."""
    found: dict[str, Path] = {}
    waiting, code = list(sources), {}
    while waiting:
        source = waiting.pop()
        if found.setdefault(source.name, source) != source:
            raise RuntimeError(f"{source} and {found[source.name]} cannot both ship under one name")
        if source.name not in code:
            text = source.read_text("utf-8")
            for _, dots, module in _RELATIVE_IMPORT.findall(text):
                waiting.append(source.parents[len(dots) - 1] / f"{module.replace('.', '/')}.py")
            code[source.name] = _RELATIVE_IMPORT.sub(
                lambda line: f"{line[1]}from .{line[3].rpartition('.')[2]} import ", text
            )
    return code


def names_shipped_pipeline(config: Mapping[str, Any]) -> bool:
    return config.get("custom_pipelines") == PIPELINES
