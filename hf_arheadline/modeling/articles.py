"""Between text and a model's tokens. Training and the pipeline both come through here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, pairwise
from typing import Any

from tokenizers import Tokenizer

from ..writing.arabic import LETTERS, is_garbled, is_mostly_arabic
from ..writing.cleaning import split_sentences, story_sentences
from ..writing.controls import WITH_WORD, control_ids
from ..writing.interfaces import Article
from .metadata import Metadata

MAX_REMEMBERED_WORDS = 100_000
MAX_WORD_LENGTH = 100  # a longer run without a space is no word, and only its start is read

_OPENING, _CLOSING = '«"(', '»")،:؛؟!.'
_WORD_WITH_SIGNS = re.compile(f"([{_OPENING}]?)([{LETTERS}]+)([{_CLOSING[:-1]}]*[.]?)")


class _WordIds(dict[str, tuple[int, ...]]):
    """The ids of each word, found when it is first asked for."""

    def __init__(self, backend: Tokenizer) -> None:
        self.normalize, self.split = backend.normalizer.normalize_str, backend.pre_tokenizer.pre_tokenize_str
        self.merge = backend.model.tokenize
        # The rules cost four times as much as the merges. Most words need none, unless spelling is folded.
        self.skips_rules = all(
            self.units(sign + LETTERS + _CLOSING) == [f"▁{sign}", f"▁{LETTERS}", *_CLOSING]
            for sign in _OPENING
        )
        self.signs = {sign: self._merged(sign) for sign in _CLOSING}
        self.whole_words = {
            token[1:]: (index,)
            for token, index in backend.get_vocab().items()
            if self.skips_rules and token[0] == "▁" and token[1:].isalpha()
        }
        self.update(self.whole_words)

    def forget(self) -> None:
        self.clear()
        self.update(self.whole_words)

    def units(self, word: str) -> list[str]:
        return [unit for unit, _ in self.split(self.normalize(word))]

    def _merged(self, unit: str) -> tuple[int, ...]:
        return tuple([token.id for token in self.merge(unit)])

    def __missing__(self, word: str) -> tuple[int, ...]:
        word = word[:MAX_WORD_LENGTH]
        if not (self.skips_rules and (parts := _WORD_WITH_SIGNS.fullmatch(word))):
            ids = sum(map(self._merged, self.units(word)), ())
        elif parts[2] == word:
            ids = self._merged(f"▁{word}")
        else:
            opening = self[parts[1]] if parts[1] else ()
            ids = sum(map(self.signs.__getitem__, parts[3]), opening + self[parts[2]])
        self[word] = ids
        return ids


class ArticleTokenizer:
    """Works with any tokenizer. `for_model` chooses a subclass where one applies.

    Without transformers, it takes a bare `Tokenizer` and the content of a config.json, and gives no labels.
    """

    def __init__(self, tokenizer: Any, config: Any) -> None:
        self.tokenizer, self.config, self.metadata = tokenizer, config, Metadata.of(config)
        self.max_length, self.boilerplate = self.metadata.context_length, frozenset(self.metadata.boilerplate)
        self.has_controls = bool(self.metadata.control_tokens)
        self.backend = self._own_backend()
        # The special tokens before and after a text, found around one word.
        marked = self.backend.encode("a")
        first, last = marked.special_tokens_mask.index(0), marked.special_tokens_mask[::-1].index(0)
        self.before, self.after = marked.ids[:first], marked.ids[len(marked) - last :]

    @staticmethod
    def for_model(tokenizer: Any, config: Any) -> "ArticleTokenizer":
        if not config.model_type.startswith("arheadline-") or Metadata.of(config).pretrained_decoder:
            return ArticleTokenizer(tokenizer, config)
        return (CopyingTokenizer if Metadata.of(config).spare_tokens else QuickTokenizer)(tokenizer, config)

    def _own_backend(self) -> Tokenizer:
        """A copy, because transformers changes the truncation of its own at every call."""
        backend = self.tokenizer
        if not isinstance(backend, Tokenizer):
            backend = Tokenizer.from_str(backend.backend_tokenizer.to_str())
        backend.no_truncation()
        backend.no_padding()
        backend.encode_special_tokens = True  # in an article, «<s>» is text
        return backend

    def read_raw(self, article: str) -> Article | None:
        """Clean only as far as the model reads. None where that part is not Arabic text, or is mojibake."""
        if is_garbled(article):
            return None
        read = self.read(story_sentences(split_sentences(article), self.boilerplate))
        return read if is_mostly_arabic(" ".join(read.sentences)) else None

    def read(self, sentences: Iterable[str]) -> Article:
        kept, words = [], []
        for sentence in sentences:
            kept.append(sentence)
            words += self._words(sentence)
            if len(words) >= self.max_length:
                break
        text = " ".join(word[:MAX_WORD_LENGTH] for word in words[: self.max_length])
        encoding = self.backend.encode(self.metadata.source_prefix + text, add_special_tokens=False)
        length = self.max_length - len(self.before) - len(self.after)
        if lead := self.metadata.lead_length:
            pairs = enumerate(pairwise(encoding.tokens[lead - 1 : length + 1]), lead)
            length = next(
                (n for n, (token, after) in pairs if token[-1] in ".!؟" and after[0] == "▁"), length
            )
        ids = [*self.before, *encoding.ids[:length], *self.after]
        return Article(ids, kept, encodings={self: ids})

    def with_controls(
        self, article: Article, style: str | None, words: int | None, word: str | None
    ) -> list[int]:
        """The article's tokens with the control tokens, which stand first but for a start token."""
        if not (self.has_controls and (style or words or word)):
            return article.ids
        controls = control_ids(
            self.backend.token_to_id(WITH_WORD) or 0, style, words, self.encode(word or "", article)
        )
        text = article.ids[len(self.before) : len(article.ids) - len(self.after)]
        return [*self.before, *controls, *text][: self.max_length - len(self.after)] + self.after

    def encode(self, text: str, article: Article) -> list[int]:
        """The tokens of some words of a headline."""
        return self.backend.encode(text, add_special_tokens=False).ids

    def spell(self, text: str) -> str:
        """As the tokenizer would write a text, such as with its letters folded."""
        return self.backend.normalizer.normalize_str(text) if self.backend.normalizer else text

    def labels(self, headline: str, article: Article, length: int) -> list[int]:
        ids = self.tokenizer(text_target=headline, truncation=True, max_length=length).input_ids
        return ids[1:] if ids[0] == self.config.decoder_start_token_id else ids

    def decode(self, ids: Sequence[int], article: Article) -> str:
        return self.backend.decode(ids).strip()

    def _words(self, sentence: str) -> list[str]:
        return sentence.split(None, self.max_length)[: self.max_length]


