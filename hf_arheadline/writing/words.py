"""Find words and numbers in a text, and compare their spellings."""

import re

from .known_words import WORD

NUMBER = re.compile(r"\d+(?:[.,٫٬]\d+)*")
_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬", "01234567890123456789.,")
_CONFUSED = tuple(zip("أإآىؤئ", "ااايءء", strict=True))


def fold(text: str) -> str:
    """Merge the letters that writers confuse. For comparing only: no headline is spelt this way."""
    for letter, plain in _CONFUSED:
        text = text.replace(letter, plain)
    return text.lower()


def western_digits(text: str) -> str:
    return text.translate(_DIGITS)


def word_set(words: str) -> frozenset[str]:
    return frozenset(fold(words).split())


def has_whole(text: str, word: str) -> bool:
    """Whether the word stands in the text with no other letter, or digit, joined to it."""
    start, joined = text.find(word), NUMBER if word.isdecimal() else WORD
    while start >= 0:
        end = start + len(word)
        if not joined.search(text[max(start - 1, 0) : start] + text[end : end + 1]):
            return True
        start = text.find(word, start + 1)
    return False
