"""Recognise text that has Arabic letters, or once had, but cannot be given a headline."""

import re

MIN_WORDS = 3
REASONS = {
    "garbled_text": "was saved in one encoding and opened in another (mojibake); export it again as UTF-8",
    "too_short": f"has fewer than {MIN_WORDS} words",
}
_SAMPLE_CHARACTERS = 500
_MOJIBAKE = re.compile(
    "[طظØÙ][^\\x00-\\x7fء-ي]"  # UTF-8 opened as Windows-1256 or -1252: two characters for each letter
    "|[À-ÿ]{3,}"  # Windows-1256 opened as Windows-1252
)
_DIACRITICS = re.compile("[ً-ٰٟ،؛؟«»”“…\xa0]")


def why_unusable(text: str) -> str | None:
    """A key of `REASONS`, or None for text that may be a story."""
    if is_garbled(text):
        return "garbled_text"
    return "too_short" if 0 < len(text.split(maxsplit=MIN_WORDS)) < MIN_WORDS else None


def is_garbled(text: str) -> bool:
    """Whether mojibake makes up over a third of the first characters outside ASCII."""
    sample = _DIACRITICS.sub("", text[:_SAMPLE_CHARACTERS])
    garbled = sum(map(len, _MOJIBAKE.findall(sample)))
    return garbled >= 8 and 3 * garbled > len(sample) - len(sample.encode("ascii", "ignore"))
