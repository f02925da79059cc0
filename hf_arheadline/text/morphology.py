"""A light stemmer: enough to see that «أعلنت» and «تعلن», or «للسعودية» and «السعودي», are one word."""

import re
from typing import NamedTuple

from .normalization import WORD_START

_FOLD = str.maketrans("أإآى", "اااي")
_PROCLITIC = re.compile(r"(?:[وف]?[بك]?ال|[وف]?لل)(?=..)|[وبل](?=...)")
_SUFFIX = re.compile(r"(?<=...)(?:ات|ون|ين|ية|ها|هم|ة|ه|ت|ا|ي)$")
_VERB_PREFIX = re.compile(r"[ايت](?=...)")
_CLITICS = (re.compile("[وف]?[بك]?ال|[وف]?لل"), re.compile("و?(?:[بلفم]|س(?=[يت]))(?=...)"))
_ENDING = re.compile("(?<=...)(?:ون|ين|ان|ها|هم|ه)$")
_STRONG = re.compile("[بتثجحخدذرزسشصضطظعغفقكلمنه]")
_CORE = re.compile("[اأإآيتو]*(.*?)ت?$")  # at either end, «ت» belongs to the pattern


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


def patterns(word: str) -> set[tuple[str, str]]:
    """The ways to read a word as strong consonants in a pattern: «يفوز» is «فز» in «ي_و_».

    Verbs with a weak letter, and verbal nouns, change inside the stem and keep these consonants.
    """
    starts = {0, *(clitic.end() for rule in _CLITICS if (clitic := rule.match(word)))}
    ends = {len(word), *([ending.start()] if (ending := _ENDING.search(word)) else [])}
    cores = (core for start in starts for end in ends if (core := _CORE.match(word, start, end)))
    readings = {
        (
            "".join(_STRONG.findall(core[1])),
            word[: core.start(1)] + _STRONG.sub("_", core[1]) + word[core.end(1) :],
        )
        for core in cores
    }
    # One consonant says too little, except in a whole verb such as «أدى».
    return {(root, shape) for root, shape in readings if len(root) > (len(word) < 3 or len(starts) > 1)}
