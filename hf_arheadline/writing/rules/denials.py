"""What the article denies, or only expects, the headline may not assert; nor may it deny what happened."""

from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..meanings import OUTCOMES
from ..passages import Passage
from ..scopes import KINDS, Scope, read_scopes


def check_assertions(pair: Alignment) -> Iterator[Finding]:
    headline, scopes = pair.headline, pair.article.read(read_scopes)
    if "؟" in headline.text or headline[0].bare == "هل":
        return
    governing = {event: scope for scope in reversed(scopes) for event in scope.events}
    for index, places in enumerate(pair.matches):
        source = pair.source(index) if governing.keys() & places else None
        if source is None or source not in governing or not pair.is_central(source):
            continue
        scope = governing[source]
        is_qualified = _is_denied(headline, index) if scope.is_negative else _is_hedged(headline, index)
        # The article may also have the word as a fact, where it fits nearly as well.
        as_fact = max((pair.support(index, place) for place in places if place not in governing), default=-1)
        if _is_the_news(headline, index) and not is_qualified and as_fact < pair.support(index, source) / 2:
            reason = "denied" if scope.is_negative else "not yet a fact"
            yield Finding(reason, index, index, (scope.governor, min(source + 2, scope.words[-1])))


def check_denials(pair: Alignment) -> Iterator[Finding]:
    article, headline = pair.article, pair.headline
    for scope in headline.read(read_scopes):
        governor = headline[scope.governor]
        is_an_aim = "attempt" in governor.classes or "ل" in governor.clitics
        is_copied = scope.kind != "negation" and pair.matches[scope.governor]
        if not scope.is_negative or is_an_aim or is_copied:
            continue
        doubts = [one.governor for one in article.read(read_scopes) if one.is_negative]
        doubts += article.of_class("falsehood")
        if (event := _denied_word(pair, scope, bool(doubts))) is None:
            continue
        spans = [range(article.sentence(at).start, article.clause(at).stop) for at in pair.matches[event]]
        if not any(place in span for span in spans for place in doubts):
            source = pair.source(event) or 0
            yield Finding(
                "not denied",
                scope.governor,
                event,
                (source, max(article.rest_of_clause(source, 2), default=source)),
            )


def _is_the_news(headline: Passage, index: int) -> bool:
    """Whether the word says what happened, and does not just describe something."""
    word, before = headline[index], headline[index - 1]
    after_preposition = before.part == "particle" and before.bare != "ضد" and headline[index - 2].is_verb
    leads = before.part == "sign" or before.is_verb or after_preposition or "light" in before.classes
    return word.is_verb or not OUTCOMES.isdisjoint(word.classes) or (leads and word.clitics != "ل")


def _is_hedged(headline: Passage, index: int) -> bool:
    hedges = headline.of_class(*KINDS, "hedge", "falsehood")
    return "س" in headline[index].clitics or any(place != index for place in hedges)


def _is_denied(headline: Passage, index: int) -> bool:
    before = headline[index - 1]
    is_new_verb = headline[index].is_verb and before.keys and not before.is_verb  # past the reach of a «لن»
    for scope in headline.read(read_scopes):
        if scope.is_negative and index in (
            scope.events if is_new_verb and scope.kind == "negation" else scope.words
        ):
            return True
    # A denial may follow what it denies: «مقتل 20 جنديا.. الداخلية تنفي».
    later = [headline[at] for at in headline.of_class("denial", "failure", "refusal") if at > index]
    return bool(headline.of_class("falsehood")) or any(
        one.is_verb or "failure" in one.classes for one in later
    )


def _denied_word(pair: Alignment, scope: Scope, article_denies: bool) -> int | None:
    """The word of the article's that the headline denies. Any will do, if the article denies nothing."""
    words = [*scope.events, *(scope.words if scope.kind == "denial" and not article_denies else ())]
    event = next((index for index in words if pair.headline[index].keys and pair.matches[index]), None)
    return (
        None if event is None or (scope.kind == "negation" and not pair.headline[event].is_action) else event
    )
