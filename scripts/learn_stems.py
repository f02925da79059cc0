"""Print hf_arheadline/writing/word_lists/stems.py, from plain UTF-8 news text on standard input.

A common noun or adjective is a word that occurs both with and without «ال», which few names do.
A verb is a stem that occurs after both «ي» and «ت».
"""

import re
import sys
import textwrap
from collections import Counter

from hf_arheadline.writing.words import fold

FEWEST_USES = 8
LEAST_SHARE = 0.01  # of a noun's uses, with «ال» and without it
MODULE = '''\
"""Common Arabic words in folded spelling, learnt from news text. scripts/learn_stems.py writes this file."""

# Nouns and adjectives, without «ال»
NOUNS = """
{nouns}
"""

# Verbs, in the present tense
VERBS = """
{verbs}
"""'''


def find_nouns(counts: Counter[str]) -> set[str]:
    def is_noun(stem: str) -> bool:
        definite = sum(counts[prefix + stem] for prefix in ("ال", "وال", "بال", "لل"))
        bare = counts[stem] + counts[stem + "ا"] + counts[re.sub("ة$", "ت", stem) + "ه"]
        uses = definite + bare
        return uses >= 2 * FEWEST_USES and min(definite, bare) >= max(2, LEAST_SHARE * uses)

    def is_inflected(noun: str) -> bool:
        singulars = {re.sub("(?<=...)(?:ون|ين|ات|(?<=ي)ة)$", "", noun), re.sub("(?:ات|تين|تان)$", "ة", noun)}
        # «تمكين» is no plural, and «عدوان» no dual.
        is_dual = noun.endswith("ان") and counts[noun[:-2] + "ين"] > counts[noun]
        return bool((singulars - {noun}) & nouns) or (is_dual and noun[:-2] in nouns)

    nouns = {word[2:] for word in counts if re.fullmatch("ال..+", word) and is_noun(word[2:])}
    return {noun for noun in nouns if not is_inflected(noun)}


def find_verbs(counts: Counter[str]) -> set[str]:
    def is_verb(word: str) -> bool:
        uses = counts[word], counts["ت" + word[1:]]
        return min(uses) >= 2 and sum(uses) >= FEWEST_USES and counts["ال" + word] < counts[word] / 10

    def is_inflected(verb: str) -> bool:
        if counts[verb + "ي"] > 2 * counts[verb]:  # a jussive
            return True
        stem = re.sub("(?<=...)(?:ون|وا|ان|ا|ن|ها?|هما?|نا|ني|كم)$", "", verb)
        return (
            stem != verb and max(counts[stem], counts[stem + "ي"]) > counts[verb] and verb[:-1] not in short
        )

    verbs = {word for word in counts if re.fullmatch("ي..+", word) and is_verb(word)}
    short = {verb for verb in verbs if len(verb) == 3}  # «يمكن» is no form of «يمك»
    return {verb for verb in verbs if not is_inflected(verb)}


if __name__ == "__main__":
    counts = Counter(word for line in sys.stdin for word in re.findall("[ء-ي]+", fold(line)))
    nouns, verbs = (textwrap.fill(" ".join(sorted(find(counts))), 110) for find in (find_nouns, find_verbs))
    print(MODULE.format(nouns=nouns, verbs=verbs))
