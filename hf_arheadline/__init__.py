"""Train, score and run models that write Arabic news headlines.

After `import hf_arheadline`, `pipeline("summarization", model=...)` and the `Auto*` classes load them.
"""

from pathlib import Path

from .import_hook import register_with_transformers

STARTER = str(Path(__file__).parent / "starter")  # the folder of the bundled model

register_with_transformers()
