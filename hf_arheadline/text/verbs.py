"""Spot a headline that has lost its verb, the commonest fault of a model that copies.

A lead runs verb, subject, object, and its headline subject, verb, object. A model that doubts the verb's new
form scores better by leaving it out: «وزارة الثقافة متحفا جديدا».
"""

import re

SUBJECT_WITHIN = 3  # words after the lead's verb
VERB_WITHIN = 6  # words of the headline's start
_NO_VERB = re.compile(
    "و?(?:[بل]?ال.+|.+ة|في|من|مع|على|بعد|قبل|منذ|رغم|عندما|بينما|هل|لا|لم|لن|إن|إذا|ما|قد|هذا|هذه)"
)
_PRESENT_OR_PAUSE = re.compile(r"س?[يت]\w\w+|.*(?::|\.\.)")
# Nouns that start as a present verb does: «تحذير», «توسعة», «تعديلات», «تركيا».
_NOUN = re.compile(r"ت[^ت]\wي\w(?:ا|ه|ها|هم)?|\w+(?:ة|يا)|\w{4,}ات|تحت|تجاه|يوم")


def lacks_its_verb(headline: str, lead: str) -> bool:
    """Whether it starts with the lead's subject and goes on with neither a verb nor a pause. A guess."""
    (verb, *subject), words = lead.split()[: 1 + SUBJECT_WITHIN] or [""], headline.split()
    if len(words) < 2 or words[0] not in subject or _NO_VERB.fullmatch(verb):
        return False
    rest = (word for word in words[:VERB_WITHIN] if word not in subject)  # «ترامب» is no verb
    return not any(
        word in (verb, verb.removeprefix("و"))
        or (_PRESENT_OR_PAUSE.fullmatch(word) and not _NOUN.fullmatch(word))
        for word in rest
    )
