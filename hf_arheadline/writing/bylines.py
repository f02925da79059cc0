"""Find the byline or dateline before a story.

Losing a story's subject is worse than keeping a byline, so punctuation alone never makes one: it needs a
city, an outlet, a date or a writer. The first words are tagged, one letter each, and the rules read the tags.

    P  city            G  agency or site       A  agency in brackets      B  other words in brackets
    O  paper           Q  paper in quotes      <  >  first and last word of an outlet's name
    D  date            T  date with a time     W  credit, as تصوير         Y  بقلم or كتب:
    F  first name      n  any other name       x  number, sign, or word of a subject
    R  reporting verb  V  other verb           p  particle
    -  dash or slash   =  double dash          :  colon                   C  country
"""

import re
from itertools import islice

from .byline_words import (
    AFTER_A_MONTH,
    AGENCIES,
    CITIES,
    COUNTRIES,
    CREDITS,
    FIRST_NAMES,
    MONTHS,
    OUTLET_FIRST_WORDS,
    OUTLET_LAST_WORDS,
    PAPERS,
    PARTICLES,
    REPORTING_VERBS,
    SUBJECT_WORDS,
    VERBS,
    WEEKDAYS,
)

MAX_TOKENS = 22
MAX_CHARACTERS = 200
LONG_LEAD_WORDS = 14  # what follows a subject and its colon is shorter, as a headline is


def _folded(text: str) -> str:
    return text.replace("أ", "ا").replace("إ", "ا").replace("آ", "ا").replace("ة", "ه")


def _any_of(names: str) -> str:
    return f"(?:{'|'.join(_folded(names).split())})"


_TAG_OF = {
    name.replace("_", " "): tag
    for tag, names in {
        "F": FIRST_NAMES,
        "V": VERBS,
        "R": " ".join(f"{verb} {verb}ت" for verb in REPORTING_VERBS.split()),
        "p": PARTICLES,
        "x": SUBJECT_WORDS,
        "W": CREDITS,
        "Y": "بقلم",
        "O": PAPERS,
        "G": AGENCIES,
        "<": OUTLET_FIRST_WORDS,
        ">": OUTLET_LAST_WORDS,
        "C": COUNTRIES,
        "P": CITIES,
    }.items()
    for name in _folded(names).split()
}
_PLAIN_WORDS = re.compile(r"(?:[^\W\d_]++،? ){8}")  # more than any byline has without a sign
_VERB_FORM = re.compile(r"(?!ال|لل)\w{2,}[^او]ت|س?ي\w{3,}")

_MONTH = rf"{_any_of(MONTHS)}(?: {_any_of(AFTER_A_MONTH)})?\b"
_DAY = (
    rf"(?:{_any_of(WEEKDAYS)}[ ,،/-]*+)?"
    rf"(?:\d\d?(?:[ /(-]*+{_MONTH}\)?){{1,2}}(?:[ ,،/-]*+\d{{4}})?"  # 25 شوال 1436
    r"|\d{1,4} ?[-/.] ?\d\d? ?[-/.] ?\d{1,4}|\d\d? ?[-/] ?\d\d?(?= ?\())"  # 23-4-2012, or 10-8 (كونا)
    r"(?: ?[هم]\b)?"
)
_TIME = r"[ ,،|-]*+(?:الساعه )?\d\d?:\d\d(?::\d\d)?(?: ?(?:[AP]M|GMT|[صم]|صباحا|مساء)\b)?(?: بتوقيت \w+)?"
_TOKEN = re.compile(
    r"(?P<label>(?:تاريخ النشر|اخر تحديث|نشر في|نشر بتاريخ) ?:? ?)?"
    rf"(?P<date>(?:ف[يى] )?(?:[ -]*+(?:الموافق )?{_DAY}){{1,2}})(?P<time>{_TIME})?"
    r"|(?P<site>(?:[A-Za-z\d]++[.-])*[A-Za-z\d]++\.[A-Za-z]{2,}+)"
    r"|[(\[](?P<bracketed>[^()\[\]]{2,40})[)\]]|[«\"“](?P<quoted>[^«»\"”]{2,25})[»\"”]"
    rf"|(?<=\w )ل\w++(?= {_any_of(OUTLET_LAST_WORDS)}\b)"  # a speaker to an outlet: فلان لسكاي نيوز
    r"|(?P<separator>[-–—―:|/](?: ?[-–—―:|])*+)|(?P<word>[^\W\d_]++)\.?|\d++(?:[-:/.,]\d++)*+|[^\s,،]"
)

_PART = r"(?:[WY][-:]?)?(?:[nFPCOGQ<>]{1,5}[DT]?[ABGOQ]?|[DT][AGO]?|[AB])[DT]?"
_CANDIDATE = re.compile(rf"(?P<parts>{_PART}(?:[-=:]{_PART}){{0,4}})(?P<closer>[-=:]?)")
_SIGNED = r".*[DT][AG]|P?[DT][OQ]|P[nPCO]{0,3}A[DT]?|P?T"  # unmistakable, even with nothing after it
_AGENCY = r".*A[DT]?|P?G[DT]?|<?[nFPCO]{1,3}>+"
_PAPER = r"P?[OQ]|<[nFPCO]{1,3}"
_CITY = r"P(?:C[nO]{0,2})?[DT]?B?|P[nPCO]{1,3}[DB]"  # perhaps with its country
_SOURCE = f"{_AGENCY}|{_PAPER}|{_CITY}|D"
_WRITER = r"P?W?F[nF]{1,3}B?"
_ROUTE_OR_ASIDE = re.compile(r"[PC]|[^RV]{1,5}(?:[-:]|$)")


