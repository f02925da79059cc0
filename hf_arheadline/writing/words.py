"""Find words and numbers in a text."""

import re

from .known_words import WORD

NUMBER = re.compile(r"\d+(?:[.,٫٬]\d+)*")


def has_whole(text: str, word: str) -> bool:
    """Whether the word stands in the text with no other letter, or digit, joined to it."""
    start, joined = text.find(word), NUMBER if word.isdecimal() else WORD
    while start >= 0:
        end = start + len(word)
        if not joined.search(text[max(start - 1, 0) : start] + text[end : end + 1]):
            return True
        start = text.find(word, start + 1)
    return False
