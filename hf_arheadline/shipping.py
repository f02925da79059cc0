"""Give a saved model the code, and the keys in its config, with which it runs without this package."""

import json
import shutil
from pathlib import Path
from typing import Any

from transformers import AutoModelForSeq2SeqLM
from transformers.dynamic_module_utils import get_relative_import_files

from .modeling.configuration import HeadlineConfig
from .modeling.pipeline import HeadlinePipeline

ENTRY = "modeling_arheadline"
PIPELINES = {"summarization": {"impl": f"{ENTRY}.HeadlinePipeline", "pt": ["AutoModelForSeq2SeqLM"]}}
SOURCES = Path(__file__).parent / "modeling"
_ENTRY_CODE = '''\
"""The classes that config.json names. The code is from hf-arheadline, under the Apache-2.0 licence.

transformers makes a separate copy of the code for each module that it is pointed at, and the copies would
not know each other's classes. So it is pointed only here, also when the model is saved again.
"""

from transformers import AutoModelForSeq2SeqLM

{imports}

for shipped in [{names}]:
    shipped.__module__ = __name__
HeadlinePipeline._registered_impl = {{
    "summarization": {{"impl": HeadlinePipeline, "pt": (AutoModelForSeq2SeqLM,)}}
}}
'''


def ship_code(folder: Path, config: Any) -> None:
    """`config` is the one that is saved in `folder`. A stock class needs only the pipeline."""
    classes = {}
    if isinstance(config, HeadlineConfig):
        model_class = AutoModelForSeq2SeqLM._model_mapping[type(config)]
        classes = {"AutoConfig": type(config), "AutoModelForSeq2SeqLM": model_class}
    modules = {
        one.__name__: one.__module__.rpartition(".")[2] for one in (*classes.values(), HeadlinePipeline)
    }
    for source in (SOURCES / f"{module}.py" for module in modules.values()):
        for file in map(Path, {source, *get_relative_import_files(source)}):
            shutil.copyfile(file, folder / file.name)
    imports = "\n".join(f"from .{module} import {name}" for name, module in modules.items())
    (folder / f"{ENTRY}.py").write_bytes(
        _ENTRY_CODE.format(imports=imports, names=", ".join(modules)).encode()
    )

    saved = json.loads((folder / "config.json").read_bytes()) | {"custom_pipelines": PIPELINES}
    if classes:
        saved["auto_map"] = {auto: f"{ENTRY}.{one.__name__}" for auto, one in classes.items()}
    (folder / "config.json").write_bytes(json.dumps(saved, indent=2, sort_keys=True).encode() + b"\n")


def names_shipped_code(config: Any) -> bool:
    tasks = vars(config).get("custom_pipelines") or {}
    return {task: entry.get("impl") for task, entry in tasks.items()} == {
        "summarization": PIPELINES["summarization"]["impl"]
    }
