"""Train, score and run models that write Arabic news headlines.

After `import hf_arheadline`, `pipeline("summarization", model=...)` and the `Auto*` classes load them.
"""

from importlib import import_module
from typing import Any

from .bundled import STARTER, STARTER_TINY
from .import_hook import register_with_transformers

_LAZY = {"check": ".inference.checking", "train": ".training.api"}
__all__ = ["STARTER", "STARTER_TINY", *_LAZY]

register_with_transformers()


def __getattr__(name: str) -> Any:
    """These load heavy libraries, so they are imported when they are first asked for."""
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)
