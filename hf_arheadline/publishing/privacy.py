"""Keep the rare words of a private archive out of what is published."""

from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from ..bundled import BUNDLED
from ..inference.checkpoints import read_config
from ..modeling.metadata import Metadata
from ..provenance.origin import Origin
from ..provenance.records import read_json
from ..writing.known_words import KnownWords


def without_rare_words(folder: Path, origin: Origin) -> dict[str, Any]:
    """The folder's config. Anyone can ask its filter of words for a name, so a private one is replaced.

    The new one has only public words, and those that the tokenizer shows anyway.
    """
    config = read_json(folder / "config.json")
    public = {name: Metadata.of(read_config(path)).known_words for name, path in BUNDLED.items()}
    if not origin.other_data or Metadata.of(config).known_words in (None, *public.values()):
        return config
    known = KnownWords(public["starter-tiny"])
    if (file := folder / "tokenizer.json").exists():
        known.update(token[1:] for token in Tokenizer.from_file(str(file)).get_vocab() if token[0] == "▁")
    return config | {"known_words": known.saved()}
