"""A model's files may list a word of a private archive only where many of its articles have that word."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..bundled import STARTER_TINY
from ..modeling.metadata import Metadata
from ..writing.known_words import WORD, KnownWords
from .origin import Origin
from .recognition import recognise
from .records import read_json

FEWEST_ARTICLES = 10  # also of a sentence that counts as boilerplate
WORDS_COUNTED = 300  # of each article
NO_RARE_WORDS = "no_rare_words"  # the config key of a model whose filter was built by this rule


def fewest_articles(inputs: list[str] | None, rows: Any) -> int:
    """In how many articles a word must stand to be listed. The known corpora are public."""
    batches = rows.select_columns(["source", "date"]).iter(10_000)
    marks = (pair for batch in batches for pair in zip(batch["source"], batch["date"], strict=True))
    _, is_private = recognise(inputs or (), marks)
    return FEWEST_ARTICLES if is_private else 1


def openings(rows: Any) -> Iterator[str]:
    """Each row's headline with the top of its article, which is where words are counted."""
    for batch in rows.iter(1000):
        for article, headline in zip(batch["article"], batch["headline"], strict=True):
            yield " ".join([headline, *article.split(None, WORDS_COUNTED)[:WORDS_COUNTED]])


def may_list_rare_words(config: Mapping[str, Any]) -> bool:
    """The filter of a model that lacks the key took even the rare words of its data."""
    return bool(Metadata.of(config).known_words and Origin.of(dict(config)).other_data) and not config.get(
        NO_RARE_WORDS
    )


def shareable_known_words(config: Mapping[str, Any], tokens: Iterable[str]) -> str | None:
    """The model's filter, or else one of what can be read anyway: starter-tiny's words and its tokens."""
    if not may_list_rare_words(config):
        return Metadata.of(config).known_words
    known = KnownWords(Metadata.of(read_json(Path(STARTER_TINY, "config.json"))).known_words)
    known.update(token[1:] for token in tokens if token[0] == "▁" and WORD.fullmatch(token, 1))
    return known.saved()
