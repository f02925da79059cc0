"""Find who or what a story is about."""

from .passages import Passage
from .rules.naming import is_name_like

LEAD_CHARACTERS = 600
MOST_WORDS_IN = 30  # the main name comes early


def main_name(article: str) -> str | None:
    """The name that the article's opening repeats most, as one word. None if it has no name.

    Of a name in several words this is mostly the last, which is how a story goes on to call a person.
    """
    lead = Passage(article[:LEAD_CHARACTERS])
    ranks = {}
    for place, word in enumerate(lead.words[:MOST_WORDS_IN]):
        is_place = (
            word.place
            and word.place.kind != "adjective"
            and word.place not in (lead[place - 1].place, lead[place + 1].place)
        )
        is_person = is_name_like(word) and len(word.bare) > 2 and not (word.senses or word.classes)
        if is_place or (is_person and not word.clitics and not is_name_like(lead[place + 1])):
            uses = len(lead.find(word.forms))
            ranks[place] = (uses + is_person / 2, -place)
    if not ranks:
        return None
    best = max(ranks, key=ranks.__getitem__)
    name = lead.tokens[best][len(lead[best].clitics) :]
    return name if name in lead.tokens or not lead[best].is_definite else "ال" + name.removeprefix("ا")[1:]
