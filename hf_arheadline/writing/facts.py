"""What a headline says that its article does not."""

from typing import NamedTuple

from .words import NUMBER

LANGUAGES = ("en", "ar")
_MESSAGES = {"en": "The article does not have the number «{}».", "ar": "لا يرد العدد «{}» في الخبر."}


class Problem(NamedTuple):
    kind: str
    words: str  # as they stand in the headline
    message: str


def find_problems(article: str, headline: str, language: str = "en") -> list[Problem]:
    """Both texts are cleaned ones."""
    known = set(NUMBER.findall(article))
    absent = [number for number in NUMBER.findall(headline) if number not in known]
    return [Problem("number", number, _MESSAGES[language].format(number)) for number in absent]
