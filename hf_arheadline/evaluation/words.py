"""What counts as a word and as a number when headlines are scored.

These rules define the published figures, so they stay apart from any model's tokenizer.
"""

import re
import unicodedata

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
    bare = IGNORED_MARKS.sub("", unicodedata.normalize("NFKC", text))
    return WORD.findall(bare.lower())


def find_numbers(text: str) -> set[str]:
    """Runs of digits by value, so that «٠٧» and «7» are one number."""
    return {"".join(str(int(digit)) for digit in run).lstrip("0") or "0" for run in DIGITS.findall(text)}


def first_words(article: str, count: int) -> str:
    """The baseline headline: the opening of the article."""
    return " ".join(split_words(article)[:count])
