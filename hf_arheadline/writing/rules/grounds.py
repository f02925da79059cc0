"""Deaths, injuries, pictures and outlets need ground in the article."""

from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..word_lists.classes import OUTLETS_AFTER_TO, PICTURE_OPENINGS, URGENT_OPENINGS
from ..words import fold, word_set

_PICTURE_OPENINGS, _URGENT_OPENINGS, _OUTLETS_AFTER_TO = map(
    word_set, (PICTURE_OPENINGS, URGENT_OPENINGS, OUTLETS_AFTER_TO)
)
_GROUNDS = (("dead", ("dead", "loss"), "no death"), ("assassinated", ("killed",), "no killing"))


def check_deaths(pair: Alignment) -> Iterator[Finding]:
    article, headline = pair.article, pair.headline
    for claim, grounds, reason in _GROUNDS:
        if (claims := headline.of_class(claim)) and not article.of_class(*grounds):
            yield Finding(reason, claims[0], claims[0])


def check_pictures(pair: Alignment) -> Iterator[Finding]:
    article, headline = pair.article, pair.headline
    for index, token in enumerate(map(fold, headline.tokens)):
        stands_apart = headline[index - 1].part == headline[index + 1].part == "sign"
        is_label = stands_apart or (index == 0 and token not in ("صور", "فيديو"))
        if is_label and token in _PICTURE_OPENINGS and not article.of_class("picture"):
            if stands_apart or not pair.matches[index]:
                yield Finding("no picture", index, index)
        elif is_label and token in _URGENT_OPENINGS and token not in map(fold, article.tokens):
            yield Finding("not urgent", index, index)


def check_outlets(pair: Alignment) -> Iterator[Finding]:
    headline = pair.headline
    for index, word in enumerate(headline.words):
        if pair.matches[index] or word.bare in pair.article.text:
            continue
        follows_to = word.clitics == "ل" or "ل" in (headline[index - 1].bare, headline[index - 2].bare)
        is_addressed = follows_to and ":" in (headline[index + 1].bare, headline[index + 2].bare)
        if "outlet" in word.classes or (is_addressed and word.bare in _OUTLETS_AFTER_TO):
            yield Finding("no outlet", index, index)
