"""The keys that this package keeps in a model's config, as one typed view. It needs no torch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Metadata:
    """A stock class that was trained here has these keys too. Any other model has the defaults."""

    trained_here: bool = False
    format_version: int = FORMAT_VERSION
    context_length: int = 0  # how many of an article's tokens the model is given
    lead_length: int = 0  # where set, reading stops at the first end of a sentence after so many tokens
    source_prefix: str = ""  # the instruction that stands before every article, as for a T5
    boilerplate: Sequence[str] = ()  # hashes of the sentences that are removed from every article
    known_words: str | None = None  # a filter of the training text's words
    control_tokens: int = 0  # how many follow the unknown token
    spare_tokens: int = 0  # the last of the vocabulary, which stand for an article's unknown words
    pretrained_decoder: bool = False  # whether it knows more words than its training text has
    judge: str | None = None  # the file of a learnt judge that can read this model's encoder
    origin: Mapping[str, Any] | None = None  # see `provenance.origin.Origin`

    @classmethod
    def of(cls, config: Any) -> "Metadata":
        """`config` is a config, or the content of a config.json."""
        saved = config if isinstance(config, Mapping) else vars(config)
        values = {key.name: saved[key.name] for key in fields(cls) if saved.get(key.name) is not None}
        # The first release saved no other key in every model.
        values["trained_here"] = "boilerplate" in saved
        return cls(**values)

    def check_format(self) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"this model has format version {self.format_version}, and this release reads up to "
                f"{FORMAT_VERSION}; upgrade hf-arheadline"
            )
