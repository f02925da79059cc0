"""The rules that a headline must keep. They read text, so they hold for any tokenizer and any network."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

from .controls import Controls
from .known_words import WORD
from .words import has_whole

FEWEST_WORDS_OF_A_STORY = 4
LEAD_CHARACTERS = 400

_NUMBER = re.compile(r"\d+(?:[.,٫٬]\d+)*")
_OPEN_NUMBER = re.compile(rf"{_NUMBER.pattern}[.,٫٬]?\Z")
_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬", "01234567890123456789.,")
_WORD_OR_NUMBER = re.compile(f"{WORD.pattern}|{_NUMBER.pattern}")
_BRACKETS = re.compile('[«»“”()"\\[\\]]')
_EMPTY_BRACKETS = re.compile(r'[«“(\[] ?[»”)\]]|""')
_CLOSING = {"«": "»", "“": "”", "(": ")", "[": "]", '"': '"'}
_LOOSE_SIGNS = ":،,؛-–—/"
# Prepositions, conjunctions and the like, which promise more.
_LEADS_ON = re.compile(
    "و|أو|او|أم|ثم|[وف]?(?:ب|ل|ك|ال|بال|لل|في|فى|من|على|علي|إلى|الى|إلي|عن|مع|حتى|منذ|بين|بعد|قبل|ضد|حول"
    "|خلال|عبر|نحو|دون|بدون|بلا|إثر|اثر|عقب|بسبب|بشأن|لدى|عند|تحت|فوق|أمام|امام|خلف|وراء|قرب|تجاه|ضمن|رغم|وفق"
    "|مقابل|جراء|أثناء|لصالح|أن|إن|ان|بأن|لأن|لكن|لم|لن|قد|إذا|إلا|الذي|التي|الذين|بن|غير|هل)"
)
_NOT = "(?:لا|لم|لن|ليس|ليست|عدم|غير)"
_DENIED = re.compile(rf" [\"«]?[وفب]?{_NOT} ({WORD.pattern})")
_DENIAL = re.compile(f"[وفبل]?{_NOT}|بلا|ب?دون|[يت]?(?:نفي|رفض|فشل|منع|ستبعد)")
# Training headlines so often open with «مقتل» and a number that a model puts it before any number.
_DEATH = re.compile("(?:و|ب|ال)?(?:مقتل|مصرع|وفاة|قتلى|قتيلا?|[يت]?قتل)")
_OF_DEATH = re.compile(
    "قتل|قتيل|صرع|وفاة|وفات|وفيات|توف[ىي]|حتف|موت|\\bو?ماتت?\\b|ضحايا|ضحية|جث[ةثتم]|شهيد|شهدا|ستشه|غتيال|غتال"
    "|[أا]ود[ىت]|بحياة|فارقت? الحياة|رحيل|\\bرحلت?\\b|نعى|نعت|عدام|[أا]عدم|هلاك|هلك"
)


def new_words(headline: str, article: str) -> list[str]:
    """The headline's words and numbers that the article does not have in that form, in their order."""
    known = {word.translate(_DIGITS) for word in _WORD_OR_NUMBER.findall(article)}
    words = dict.fromkeys(_WORD_OR_NUMBER.findall(headline))
    return [word for word in words if word.translate(_DIGITS) not in known]


def overlap(one: str, other: str) -> float:
    """The share of their words that two headlines have in common, from 0 to 1."""
    ones, others = set(_WORD_OR_NUMBER.findall(one)), set(_WORD_OR_NUMBER.findall(other))
    return 2 * len(ones & others) / max(1, len(ones) + len(others))


def first_word(text: str, opening: str | None) -> str | None:
    word = _WORD_OR_NUMBER.search(text, len(opening or ""))
    return word[0] if word else None


def without_stray_marks(text: str) -> str:
    strays = set(chain(*_unpaired_marks(text)))
    return " ".join("".join(sign for place, sign in enumerate(text) if place not in strays).split())


