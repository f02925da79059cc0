"""Recognise text that has Arabic letters, or once had, but cannot be given a headline."""

from ..writing.arabic import is_garbled

MIN_WORDS = 3
REASONS = {
    "garbled_text": "was saved in one encoding and opened in another (mojibake); export it again as UTF-8",
    "too_short": f"has fewer than {MIN_WORDS} words",
}


def why_unusable(text: str) -> str | None:
    """A key of `REASONS`, or None for text that may be a story."""
    if is_garbled(text):
        return "garbled_text"
    return "too_short" if 0 < len(text.split(maxsplit=MIN_WORDS)) < MIN_WORDS else None
