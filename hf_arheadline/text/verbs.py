"""Spot a headline that has lost its verb, the commonest fault of a model that copies.

A lead runs verb, subject, object, and its headline subject, verb, object. A model that doubts the verb's new
form scores better by leaving it out: «وزارة الثقافة متحفا جديدا».
"""

import re

from .morphology import patterns

SUBJECT_WITHIN = 3  # words after the lead's verb
VERB_WITHIN = 6  # words of the headline's start
_NO_VERB = re.compile(
    "و?(?:[بل]?ال.+|.+ة|في|من|مع|على|بعد|قبل|منذ|رغم|عندما|بينما|هل|لا|لم|لن|إن|إذا|ما|قد|هذا|هذه)"
)
_PRESENT_OR_PAUSE = re.compile(r"س?[يت]\w\w+|.*(?::|\.\.)")


def lacks_its_verb(headline: str, lead: str) -> bool:
    """Whether it starts with the lead's subject and goes on with neither a verb nor a pause. A guess."""
    (verb, *subject), words = lead.split()[: 1 + SUBJECT_WITHIN] or [""], headline.split()
    if len(words) < 2 or words[0] not in subject or _NO_VERB.fullmatch(verb):
        return False
    roots, start = {root for root, _ in patterns(verb)}, words[:VERB_WITHIN]
    if roots.intersection(root for word in start for root, _ in patterns(word)):
        return False
    return not any(_PRESENT_OR_PAUSE.fullmatch(word) for word in start)
