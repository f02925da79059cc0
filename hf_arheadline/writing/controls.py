"""What an editor may ask of a headline, and the tokens that tell a model."""

import re
from dataclasses import dataclass

from .cleaning import clean_headline
from .known_words import WORD
from .words import has_whole

STYLES = ("plain", "quotation", "question")
LENGTHS = range(3, 15)  # in words
WITH_WORD = "<with>"
CONTROL_TOKENS = [WITH_WORD, *(f"<{style}>" for style in STYLES), *(f"<{n}_words>" for n in LENGTHS)]
MOST_SUGGESTIONS = 10
MOST_WORDS_OF_A_SPEAKER = 5
FEWEST_WORDS, FEWEST_CHARACTERS = 2, 10
MOST_GIVEN_CHARACTERS = 100  # of an opening or a required word

_COLON = re.compile(r":(?!\d)")


def style_of(headline: str) -> str:
    if "؟" in headline or "?" in headline:
        return "question"
    return "quotation" if _COLON.search(headline) else "plain"


@dataclass
class Controls:
    """Each is a keyword of the pipeline and a flag of the command."""

    max_words: int | None = None
    max_characters: int | None = None
    style: str | None = None
    opening: str | None = None
    required_word: str | None = None

    def __post_init__(self) -> None:
        for name, least in (("max_words", FEWEST_WORDS), ("max_characters", FEWEST_CHARACTERS)):
            if (limit := getattr(self, name)) is not None and not (isinstance(limit, int) and limit >= least):
                raise ValueError(f"{name} must be a whole number from {least} up")
        if self.style not in (None, *STYLES):
            raise ValueError(f"style must be one of {', '.join(STYLES)}")
        for name in ("opening", "required_word"):
            if (text := getattr(self, name)) is None:
                continue
            if not isinstance(text, str) or len(text := clean_headline(text)) > MOST_GIVEN_CHARACTERS:
                raise ValueError(f"{name} must be text of at most {MOST_GIVEN_CHARACTERS} characters")
            setattr(self, name, text or None)
            if not self.fits(f"{text} …"):
                raise ValueError(f"the limit on length leaves no room beside the {name.replace('_', ' ')}")
        if self.opening and self.style and style_of(self.opening) not in ("plain", self.style):
            raise ValueError(f"the opening is not in the {self.style} style")

    def fits(self, text: str) -> bool:
        if self.max_characters and len(text) > self.max_characters:
            return False
        return not self.max_words or len(text.split()) <= self.max_words

    def unmet(self, text: str) -> list[str]:
        """Of the controls that a writer may have to give up, those that a headline lacks."""
        lacks = {
            "style": self.style not in (None, style_of(text)),
            "required_word": self.required_word and not has_whole(text, self.required_word),
        }
        return [name for name, is_lacking in lacks.items() if is_lacking]

    def obeys(self, text: str, ended: bool) -> bool:
        if not self.fits(text):
            return False
        if (opening := self.opening) and (ended or len(text) > len(opening)):
            rest = text.removeprefix(opening)
            if rest == text or (opening[-1] + rest[:1]).isalnum() or (ended and not WORD.search(rest)):
                return False
        if ended and self.required_word and not has_whole(text, self.required_word):
            return False
        if self.style is None:
            return True
        style = style_of(text)
        if style == "question":
            return self.style == style and text[-1] in "؟?"
        if self.style == "question":
            return not ended
        is_early = not ended and len(text.split()) <= MOST_WORDS_OF_A_SPEAKER
        return style == self.style or (style == "plain" and is_early)


def control_ids(first: int, style: str | None, words: int | None, word_ids: list[int]) -> list[int]:
    """What goes before an article. `first` is the id of the first control token.

    A required word stands there too, so that it can be copied even where the article lacks it.
    """
    ids = [first, *word_ids, first] if word_ids else []
    if style:
        ids.append(first + 1 + STYLES.index(style))
    if words:
        ids.append(first + 1 + len(STYLES) + min(max(words, LENGTHS[0]), LENGTHS[-1]) - LENGTHS[0])
    return ids
