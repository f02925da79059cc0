"""Give a saved model the code, and the keys in its config, with which it runs without this package."""

import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from transformers import AutoModelForSeq2SeqLM

from .inference.pipeline import HeadlinePipeline
from .modeling.configuration import HeadlineConfig

ENTRY = "modeling_arheadline"
PIPELINES = {"summarization": {"impl": f"{ENTRY}.HeadlinePipeline", "pt": ["AutoModelForSeq2SeqLM"]}}
_RELATIVE_IMPORT = re.compile(r"^( *)from (\.+)([\w.]+) import ", re.MULTILINE)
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
    shipped = (*classes.values(), HeadlinePipeline)
    sources = {one.__name__: Path(str(sys.modules[one.__module__].__file__)) for one in shipped}
    for name, code in flat_code(sources.values()).items():
        (folder / name).write_bytes(code.encode())
    modules = {name: source.stem for name, source in sources.items()}
    imports = "\n".join(f"from .{module} import {name}" for name, module in modules.items())
    (folder / f"{ENTRY}.py").write_bytes(
        _ENTRY_CODE.format(imports=imports, names=", ".join(modules)).encode()
    )

    saved = json.loads((folder / "config.json").read_bytes()) | {"custom_pipelines": PIPELINES}
    if classes:
        saved["auto_map"] = {auto: f"{ENTRY}.{one.__name__}" for auto, one in classes.items()}
    (folder / "config.json").write_bytes(json.dumps(saved, indent=2, sort_keys=True).encode() + b"\n")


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


def names_shipped_code(config: Any) -> bool:
    tasks = vars(config).get("custom_pipelines") or {}
    return {task: entry.get("impl") for task, entry in tasks.items()} == {
        "summarization": PIPELINES["summarization"]["impl"]
    }
