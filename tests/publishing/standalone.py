"""Run by test_standalone.py, as a user who has only torch and transformers. It prints JSON."""

import contextlib
import io
import json
import os
import re
import sys
from pathlib import Path

for missing in ("hf_arheadline", "onnx", "onnxruntime", "peft", "datasets", "accelerate", "sentencepiece"):
    sys.modules[missing] = None

import transformers  # noqa: E402

job = json.load(sys.stdin)


def results(summarizer):
    return [summarizer(job["articles"], **settings) for settings in job["calls"]]


def load(model):
    return transformers.pipeline("summarization", model=model, trust_remote_code=True)


def run_example(card):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(re.search(r"```python\n(.*?)```", Path(card).read_text("utf-8"), re.DOTALL)[1], scope := {})
    return [scope["article"], printed.getvalue()]


summarizers = {name: load(model) for name, model in job["models"].items()}
report = {"results": {name: results(summarizer) for name, summarizer in summarizers.items()}, "saved": {}}
for name in job["save_again"]:
    summarizers[name].save_pretrained(name)
    report["saved"][name] = results(load(str(Path(name).resolve())))
plain = transformers.AutoModelForSeq2SeqLM.from_pretrained(job["models"]["starter"])
tokenizer = transformers.AutoTokenizer.from_pretrained(job["models"]["starter"])
(ids,) = plain.generate(**tokenizer(job["articles"][1], return_tensors="pt", truncation=True))
report["plain"] = [type(plain).__module__, ids.tolist()]
report["compiles"] = summarizers["pointer"].model.compile_search()
report["after_compiling"] = results(summarizers["pointer"])
report["hub_example"] = run_example(job["hub_card"])
os.chdir(job["models"]["transformer"])
report["folder_example"] = run_example("README.md")
print(json.dumps(report))
