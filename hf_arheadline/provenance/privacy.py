"""A model's files may list a word of a private archive only where many of its articles have that word."""

from collections.abc import Iterable, Iterator, Mapping
from operator import and_, or_
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from ..bundled import BUNDLED, STARTER_TINY
from ..inference.checkpoints import read_config
from ..modeling.metadata import Metadata
from ..writing.known_words import WORD, KnownWords
from .origin import Origin, sources_and_dates
from .recognition import recognise
from .records import read_json

FEWEST_ARTICLES = 10  # also of a sentence that counts as boilerplate
FEWEST_ROWS = 20  # a smaller corpus has no common words, so its vocabulary keeps the rare ones
WORDS_COUNTED = 300  # of each article
NO_RARE_WORDS = "no_rare_words"  # the config key of a model whose vocabulary and filter both keep this rule


def fewest_articles(inputs: list[str] | None, rows: Any) -> int:
    """In how many articles a word must stand to be listed. The known corpora are public."""
    _, is_private = recognise(inputs or (), sources_and_dates(rows))
    return FEWEST_ARTICLES if is_private else 1


def counted_texts(rows: Any) -> Iterator[str]:
    """Each row's headline with the top of its article, which is where words are counted."""
    for batch in rows.iter(1000):
        for article, headline in zip(batch["article"], batch["headline"], strict=True):
            yield " ".join([headline, *article.split(None, WORDS_COUNTED)[:WORDS_COUNTED]])


def public_known_words() -> str | None:
    return Metadata.of(read_config(STARTER_TINY)).known_words


def shareable_known_words(config: Mapping[str, Any], tokens: Iterable[str]) -> str | None:
    """The model's filter, or else its public part: a bundled filter within it, and words that are tokens."""
    saved = Metadata.of(config).known_words
    if not (saved and _may_list_rare_words(config)):
        return saved
    private, kept = KnownWords(saved), KnownWords()
    for public in _bundled_filters():
        if public.bits == private.bits:
            return saved
        if bytes(map(and_, public.bits, private.bits)) == public.bits:
            kept.bits = bytearray(map(or_, kept.bits, public.bits))
    common = tokens_of(Path(STARTER_TINY))
    kept.update(word for word in _whole_words([*tokens, *common]) if word in private)
    return kept.saved()


def private_tokens(config: Mapping[str, Any], tokens: Iterable[str]) -> list[str]:
    """Words of a private archive that may be rare, and that its model's vocabulary spells out."""
    metadata = Metadata.of(config)
    if metadata.pretrained_decoder or not _may_list_rare_words(config):  # a pretrained vocabulary is public
        return []
    own, public = KnownWords(metadata.known_words), _bundled_filters()
    bundled = {word for folder in BUNDLED.values() for word in _whole_words(tokens_of(Path(folder)))}
    words = (word for word in set(_whole_words(tokens)) - bundled if not any(word in one for one in public))
    return sorted(words, key=lambda word: (word not in own, word))  # whole words before mere beginnings


def vocabulary_leak(folder: Path) -> str | None:
    """Why the saved model must stay private, where it must."""
    if not (words := private_tokens(read_json(folder / "config.json"), tokens_of(folder))):
        return None
    return (
        f"the model's vocabulary spells out words of a private archive that may be rare, such as "
        f"{', '.join(words[:3])}. Keep it in a private repository, or train a new model from scratch on "
        f"{FEWEST_ROWS} rows or more, which leaves rare words out"
    )


def tokens_of(folder: Path) -> list[str]:
    file = folder / "tokenizer.json"
    return list(Tokenizer.from_file(str(file)).get_vocab()) if file.exists() else []


def _may_list_rare_words(config: Mapping[str, Any]) -> bool:
    return Origin.of(config).other_data and not config.get(NO_RARE_WORDS)


def _whole_words(tokens: Iterable[str]) -> list[str]:
    return [token[1:] for token in tokens if token[0] == "▁" and WORD.fullmatch(token, 1)]


def _bundled_filters() -> list[KnownWords]:
    return [KnownWords(Metadata.of(read_config(folder)).known_words) for folder in BUNDLED.values()]
