"""Trace each word of a headline to the place in the article that it came from."""

from .alignment import Alignment
from .amounts import read_amounts
from .passages import MOST_PLACES


def places_of_forms(pair: Alignment) -> list[list[int]]:
    """For each word of the headline, where the article has a form of it. «3» is a form of «ثلاثة»."""
    article = pair.article
    found = [article.find(word.forms) if word.keys else [] for word in pair.headline.words]
    for amount in pair.headline.read(read_amounts):
        equal = [one.first for one in article.read(read_amounts) if set(one.values) & set(amount.values)]
        for index in range(amount.first, amount.last + 1):
            found[index] = found[index] or equal[:MOST_PLACES]
    return found
