"""Train, score and run models that write Arabic news headlines.

After `import hf_arheadline`, `pipeline("summarization", model=...)` and the `Auto*` classes load them.
"""

from .bundled import STARTER, STARTER_TINY
from .import_hook import register_with_transformers

__all__ = ["STARTER", "STARTER_TINY"]

register_with_transformers()
