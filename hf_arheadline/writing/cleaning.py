"""Turn raw text into what a model reads. Training and inference both come through here."""

import re
from collections.abc import Container, Iterable, Iterator
from hashlib import blake2b

from .arabic import normalize, without_certain_yeh
from .bylines import byline_end
from .markup import MARKUP, unwrapped, without_markdown, without_markup

MAX_TITLE_LINES = 2  # a byline may stand under a title or a caption
MAX_TITLE_LENGTH = 120

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]")
_TATWEEL_AS_DASH = re.compile(r"ـ(?<!\Sـ)ـ*+(?=\s)")
_SENTENCE_END = re.compile(r"[.!?؟](?<!\b\w\.)(?<!\.\.) ")  # not after an initial or an ellipsis
# A model copies «2,371,675» whole, and only a part of «2 371 675». «12 500» may be two numbers.
_SPACED_NUMBER = re.compile(r"(?<!\d )(?<![\d.,])\d{1,3}(?:(?: \d{3}){2,6}| 0\d\d)(?! ?\d)")
_LINK_TO_SELF = re.compile(  # it spells out the headline
    r"رابط (?:الخبر|المقال|الموضوع)[^:.\n]{0,30}:.*"
    r"|The post .{1,200} (?:appeared first|first appeared) on .*|ظهرت المقالة .{1,200} أولا على .*"
)
_ADDRESS = re.compile(
    r"(?i)[(<]?(?:https?://|www\.|(?<![a-z\d.-])(?:[a-z\d-]{2,}+\.)++[a-z]{2,}+/(?=\w))\S++"
)
_ADDRESS_LABEL = re.compile(r"(?:\w++ ?:)?\W*+")  # all that is left of «المصدر: https://…»

# Text is cleaned a block at a time: about 300 characters, then on to the end of the sentence.
_MARKUP_OR_BRACKET = rf"{MARKUP}|[<\[]"
_RUN = rf"(?:[^<\[]{{1,100}}+|{_MARKUP_OR_BRACKET})"
_REST_OF_SENTENCE = rf"(?:[^<\[\n.!?؟]{{1,100}}+|{_MARKUP_OR_BRACKET}|\.\.+|(?<=\b\w)\.|[.!?؟](?!\s))"
_BLOCK = re.compile(rf"{_RUN}{{1,3}}+{_REST_OF_SENTENCE}{{0,40}}+[^<\[\s]*+")


def clean_headline(text: str) -> str:
    return " ".join(word for part in unwrapped(text) for word in _plain_text(part).split())


def clean_article(text: str, boilerplate: Container[str] = frozenset()) -> str:
    """Return the story on one line, without markup, byline or the sentences hashed in `boilerplate`."""
    return " ".join(story_sentences(split_sentences(text), boilerplate))


def split_sentences(text: str) -> Iterator[str]:
    """Yield the lines and sentences of raw text as plain text, lazily."""
    for part in unwrapped(without_certain_yeh(text)):
        for block in _BLOCK.finditer(part):
            plain = _LINK_TO_SELF.sub("", _plain_text(block[0]))
            plain = _SPACED_NUMBER.sub(lambda number: number[0].replace(" ", ","), plain)
            for line in _SENTENCE_END.sub(lambda end: end[0] + "\n", plain).splitlines():
                if words := line.split():
                    yield " ".join(words)


def story_sentences(sentences: Iterable[str], boilerplate: Container[str]) -> Iterator[str]:
    """Leave out boilerplate, web addresses, and the bylines that stand before the story."""
    lines_to_search = MAX_TITLE_LINES + 1
    for whole in sentences:
        sentence = _without_addresses(whole)
        start = 0
        while lines_to_search and (end := byline_end(sentence, start)) > start:
            start = end
        sentence = sentence[start:]
        # Saved models may have hashed a sentence with its address or its byline.
        if sentence and not (boilerplate and any(sentence_hash(s) in boilerplate for s in {whole, sentence})):
            if lines_to_search:
                is_title = len(sentence) < MAX_TITLE_LENGTH and sentence[-1] != "."
                lines_to_search = lines_to_search - 1 if is_title else 0
            yield sentence


def sentence_hash(sentence: str) -> str:
    """Name a sentence without quoting it. Saved models hold these names, so they must never change."""
    return blake2b(sentence.strip(" .*-").encode(), digest_size=6).hexdigest()


def _without_addresses(sentence: str) -> str:
    """An address can spell out the headline, and fill all that a model reads."""
    if "/" not in sentence and "www." not in sentence and "WWW." not in sentence:
        return sentence
    rest, removed = _ADDRESS.subn("", sentence)
    if not removed:
        return sentence
    return "" if _ADDRESS_LABEL.fullmatch(rest) else " ".join(rest.split()).lstrip("|:-–— ")


def _plain_text(text: str) -> str:
    text = without_markup(text).replace("\xa0", " ")  # spares most text the slow path of NFKC
    return without_markdown(normalize(_CONTROLS.sub(" ", _TATWEEL_AS_DASH.sub("-", text))))
