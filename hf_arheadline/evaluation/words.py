"""What counts as a word and as a number when headlines are scored.

These rules define the published figures, so they stay apart from any model's tokenizer.
"""

import re
import unicodedata
from itertools import islice

IGNORED_MARKS = re.compile(
    "["
    "\u064b-\u065f\u0670"  # short vowels, shadda, sukun, dagger alif
    "\u0610-\u061a"  # honorific and Quranic signs
    "\u0640"  # tatweel
    "\u061c\u200b-\u200f\u202a-\u202e\ufeff"  # direction and zero-width marks
    "]"
)
WORD = re.compile(r"[^\W_]+")
DIGITS = re.compile(r"\d+")


def split_words(text: str) -> list[str]:
    """Runs of letters and digits. Spelling counts (hamza, taa marbuta); marks and punctuation do not."""
    return WORD.findall(_without_marks(text).lower())


def find_numbers(text: str) -> set[str]:
    """Runs of digits by value, so that «٠٧» and «7» are one number."""
    return {"".join(str(int(digit)) for digit in run).lstrip("0") or "0" for run in DIGITS.findall(text)}


def first_words(article: str, count: int) -> str:
    """The baseline headline: the opening of the article, with the punctuation between its words."""
    text = _without_marks(article)
    ends = [word.end() for word in islice(WORD.finditer(text), count)]
    return " ".join(text[: max(ends, default=0)].split())


def _without_marks(text: str) -> str:
    return IGNORED_MARKS.sub("", unicodedata.normalize("NFKC", text))
