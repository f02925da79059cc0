"""Find who or what a story is about."""

from .passages import Passage
from .rules.naming import is_name_like

LEAD_CHARACTERS = 600
MOST_WORDS_IN = 30  # the main name comes early


def main_name(article: str, headline: str = "") -> str | None:
    """One word: of the names in the article's opening, that which `headline` has and the story repeats most.

    None where no word is surely a name.
    """
    lead, own = Passage(article[:LEAD_CHARACTERS]), Passage(headline)
    ranks = {}
    for place, word in enumerate(lead.words[:MOST_WORDS_IN]):
        if _is_surely_a_name(lead, place):
            ranks[place] = (bool(own.find(word.forms)), len(lead.find(word.forms)) + (not word.place) / 2)
    if not ranks:
        return None
    best = max(ranks, key=ranks.__getitem__)
    clitics, token = lead[best].clitics, lead.tokens[best]
    return ("ا" if clitics.endswith("ل") and lead[best].is_definite else "") + token[len(clitics) :]


def _is_surely_a_name(text: Passage, place: int) -> bool:
    word, before = text[place], text[place - 1]
    if text.phrase(place) != (place, place) or word.classes or len(word.bare) < 3:
        return False
    if word.place:
        return word.place.kind != "adjective"
    if any(sense.kind == "name" for sense in word.senses):
        return True
    # Of a name in several words the last is how a story goes on to call a person.
    is_last = is_name_like(word) and not word.senses and not is_name_like(text[place + 1])
    is_repeated = text.tokens.count(text.tokens[place]) > 1
    return is_last and (is_repeated or (is_name_like(before) and "title" in text[place - 2].classes))
