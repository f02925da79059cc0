"""A light stemmer: enough to see that «أعلنت» and «تعلن», or «للسعودية» and «السعودي», are one word."""

import re
from typing import NamedTuple

from .normalization import WORD_START

_FOLD = str.maketrans("أإآى", "اااي")
_PROCLITIC = re.compile(r"(?:[وف]?[بك]?ال|[وف]?لل)(?=..)|[وبل](?=...)")
_SUFFIX = re.compile(r"(?<=...)(?:ات|ون|ين|ية|ها|هم|ة|ه|ت|ا|ي)$")
_VERB_PREFIX = re.compile(r"[ايت](?=...)")


class Parts(NamedTuple):
    prefix: str
    stem: str
    suffix: str


def fold(token: str) -> str:
    """Merge the letters that writers confuse. For comparing only: no headline is spelt this way."""
    return token.translate(_FOLD)


def split_affixes(token: str) -> Parts:
    """Only a token that starts a word can have a prefix, which then includes the mark of the start."""
    token = fold(token)
    starts_word = token.startswith(WORD_START) and token != WORD_START
    start = int(starts_word)
    if starts_word and (proclitic := _PROCLITIC.match(token, start)):
        start = proclitic.end()
    suffix = _SUFFIX.search(token[start:])
    end = len(token) - len(suffix[0]) if suffix else len(token)
    if starts_word and _VERB_PREFIX.match(token, start, end):
        start += 1
    return Parts(token[:start], token[start:end], token[end:])
