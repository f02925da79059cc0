"""Register our models once transformers is imported, so that importing this package does not import torch."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class RegistrationHook(MetaPathFinder):
    """Waits until none of our modules is half imported either, since registration imports them."""

    unfinished = 0

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if name != "transformers" and not name.startswith(f"{__package__}."):
            return None
        others = (finder for finder in sys.meta_path if finder is not self)
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and spec.loader:
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_register(module: ModuleType) -> None:
                self.unfinished += 1
                try:
                    execute(module)
                finally:
                    self.unfinished -= 1
                self.register_if_ready()

            loader.exec_module = execute_and_register
        return spec

    def register_if_ready(self) -> None:
        if "transformers" in sys.modules and not self.unfinished and self in sys.meta_path:
            sys.meta_path.remove(self)
            import_module(".registration", __package__)


def register_with_transformers() -> None:
    sys.meta_path.insert(0, hook := RegistrationHook())
    hook.register_if_ready()
