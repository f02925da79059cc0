"""Score headlines against real ones, and tell real differences between systems from noise."""

from pathlib import Path

# For `evaluate.load`, which takes a local module only as a `str`.
METRIC = str(Path(__file__).with_name("arabic_headlines.py"))
