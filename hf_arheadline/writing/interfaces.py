"""What the writer asks of a tokenizer, a search and a judge, whichever model they belong to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

Settings = Mapping[str, Any]  # keywords of `generate()`
Allows = Callable[[list[int], bool], bool]  # whether these tokens may stand, as a prefix or as the whole


@dataclass
class Article:
    ids: list[int]
    sentences: list[str]  # those that were read, cleaned
    unknown: list[str] = field(default_factory=list)  # the words that its spare tokens stand for
    encodings: dict[Any, Any] = field(default_factory=dict)  # a tokenizer's ids, an encoder's outputs


class Query(NamedTuple):
    """One input of a search."""

    ids: list[int]
    encodings: dict[Any, Any]  # see `Article`
    allows: Allows | None = None  # the queries of one search all have this, or none has
    required: Sequence[int] = ()  # a run of tokens toward which some beams are steered


class Found(NamedTuple):
    score: float  # the log-probability, divided by the length to the power of the penalty
    tokens: list[int]


class Verdict(NamedTuple):
    """A judge's probabilities for one headline."""

    usable: float  # that an editor would publish it as it is
    false: float  # that it says what its article does not
    wrong_words: list[float]  # that the fault shows at each of its words


class Headline(NamedTuple):
    text: str
    score: float  # see `Found`
    tokens: list[int]
    verdict: Verdict | None = None


Judge = Callable[[Article, Sequence[str]], list[Verdict]]


class Tokens(Protocol):
    has_controls: bool

    def read_raw(self, article: str) -> Article | None: ...
    def with_controls(
        self, article: Article, style: str | None, words: int | None, word: str | None
    ) -> list[int]: ...
    def encode(self, text: str, article: Article) -> list[int]: ...
    def decode(self, ids: Sequence[int], article: Article) -> str: ...
    def spell(self, text: str) -> str: ...


class Search(Protocol):
    @property
    def defaults(self) -> Settings:
        """The model's own generation settings."""

    def __call__(
        self, queries: Sequence[Query], settings: Settings, prefix: Sequence[int] = ()
    ) -> list[list[Found]]:
        """Return each query's best sequences, best first. All start with `prefix`."""
