"""The models that come in the package, and their names."""

from pathlib import Path

STARTER = str(Path(__file__).parent / "starter")
STARTER_TINY = str(Path(__file__).parent / "starter_tiny")
BUNDLED = {"starter": STARTER, "starter-tiny": STARTER_TINY}


def model_path(model: str) -> str:
    """A bundled model's name gives its folder. A folder of the user's that has such a name comes first."""
    return model if Path(model, "config.json").is_file() else BUNDLED.get(model, model)


def bundled_name(model: str) -> str | None:
    folder = Path(model_path(model)).resolve()
    return next((name for name, path in BUNDLED.items() if Path(path).resolve() == folder), None)
