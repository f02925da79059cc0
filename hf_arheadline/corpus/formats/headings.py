"""Tell whether a document's headings are the headlines of several stories, or the subheadings of one."""

import re
from itertools import dropwhile, groupby
from typing import NamedTuple

from ...writing.arabic import normalize
from ...writing.bylines import begins_story
from ..file_errors import FileError

# Levels above and below those of headings: a document's title, and a line that is only set in bold.
TITLE, BOLD = -1, 10
FEWEST_WORDS, USUAL_WORDS = 3, 16  # of a headline
_LONG_HEADING_WORDS = 5  # few subheadings have so many
_PROSE_WORDS = 10  # a shorter line without a full stop may be a date or a byline
_LEAD_WORDS = 15  # less text above the first heading may only introduce a digest
# A story's later paragraphs mostly open with «و», which few first words have of their own.
_CONTINUATION = re.compile(
    r"و(?:قال|أ|ا(?!شنطن|س\b|صل|فق|جه)|كان|(?:قد|في|من|على|عن|مع|حول|حسب)\b|[بليت]\w{3})"
    r"|(?:كما|لكن\w*|أما|كذلك|بدورها?|من (?:جانب|جهت|ناحيت)ها?|إلى ذلك)\b"
)


class Paragraph(NamedTuple):
    text: str
    heading: int = 0  # its level, or 0 for body text

    @property
    def words(self) -> int:
        return len(self.text.split())

    @property
    def is_prose(self) -> bool:
        return not self.heading and (self.words >= _PROSE_WORDS or self.text.rstrip().endswith("."))

    @property
    def may_be_headline(self) -> bool:
        return bool(self.heading) and self.words >= FEWEST_WORDS


class _Section(NamedTuple):
    title: Paragraph
    lead: str  # its first paragraph of prose
    start: int  # the title's place in the document
    headings: range  # the places from its first heading, which may name a desk, to its lead

    @property
    def has_long_title(self) -> bool:
        """Questions do not count, because an interview has long ones."""
        return self.title.words >= _LONG_HEADING_WORDS and not self.title.text.rstrip().endswith(("؟", "?"))

    @property
    def continues(self) -> bool:
        """As «وقال» and «من جانبه» do."""
        after_and = self.lead.startswith("و") and begins_story(self.lead[1:])
        return bool(after_and or _CONTINUATION.match(self.lead)) and not begins_story(self.lead)


def emphasis_level(text: str, is_bold: bool) -> int:
    """Many writers use bold in place of a heading's style."""
    return BOLD if is_bold and 0 < len(text.split()) <= USUAL_WORDS and text.rstrip()[-1] != "." else 0


def split_stories(paragraphs: list[Paragraph], name: str) -> list[list[Paragraph]]:
    """The paragraphs of each of several stories, from its headline on. Empty where there is one story."""
    for level in sorted({heading for _, heading in paragraphs} - {0}):
        sections = _sections(paragraphs, level)
        if len(sections) > 1 and not all(_names_a_desk(paragraphs, one) for one in sections):
            if not _are_stories(sections, paragraphs[: sections[0].start], name):
                break
            ends = [*(one.headings.start for one in sections[1:]), len(paragraphs)]
            return [paragraphs[one.start : end] for one, end in zip(sections, ends, strict=True)]
    return []


def _sections(paragraphs: list[Paragraph], level: int) -> list[_Section]:
    """From the first heading of this level on. Headings with no prose between them open one section."""
    lead_of, lead = {}, 0
    for place, paragraph in reversed(list(enumerate(paragraphs))):
        if paragraph.is_prose:
            lead = place
        elif lead and paragraph.words and paragraph.heading and paragraph.heading <= level:
            lead_of[place] = lead
    sections = []
    for lead, group in groupby(sorted(lead_of), lead_of.__getitem__):
        places = list(group)
        start = max(places, key=lambda place: (paragraphs[place].heading, paragraphs[place].may_be_headline))
        text = normalize(paragraphs[lead].text).strip()
        sections.append(_Section(paragraphs[start], text, start, range(places[0], lead)))
    return list(dropwhile(lambda one: one.title.heading != level, sections))


def _names_a_desk(paragraphs: list[Paragraph], section: _Section) -> bool:
    """As «رياضة» does, above a headline of a lower level."""
    return not section.title.may_be_headline and any(paragraphs[n].may_be_headline for n in section.headings)


def _are_stories(sections: list[_Section], above: list[Paragraph], name: str) -> bool:
    """`above` stands before the first of them."""
    first, *later = sections
    prose_above = sum(one.words for one in above if one.is_prose)
    # Headings with no story above them are laid out as stories. Any others must also read as stories.
    are_peers = first.title.heading != BOLD and not (prose_above or any(one.may_be_headline for one in above))
    fewest = FEWEST_WORDS if any(one.heading for one in above) else min(FEWEST_WORDS, first.title.words)
    fresh = [one for one in later if one.title.words >= fewest and not one.continues]
    long, as_news = sum(one.has_long_title for one in fresh), sum(begins_story(one.lead) for one in fresh)
    half = len(later) / 2
    if are_peers:
        is_sure, is_possible = long or as_news or not first.has_long_title, bool(fresh)
    elif prose_above >= _LEAD_WORDS:
        is_sure, is_possible = False, first.has_long_title and long == as_news == len(later)
    else:
        is_sure, is_possible = not prose_above and min(long, as_news) >= half, long >= half
    if is_sure and fresh == later:
        return True
    if is_possible:
        raise FileError(
            f"{name}: it is not clear whether «{fresh[0].title.text.strip()[:80]}» starts another story. "
            "Make each headline a first-level heading with no text above the first, and any subheading "
            "plain text; or save each story in its own file",
            "several_stories",
        )
    return False
