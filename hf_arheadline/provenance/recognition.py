"""Tell which known corpora some rows come from, whatever file or folder they were given in."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..corpus.known.catalog import known_corpus


class Signature(NamedTuple):
    """How a corpus labels its sources, and the days that it covers."""

    first_day: str
    last_day: str
    own_sources: Sequence[str]  # spelt in its own way
    common_sources: Sequence[str] = ()  # these alone prove nothing


_SAUDI_SOURCES = (
    "3alyoum aawsat aleqtisadiya aljazirah almadina alriyadh alwatan alweeam alyaum arreyadi arriyadiyah "
    "okaz sabq was"
)
SIGNATURES = {
    "saudinewsnet": Signature("2015-07-21", "2015-08-11", _SAUDI_SOURCES.split()),
    "ant": Signature("2012-01-01", "2018-09-30", ("alarabia", "Jawhara FM", "skynews"), ("BBC", "CNN", "")),
}
SOURCES_WITHOUT_DATES = 3  # so many of a corpus's own labels are no chance


def recognise(inputs: Sequence[str], rows: Iterable[tuple[str, str]]) -> tuple[set[str], bool]:
    """Return the corpora's names, and whether there is other data too. A row is its source and ISO date."""
    named = {corpus.name for corpus in map(known_corpus, inputs) if corpus}
    if inputs and all(map(known_corpus, inputs)):
        return named, False
    days: dict[str, set[str]] = defaultdict(set)
    for source, date in rows:
        days[source].add(date[:10])
    found, explained = set(), set()
    for name, signature in SIGNATURES.items():
        # An outlet's own archive may use the same label, but it runs beyond the corpus's days.
        within = {
            source
            for source, dates in days.items()
            if all(signature.first_day <= date <= signature.last_day for date in dates if date)
        }
        own = within.intersection(signature.own_sources)
        if len(own) >= SOURCES_WITHOUT_DATES or any(any(days[source]) for source in own):
            found.add(name)
            explained |= own | within.intersection(signature.common_sources)
    return named | found, not days or explained != set(days)