@dataclass
class Guard:
    """Judges one article's headlines: whole ones, and starts, which pass while they can still end well."""

    sentences: Sequence[str]
    controls: Controls
    is_known: Callable[[str], bool]  # whether the training text has a word
    spell: Callable[[str], str]  # how the tokenizer would write a text, as by folding its letters
    checks_trust: bool = True
    other_starts: Collection[str | None] = ()  # first words that earlier suggestions have taken

    def accepts(self, text: str, ended: bool = True) -> bool:
        if self.other_starts and first_word(text, self.controls.opening) in self.other_starts:
            return False
        return self.controls.obeys(text, ended) and (not self.checks_trust or self.trusts(text, ended))

    def trusts(self, text: str, ended: bool) -> bool:
        units = _WORD_OR_NUMBER.findall(text)
        if ended:
            if not units or text[-1] in _LOOSE_SIGNS or _LEADS_ON.fullmatch(units[-1]):
                return False
        elif number := _OPEN_NUMBER.search(text):
            start = number[0].translate(_DIGITS)
            if not any(f"{known}{end}".startswith(start) for known in self._numbers for end in ".,"):
                return False
            units.pop()
        elif text[-1:].isalpha():
            del units[-1:]  # more of the word may follow
        if ended and self._drops_a_denial(units):
            return False
        pairs = list(pairwise(units))
        if len(set(pairs)) < len(pairs) or any(one == other for one, other in pairs):
            return False
        return text[:1] not in _LOOSE_SIGNS and all(map(self._may_use, units)) and _is_balanced(text, ended)

    def _drops_a_denial(self, units: list[str]) -> bool:
        """Whether it affirms a word that the lead has only after «لا», «لم» or the like."""
        lead = " ".join(["", *self.sentences[:3]])[:LEAD_CHARACTERS]
        denied = _DENIED.findall(lead)
        used = [word for word in denied if len(word) > 2 and word in units]
        return any(lead.count(word) == denied.count(word) for word in used) and not any(
            map(_DENIAL.fullmatch, units)
        )

    def _may_use(self, unit: str) -> bool:
        if unit[0].isdecimal():
            return unit.translate(_DIGITS) in self._numbers
        if _DEATH.fullmatch(unit) and not _OF_DEATH.search(self._text):
            return False
        return (
            (self._is_story and self.is_known(unit))
            or has_whole(self._text, unit)
            or has_whole(self._spelt, unit)
        )

    @cached_property
    def _is_story(self) -> bool:
        """A scrap of text gives no grounds for any word that it lacks."""
        return len(set(" ".join(self.sentences[:5])[:LEAD_CHARACTERS].split())) >= FEWEST_WORDS_OF_A_STORY

    @cached_property
    def _text(self) -> str:
        """The editor's own words count as the article's."""
        return " \n".join([*self.sentences, self.controls.opening or "", self.controls.required_word or ""])

    @cached_property
    def _spelt(self) -> str:
        return self.spell(self._text)

    @cached_property
    def _numbers(self) -> set[str]:
        return {number.translate(_DIGITS) for number in _NUMBER.findall(self._text)}


def _is_balanced(text: str, ended: bool) -> bool:
    unopened, unclosed = _unpaired_marks(text)
    return not (unopened or (ended and unclosed) or _EMPTY_BRACKETS.search(text))


def _unpaired_marks(text: str) -> tuple[list[int], list[int]]:
    """The places of the quotes and brackets that close nothing, and of those that are still open."""
    unopened: list[int] = []
    unclosed: list[int] = []
    for sign in _BRACKETS.finditer(text):
        if unclosed and sign[0] == _CLOSING[text[unclosed[-1]]]:
            unclosed.pop()
        else:
            (unclosed if sign[0] in _CLOSING else unopened).append(sign.start())
    return unopened, unclosed
