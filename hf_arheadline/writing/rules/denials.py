"""What the article denies, or only expects, the headline may not assert; nor may it deny what happened."""

from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..meanings import OUTCOMES
from ..passages import MOST_PLACES, Passage
from ..scopes import KINDS, Scope, read_scopes

LEAST_SUPPORT = 0.13  # for each word of the headline, where the article tells of what it denies
_DOUBTS = ("negation", "denial", "failure", "refusal", "falsehood")


def check_assertions(pair: Alignment) -> Iterator[Finding]:
    headline, scopes = pair.headline, pair.article.read(read_scopes)
    if _asks(headline):
        return
    governing = {event: scope for scope in reversed(scopes) for event in scope.events}
    for index, places in enumerate(pair.matches):
        source = pair.best(index, [place for place in places if place in governing])
        if source is None or not pair.is_central(source):
            continue
        scope, word = governing[source], pair.article[source]
        is_a_quality = (
            pair.article[source - 1].bare in ("غير", "ليس", "ليست") and word.bare == headline[index].bare
        )
        if not (is_a_quality or _is_the_news(headline, index, scope)):
            continue
        is_qualified = _is_denied(headline, index) if scope.is_negative else _is_hedged(headline, index)
        if not is_qualified and not _is_also_a_fact(pair, index, source):
            reason = "denied" if scope.is_negative else "not yet a fact"
            yield Finding(reason, index, index, (scope.governor, min(source + 2, scope.words[-1])))


def check_dropped_denials(pair: Alignment) -> Iterator[Finding]:
    """The headline confirms what the article opens by denying, however far from «نفى» that stands."""
    article, headline = pair.article, pair.headline
    if _asks(headline) or headline.of_class(*_DOUBTS, "hindrance"):
        return
    for scope in article.read(read_scopes)[:MOST_PLACES]:
        denial = scope.governor
        if scope.kind == "denial" and denial in article.sentence(0) and article[denial].may_be_verb:
            claim = pair.words_in(range(denial, article.clause(denial).stop))
            for verb in headline.of_class("confirmation"):
                if sum(index > verb for index in claim) > 1:
                    yield Finding("denied", verb, verb, (denial, scope.words[-1]))


def check_denials(pair: Alignment) -> Iterator[Finding]:
    article, headline = pair.article, pair.headline
    for scope in headline.read(read_scopes):
        governor = headline[scope.governor]
        is_an_aim = "attempt" in governor.classes or "ل" in governor.clitics
        if not scope.is_negative or is_an_aim:
            continue
        doubts = article.of_class(*_DOUBTS) + pair.matches[scope.governor]
        if (event := _denied_word(pair, scope, any(map(pair.is_central, doubts[:MOST_PLACES])))) is None:
            continue
        places = [at for at in pair.matches[event] if pair.is_central(at)]
        places = [at for at in places if pair.support(event, at) >= LEAST_SUPPORT * len(headline)]
        spans = [range(article.sentence(at).start, article.clause(at).stop) for at in places]
        if spans and not any(place in span for span in spans for place in doubts):
            source = pair.source(event) or 0
            yield Finding(
                "not denied",
                scope.governor,
                event,
                (source, max(article.rest_of_clause(source, 2), default=source)),
            )


def _asks(headline: Passage) -> bool:
    return "؟" in headline.text or headline[0].bare == "هل"


def _is_the_news(headline: Passage, index: int, scope: Scope) -> bool:
    """Whether the word says what happened, and does not just describe something."""
    word, before = headline[index], headline[index - 1]
    after_preposition = before.part == "particle" and before.bare != "ضد" and headline[index - 2].is_verb
    leads = before.part == "sign" or before.is_verb or after_preposition or "light" in before.classes
    is_subject = before.part == "sign" and any(later.is_verb for later in headline.words[index:])
    # A subject or a definite noun only names a topic, unless that very thing is denied.
    leads &= scope.kind == "denial" or not (is_subject or word.is_definite or word.part == "number")
    is_an_act = word.is_verb or leads or not OUTCOMES.isdisjoint(word.classes)
    return is_an_act and word.clitics != "ل"


def _is_also_a_fact(pair: Alignment, index: int, governed: int) -> bool:
    """Whether the article has the word as a fact too, where it fits nearly as well.

    A later noun or present verb asserts nothing: it only names what the article has denied.
    """
    article, least = pair.article, pair.support(index, governed) / 2
    events = {event for scope in article.read(read_scopes) for event in scope.events}
    for place in set(pair.matches[index]) - events:
        word = article[place]
        is_past = word.part == "past" or (word.may_be_verb and not article[place - 1].keys)
        is_same_verb = not word.forms.isdisjoint(pair.headline[index].forms)
        asserts = (
            (is_same_verb and (is_past or article[place - 1].part == "past"))
            or word.classes & OUTCOMES
            or place < governed
        )
        if asserts and pair.support(index, place) >= least:
            return True
    return False


def _is_hedged(headline: Passage, index: int) -> bool:
    hedges = headline.of_class(*KINDS, "hedge", "falsehood")
    return "س" in headline[index].clitics or bool(hedges)


def _is_denied(headline: Passage, index: int) -> bool:
    before = headline[index - 1]
    is_new_verb = headline[index].is_verb and before.keys and not before.is_verb  # past the reach of a «لن»
    if any(0 < index - at <= 2 for at in headline.of_class("hindrance")) or before.bare == "غير":
        return True
    for scope in headline.read(read_scopes):
        if scope.is_negative and index in (
            scope.events if is_new_verb and scope.kind == "negation" else scope.words
        ):
            return True
    # A denial may follow what it denies: «مقتل 20 جنديا.. الداخلية تنفي».
    later = [headline[at] for at in headline.of_class("denial", "failure", "refusal") if at > index + 1]
    is_called_false = any(at != index + 1 for at in headline.of_class("falsehood"))
    return is_called_false or any(one.is_verb or "failure" in one.classes for one in later)


def _denied_word(pair: Alignment, scope: Scope, article_denies: bool) -> int | None:
    """The word of the article's that the headline denies. Any will do, if its story denies nothing."""
    words = [*scope.events, *(scope.words if scope.kind == "denial" and not article_denies else ())]
    event = next((index for index in words if pair.headline[index].keys and pair.matches[index]), None)
    return (
        None if event is None or (scope.kind == "negation" and not pair.headline[event].is_action) else event
    )
