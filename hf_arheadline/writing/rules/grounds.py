"""Deaths, pictures and outlets need ground in the article."""

from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..word_lists.classes import LABELS, OUTLETS_AFTER_TO
from ..words import fold, word_set

_CLAIMS = (("dead", ("dead", "loss"), "no death"), ("assassinated", ("killed",), "no killing"))
_LABELS = {label: grounds for labels, grounds in LABELS.items() for label in word_set(labels)}
_OUTLETS_AFTER_TO = word_set(OUTLETS_AFTER_TO)


def check_deaths(pair: Alignment) -> Iterator[Finding]:
    for claim, grounds, reason in _CLAIMS:
        if (claims := pair.headline.of_class(claim)) and not pair.article.of_class(*grounds):
            yield Finding(reason, claims[0], claims[0])


def check_labels(pair: Alignment) -> Iterator[Finding]:
    """«شاهد» or «عاجل» is a label at the start or between signs, and «بالفيديو» anywhere."""
    article, headline = pair.article, pair.headline
    for index, word in enumerate(headline.words):
        if (label := fold(headline.tokens[index]).removeprefix("و")) not in _LABELS:
            continue
        stands_apart = headline[index - 1].part == headline[index + 1].part == "sign"
        may_be_a_word = bool(pair.matches[index]) and not stands_apart  # as in «شاهد عيان»
        if not (stands_apart or label.startswith("بال") or (index == 0 and not may_be_a_word)):
            continue
        if grounds := _LABELS[label]:
            if not article.of_class(*grounds):
                yield Finding("no picture", index, index)
        elif not any(
            article[at].bare == word.bare
            and article[at + 1].part == "sign"
            and article[at - 1].part == "sign"
            for at in pair.matches[index]
        ):
            yield Finding("not urgent", index, index)


def check_outlets(pair: Alignment) -> Iterator[Finding]:
    headline = pair.headline
    for index, word in enumerate(headline.words):
        is_outlet = "outlet" in word.classes
        if word.bare in _OUTLETS_AFTER_TO:
            follows_to = word.clitics == "ل" or "ل" in (headline[index - 1].bare, headline[index - 2].bare)
            is_outlet = follows_to and ":" in (headline[index + 1].bare, headline[index + 2].bare)
        # Scraped text often joins an outlet's name to the words beside it.
        if is_outlet and not pair.matches[index] and word.bare not in fold(pair.article.text):
            yield Finding("no outlet", *headline.phrase(index))
