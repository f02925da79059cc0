"""The stories in a document's paragraphs, whose heading or first line may be its headline."""

import logging
import re
from itertools import pairwise

from ...writing.bylines import begins_story
from ..columns import ReadOptions, find_columns
from ..file_errors import FileError
from .headings import BOLD, FEWEST_WORDS, TITLE, USUAL_WORDS, Paragraph, split_stories
from .records import Cells

logger = logging.getLogger(__name__)

_LABEL = re.compile(r"(?m)^[ \t]*\[?(\w[\w ]{0,24}?) ?(?:\]:?|:(?!//))")
_HEADLINE_LABEL = re.compile(r"(?i)^(?:العنوان|عنوان الخبر|title|headline) ?: *")
_ADDRESS = re.compile(r"https?://\S+")
_MOST_WORDS = 40  # of a headline


def text_stories(text: str, name: str, need_headline: bool) -> list[Cells]:
    return stories_of([*map(Paragraph, text.split("\n"))], name, need_headline)


def stories_of(paragraphs: list[Paragraph], name: str, need_headline: bool) -> list[Cells]:
    if labelled := _labelled_stories("\n".join(text for text, _ in paragraphs)):
        return labelled
    top = [text for text, _ in paragraphs[:20] if text.strip()]
    roles = [find_columns([text], ReadOptions()).keys() for text in top]
    if any({*cell, *beside} == {"article", "headline"} for cell, beside in pairwise(roles)):
        raise FileError(f"{name}: holds a table of stories; copy it to a spreadsheet and save that as .xlsx")
    if several := split_stories(paragraphs, name):
        return [_parted(story, 0) for story in several]
    return [_story(paragraphs, name, need_headline)]


def _story(paragraphs: list[Paragraph], name: str, need_headline: bool) -> Cells:
    top = [
        index
        for index, (text, _) in enumerate(paragraphs)
        if text.strip() and not _ADDRESS.fullmatch(text.strip())
    ][:4]
    for index in top:
        text, heading = paragraphs[index]
        if heading in (TITLE, 1) or (heading not in (0, BOLD) and index == top[0]):
            return _parted(paragraphs, index)
        if len(text.split()) > 6:  # more than a section's name or a date, which may stand above a heading
            break
    if len(top) > 1 and _is_headline(
        paragraphs[top[0]].text, paragraphs[top[1]].text, top[1] > top[0] + 1, need_headline
    ):
        return _parted(paragraphs, top[0])
    story = {"article": "\n".join(text for text, _ in paragraphs)}
    if need_headline:
        logger.warning("%s has no headline: its first line must be one, with the article below", name)
        story["headline"] = ""
    return story


def _parted(paragraphs: list[Paragraph], index: int) -> Cells:
    article = "\n".join(text for text, _ in paragraphs[index + 1 :])
    return {"headline": _HEADLINE_LABEL.sub("", paragraphs[index].text.strip()), "article": article.strip()}


def _is_headline(line: str, next_line: str, stands_apart: bool, is_expected: bool) -> bool:
    """Where no headline is expected, a line that may begin the story stays in it."""
    words, is_sentence = len(line.split()), bool(re.search(r"(?<!\.)[.،,:؛]\s*$", line))
    if is_expected:
        return words <= (USUAL_WORDS if is_sentence else _MOST_WORDS)
    is_wrapped = not stands_apart and len(next_line) < 2 * len(line)
    goes_on = next_line.lstrip().startswith("و") and begins_story(next_line.lstrip()[1:])  # as in «وقال»
    return FEWEST_WORDS <= words <= USUAL_WORDS and not (
        is_sentence or is_wrapped or goes_on or begins_story(line.strip())
    )


def _labelled_stories(text: str) -> list[Cells]:
    """Text such as «العنوان: …» and, on a later line, «النص: …». A label that comes again starts a story."""
    if not _LABEL.match(text.lstrip()):
        return []
    labels = list(_LABEL.finditer(text))
    columns = find_columns(dict.fromkeys(label[1] for label in labels), ReadOptions())
    if not {"article", "headline"} <= columns.keys():
        return []
    stories: list[Cells] = [{}]
    kept: list[re.Match[str]] = []
    for label in labels:  # inside the article, «قال الوزير:» is no label
        if label[1] in columns.values() or label[1] == labels[0][1] or kept[-1][1] != columns["article"]:
            kept.append(label)
    for label, end in zip(kept, [*(label.start() for label in kept[1:]), len(text)], strict=True):
        if label[1] in stories[-1]:
            stories.append({})
        stories[-1][label[1]] = text[label.end() : end].strip()
    return stories
