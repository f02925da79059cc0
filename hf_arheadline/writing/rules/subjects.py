"""Words are their speaker's, and deeds their doer's, where the article tells of several."""

from collections.abc import Iterator

from ..alignment import Alignment, Finding
from ..meanings import Word
from ..passages import Passage
from .naming import is_name_like
from .roles import main_verb

MOST_WORDS_OF_A_SPEAKER = 6
MOST_WORDS_OF_A_SUBJECT = 12  # in the article, with its titles and its name
LEAST_SHARE = 0.7  # of the statement's words, for a clause to be its source


def check_subject(pair: Alignment) -> Iterator[Finding]:
    """The headline's subject is that of one clause of the article, and its statement that of another's."""
    article = pair.article
    reason, subject, statement = _subject_and_statement(pair.headline)
    named, said = ([index for index in part if pair.matches[index]] for part in (subject, statement))
    if not named or not said:
        return
    clauses = sorted(set(map(article.clause, pair.used)), key=min)
    subjects = [span for clause in clauses if (span := _subject_of(article, clause))]
    own = [span for span in subjects if set(named) <= set(pair.words_in(span))]
    if not own:
        return

    def share(span: range) -> int:
        return len(set(said).intersection(pair.words_in(span)))

    other = max(subjects, key=lambda span: share(article.clause(span.start)))
    clause, verb = article.clause(other.start), other.start - 1
    own_share = max(share(range(span.stop, article.clause(span.start).stop)) for span in own)
    is_source = share(clause) >= LEAST_SHARE * len(said) and 2 * own_share <= min(
        len(said), 2 * share(clause) - 2
    )
    is_same_deed = "speech" in article[verb].classes or verb in pair.matches[said[0]]
    is_named_there = {named[0], named[-1]} <= set(pair.words_in(clause))
    if (
        is_source
        and is_same_deed
        and not is_named_there
        and all(_are_two(article, one, other) for one in own)
    ):
        yield Finding(reason, subject[0], subject[-1], (other[0], other[-1]))


def _subject_and_statement(headline: Passage) -> tuple[str, range, range]:
    if ":" in headline.tokens[1 : MOST_WORDS_OF_A_SPEAKER + 1]:
        colon = headline.tokens.index(":", 1)
        return "other speaker", range(colon), range(colon + 1, len(headline))
    verb = main_verb(headline) or 0
    return "other subject", range(verb), range(verb, len(headline))


def _subject_of(text: Passage, clause: range) -> range:
    """The words after the past verb that opens the clause, up to what is said or done."""
    openings = (place for place in clause[:4] if place == clause.start or not text[place - 1].keys)
    verb = next((place for place in openings if text[place].part.endswith("past")), None)
    if verb is None or not text[verb + 1].keys and text[verb + 1].part == "particle":
        return range(0)
    end = verb + 1
    while end < min(verb + 1 + MOST_WORDS_OF_A_SUBJECT, clause.stop) and not _ends_subject(text, end):
        end += 1
    while end > verb + 1 and not text[end - 1].keys:
        end -= 1
    return range(verb + 1, end)


def _ends_subject(text: Passage, place: int) -> bool:
    word = text[place]
    if word.part == "particle":
        return not (word.bare in ("في", "ل", "لدي") and text[place + 1].place)
    return word.bare == ":" or word.part == "number" or (word.clitics == "ب" and word.bare != "اسم")


def _are_two(text: Passage, one: range, other: range) -> bool:
    """Whether two subjects are surely not one, as a company and its spokesman may be."""
    both = [[text[place] for place in span if text[place].keys] for span in (one, other)]
    names = [{form for word in words if is_name_like(word) for form in word.forms} for words in both]
    countries = [{word.place.country for word in words[:4] if word.place} for words in both]
    posts = list(map(_posts, both))
    are_people = [any("title" in word.classes for word in words[:2]) for words in both]
    if names[0] & names[1]:
        return False
    if all(countries) and countries[0].isdisjoint(countries[1]):
        return True
    if are_people[0] != are_people[1]:
        return False
    have_names = all(names) if are_people[0] else all(is_name_like(words[0]) for words in both)
    return have_names or (
        all(posts) and posts[0] != posts[1] and not (posts[0] < posts[1] or posts[1] < posts[0])
    )


def _posts(words: list[Word]) -> set[object]:
    return {sense for word in words[:3] for sense in word.senses if sense.kind in ("detail", "portfolio")}