class QuickTokenizer(ArticleTokenizer):
    """Gives the tokenizer's own ids, several times as fast, by remembering those of each word.

    That is exact for our tokenizers, in which no rule crosses a space.
    """

    def __init__(self, tokenizer: Any, config: Any) -> None:
        super().__init__(tokenizer, config)
        self.end, self.words = tokenizer.eos_token_id, _WordIds(self.backend)

    def read(self, sentences: Iterable[str]) -> Article:
        if len(self.words) > len(self.words.whole_words) + MAX_REMEMBERED_WORDS:
            self.words.forget()
        article = Article([], [])
        ids, length = article.ids, self.max_length - 1
        for sentence in sentences:
            article.sentences.append(sentence)
            ids += islice(self._ids(self._words(sentence), article, is_article=True), length - len(ids))
            if len(ids) == length:
                break
        ids.append(self.end)
        return article

    def encode(self, text: str, article: Article) -> list[int]:
        return list(self._ids(text.split(), article))

    def labels(self, headline: str, article: Article, length: int) -> list[int]:
        return [*self.encode(headline, article)[: length - 1], self.end]

    def _ids(self, words: list[str], article: Article, is_article: bool = False) -> Iterator[int]:
        return chain.from_iterable(map(self.words.__getitem__, words))


class CopyingTokenizer(QuickTokenizer):
    """For CopyNet: each of an article's unknown words gets a spare token, and is spelt from the article."""

    def __init__(self, tokenizer: Any, config: Any) -> None:
        super().__init__(tokenizer, config)
        self.first_spare = config.vocab_size - config.spare_tokens
        self.units = lru_cache(MAX_REMEMBERED_WORDS)(self.words.units)

    def decode(self, ids: Sequence[int], article: Article) -> str:
        first, unknown = self.first_spare, self.config.unk_token_id
        words = (i for i in ids if unknown < i < first + len(article.unknown))
        units = [self.backend.id_to_token(i) if i < first else article.unknown[i - first] for i in words]
        return self.backend.decoder.decode(units)

    def _ids(self, words: list[str], article: Any, is_article: bool = False) -> Iterator[int]:
        for unit in chain.from_iterable(self.units(word[:MAX_WORD_LENGTH]) for word in words):
            if (index := self.backend.token_to_id(unit)) is not None:
                yield index
                continue
            if is_article and unit not in article.unknown:
                article.unknown.append(unit)
            is_spare = unit in article.unknown
            yield self.first_spare + article.unknown.index(unit) if is_spare else self.config.unk_token_id
