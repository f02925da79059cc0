"""Which generation settings the tuned search covers. All others go to the stock `generate()`."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from ..writing.interfaces import Settings

_WITHOUT_EFFECT = {"bos_token_id", "use_cache", "transformers_version", "labels", "output_scores"}
# The values at which a setting changes nothing. For every other setting, that is 0 or False.
_NEUTRAL = {"top_k": 50} | dict.fromkeys(
    (
        "temperature",
        "top_p",
        "typical_p",
        "repetition_penalty",
        "encoder_repetition_penalty",
        "num_beam_groups",
    ),
    1,
)


@dataclass(frozen=True)
class SearchOptions:
    """Each has the name and the meaning that it has in `GenerationConfig`."""

    decoder_start_token_id: int
    eos_token_id: int
    pad_token_id: int
    max_length: int
    max_new_tokens: int | None = None
    min_length: int = 0
    min_new_tokens: int | None = None
    num_beams: int = 1
    num_return_sequences: int = 1
    length_penalty: float = 1.0
    early_stopping: bool | str = False
    no_repeat_ngram_size: int = 0
    suppress_tokens: Sequence[int] = ()

    @classmethod
    def of(cls, defaults: Settings, settings: Settings) -> "SearchOptions | None":
        """None where a setting is beyond this search, or is one for the stock search to refuse."""
        ours = {}
        for name, value in {**defaults, **{k: v for k, v in settings.items() if v is not None}}.items():
            if value is None or name in _WITHOUT_EFFECT or name.startswith("_"):
                continue
            if name in _COVERED:
                ours[name] = value
            elif not isinstance(value, int | float) or value != _NEUTRAL.get(name, 0):
                return None
        if isinstance(ours.get("eos_token_id"), list) and len(ours["eos_token_id"]) == 1:
            (ours["eos_token_id"],) = ours["eos_token_id"]  # as the Trainer leaves it
        if not all(isinstance(ours.get(name), int) for name in _REQUIRED):
            return None
        options = cls(**ours)
        is_valid = 0 < options.num_return_sequences <= options.num_beams and options.most_tokens > 0
        return options if is_valid else None

    @property
    def most_tokens(self) -> int:
        return self.max_length - 1 if self.max_new_tokens is None else self.max_new_tokens

    @property
    def fewest_tokens(self) -> int:
        return self.min_length - 1 if self.min_new_tokens is None else self.min_new_tokens


_COVERED = {field.name for field in fields(SearchOptions)}
_REQUIRED = ("decoder_start_token_id", "eos_token_id", "pad_token_id", "max_length")