def byline_end(sentence: str, start: int = 0) -> int:
    """Where the byline that stands at `start` ends, or `start` if there is none."""
    head = _folded(sentence[start : start + MAX_CHARACTERS])
    is_plain = _word_tag(head.partition(" ")[0]) in "RVpx" or _PLAIN_WORDS.match(head)
    if is_plain and not head.startswith(("نشر في:", "نشر بتاريخ:")):  # as most stories begin
        return start
    tags, ends = _tagged(head)
    for count in range(len(tags), 0, -1):
        if candidate := _CANDIDATE.fullmatch(tags, 0, count):
            end = start + ends[count - 1]
            is_long = sentence.count(" ", end, end + MAX_CHARACTERS) >= LONG_LEAD_WORDS
            # Unknown words and a full stop make a short sentence, not a line of names.
            line_ends = end == len(sentence) and not (sentence[-1] == "." and tags[-1] in "nF")
            rest = tags[count:] or ("" if line_ends else "x")
            if _is_byline(candidate["parts"], candidate["closer"], rest, is_long):
                return end + sentence.startswith(" ", end)
    return start


def begins_story(text: str) -> bool:
    """Whether the text opens as a news story does, with a byline or a verb."""
    return _TAG_OF.get(_folded(text.partition(" ")[0])) in ("R", "V") or byline_end(text) > 0


def _is_byline(tags: str, closer: str, rest: str, is_long: bool) -> bool:
    """Judge the tags before the closing sign. `rest` holds those after it, and is empty at the line's end."""
    parts = re.split("[-=:]", tags)

    def has(kind: str) -> bool:
        return any(re.fullmatch(kind, part) for part in parts)

    def ends_with(kind: str) -> bool:
        return bool(re.fullmatch(kind, parts[-1]))

    verb_follows = rest.startswith(("R", "V"))
    story_follows = verb_follows or rest.startswith("p") or is_long
    has_source = has(_SOURCE)

    if ends_with(_SIGNED):
        return True
    if not rest:  # a line of its own
        is_credit = re.search(r"Y|W[-:]F|^WF[nF]{1,2}$|^PF[nF]", tags)
        is_title = not ends_with(f"{_SOURCE}|{_WRITER}") and (":" in tags or len(parts[-1]) > 3)
        return bool(is_credit) or (not is_title and (has_source or (len(parts) > 1 and has(_WRITER))))
    if not closer:
        if len(parts) == 1:
            return tags == "A" and rest[0] == "R"
        if re.fullmatch("Y[-:][nF]{2,3}", tags):
            return rest[0] == "R"
        after_source = any(re.fullmatch(f"{_SOURCE}|P.*", part) for part in parts[:-1])
        return after_source and (ends_with("Q|.*A") or (ends_with("G") and story_follows))
    if ends_with(_AGENCY) or (closer == "=" and has("[PC].*|B")) or re.fullmatch("Y[-:]?[nF]+", tags):
        return True
    if closer != ":":
        if re.fullmatch(f"{_CITY}|B|PQ", tags) or (tags == "D" and story_follows):
            return not _ROUTE_OR_ASIDE.match(rest)
        if has(_PAPER) and (is_long or has(_CITY)):
            return story_follows or not _ROUTE_OR_ASIDE.match(rest)
        return has_source and (verb_follows or (has(_AGENCY) and ends_with(_CITY)))

    # Before a colon may stand a speaker or a subject: «واشنطن:», «غزة - حماس:», «القاهرة - الرياض:».
    if has("C") and not has(_AGENCY):
        return False
    if set(parts) == {"P"}:
        return rest[0] == "R"
    if len(parts) == 1:
        return verb_follows and ends_with("P[OQ]|P.*D|<.+|[PW]F[nF]{1,3}|Pn[nF]{1,3}")
    if ends_with(f"{_CITY}|{_PAPER}"):
        return story_follows or has(_AGENCY)
    if has(_AGENCY) or (has_source and has(_WRITER)):
        return verb_follows or len(parts) > 2
    return rest[0] == "R" and has_source


def _tagged(head: str) -> tuple[str, list[int]]:
    """The tags up to the first verb, and where each token ends. A name of several words is one token."""
    tokens = list(islice(_TOKEN.finditer(head), MAX_TOKENS))
    tags, ends = "", []
    while tokens and not tags.endswith(("R", "V")):
        for size in (3, 2, 1):
            phrase = " ".join(token["word"] or "?" for token in tokens[:size])
            if phrase in _TAG_OF:
                break
        tags += _TAG_OF.get(phrase) or _tag(tokens[0])
        ends.append(tokens[:size][-1].end())
        del tokens[:size]
    if re.match("كتب[ته]? ?[-–—:]", head):  # without the sign, it may be the story's verb
        tags = f"Y{tags[1:]}"
    return tags.replace("GpP", "G-P"), ends  # هسبريس من الرباط


def _word_tag(word: str) -> str:
    return _TAG_OF.get(word) or ("V" if _VERB_FORM.fullmatch(word) else "n")


def _tag(token: re.Match[str]) -> str:
    if word := token["word"]:
        return _word_tag(word)
    if sign := token["separator"]:
        return ":" if ":" in sign else "=" if "--" in sign else "-"
    if name := token["bracketed"] or token["quoted"]:
        tag = _TAG_OF.get(" ".join(name.replace(".", " ").split()))
        if token["quoted"]:
            return "Q" if tag in ("G", "O") or _TAG_OF.get(name.rpartition(" ")[2]) == ">" else "n"
        is_credit = _TAG_OF.get(re.split("[ :]", name)[0]) == "W"
        return "A" if tag == "G" or is_credit else "Q" if tag == "O" else "B"
    if token["date"]:
        return "T" if token["label"] or token["time"] else "D"
    return "G" if token["site"] else "x"
