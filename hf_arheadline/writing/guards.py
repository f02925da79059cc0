"""The rules that a headline must keep. They read text, so they hold for any tokenizer and any network."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise

from .alignment import Alignment
from .amounts import read_amounts
from .controls import Controls
from .facts import apply_rules
from .known_words import WORD
from .passages import Passage, read_article
from .tracing import places_of_forms
from .words import NUMBER, has_whole, western_digits

FEWEST_WORDS_OF_A_STORY = 4
LEAD_CHARACTERS = 400

_OPEN_NUMBER = re.compile(rf"{NUMBER.pattern}[.,٫٬]?\Z")
_WORD_OR_NUMBER = re.compile(f"{WORD.pattern}|{NUMBER.pattern}")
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


def new_words(headline: str, article: str) -> list[str]:
    """The headline's words and numbers that the article has in no form, in their order."""
    own = Passage(headline)
    found = places_of_forms(Alignment(read_article(article), own))
    new = (token for index, token in enumerate(own.tokens) if own[index].keys and not found[index])
    return list(dict.fromkeys(new))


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
    _verdicts: dict[tuple[str, bool], bool] = field(default_factory=dict, init=False, repr=False)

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
            start = western_digits(number[0])
            if not any(f"{known}{end}".startswith(start) for known in self._numbers for end in ".,"):
                return False
            units.pop()
        elif text[-1:].isalpha():
            del units[-1:]  # more of the word may follow
        pairs = list(pairwise(units))
        if len(set(pairs)) < len(pairs) or any(one == other for one, other in pairs):
            return False
        if text[:1] in _LOOSE_SIGNS or not all(map(self._may_use, units)) or not _is_balanced(text, ended):
            return False
        # The starts that a search tries share their whole words, so each verdict serves many.
        return self._is_true(text if ended else text.rpartition(" ")[0], ended)

    def _is_true(self, text: str, ended: bool) -> bool:
        """What the editor's own opening says is not ours to doubt."""
        if (text, ended) not in self._verdicts:
            findings = apply_rules(Alignment(self._article, Passage(text), ended))
            self._verdicts[text, ended] = all(one.last < self._opening_words for one in findings)
        return self._verdicts[text, ended]

    def _may_use(self, unit: str) -> bool:
        """A model neither rounds numbers nor coins words."""
        if unit[0].isdecimal():
            return western_digits(unit) in self._numbers
        if has_whole(self._text, unit) or (self._is_story and self.is_known(unit)):
            return True
        is_joined = self._is_story and unit[0] in "وبل" and len(unit) > 3 and has_whole(self._text, unit[1:])
        return is_joined or has_whole(self._spelt, unit)

    @cached_property
    def _article(self) -> Passage:
        return Passage(self._text)

    @cached_property
    def _opening_words(self) -> int:
        return len(Passage(self.controls.opening or ""))

    @cached_property
    def _is_story(self) -> bool:
        """A scrap of text gives no grounds for any word that it lacks."""
        return len(set(" ".join(self.sentences[:5])[:LEAD_CHARACTERS].split())) >= FEWEST_WORDS_OF_A_STORY

    @cached_property
    def _text(self) -> str:
        """The editor's own words count as the article's."""
        return "\n".join(
            [" ".join(self.sentences), self.controls.opening or "", self.controls.required_word or ""]
        )

    @cached_property
    def _spelt(self) -> str:
        return self.spell(self._text)

    @cached_property
    def _numbers(self) -> set[str]:
        """In digits, as the article has them or as they stand before «ألف» or «مليون»."""
        values = {value for amount in self._article.read(read_amounts) for value in amount.values}
        spelt = {
            f"{value / scale:.15g}" for value in values for scale in (1, 1e3, 1e6, 1e9) if value >= scale
        }
        return spelt | set(map(western_digits, NUMBER.findall(self._text)))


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
