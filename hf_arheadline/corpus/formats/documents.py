"""One story from a text, Markdown or Word file, whose heading or first line may be its headline."""

import logging
import re
import tomllib
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from ...writing.arabic import normalize
from ...writing.bylines import begins_story
from ..columns import ReadOptions, find_columns
from ..file_errors import FileError
from ..files import OpenFile
from .records import Cells

logger = logging.getLogger(__name__)

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_CHARACTERS = {
    f"{_WORD}{tag}": text for tag, text in (("br", "\n"), ("cr", "\n"), ("tab", " "), ("noBreakHyphen", "-"))
}
_FRONT_MATTER = re.compile(
    r"(?s)\s*(?:---[ \t]*\n(?P<yaml>\w[\w-]*:.*?)\n(?:---|\.\.\.)|\+\+\+\n(?P<toml>.*?)\n\+\+\+)[ \t]*\n"
)
_LABEL = re.compile(r"(?m)^[ \t]*\[?(\w[\w ]{0,24}?) ?(?:\]:?|:(?!//))")
_HEADLINE_LABEL = re.compile(r"(?i)^(?:العنوان|عنوان الخبر|title|headline) ?: *")
_ADDRESS = re.compile(r"https?://\S+")
_USUAL_WORDS, _MOST_WORDS = 16, 40  # of a headline


class Paragraph(NamedTuple):
    text: str
    heading: int = 0  # its level, or 0 for body text


def text_stories(text: str, name: str, need_headline: bool) -> list[Cells]:
    return _stories([*map(Paragraph, text.split("\n"))], name, need_headline)


def markdown_stories(text: str, name: str, need_headline: bool) -> list[Cells]:
    from markdown_it import MarkdownIt

    # Arabic editors put direction marks before «#», and Markdown's spaces must be plain ones.
    text = normalize(text).replace("\0", " ")
    fields, text = _front_matter(text, name)
    paragraphs, level = [], 0
    for token in MarkdownIt().enable("table").parse(text):
        if token.type in ("inline", "html_block", "code_block"):  # text that is indented counts as code
            lines = "".join(map(_inline_text, token.children)) if token.children else token.content
            paragraphs += [Paragraph(line, level) for line in [*lines.split("\n"), ""]]
        level = int(token.tag[1]) if token.type == "heading_open" else 0
    if column := find_columns(fields, ReadOptions()).get("headline"):
        paragraphs.insert(0, Paragraph(title := fields.pop(column), 1))
        paragraphs[1:] = [paragraph for paragraph in paragraphs[1:] if paragraph.text != title]
    return [fields | story for story in _stories(paragraphs, name, need_headline)]


def _front_matter(text: str, name: str) -> tuple[Cells, str]:
    """The plain values of a YAML or TOML header, and the text below it."""
    import yaml

    if not (front := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        # BaseLoader builds only strings, lists and mappings.
        values = yaml.load(front["yaml"], yaml.BaseLoader) if front["yaml"] else tomllib.loads(front["toml"])
        fields = {key: str(value) for key, value in values.items() if not isinstance(value, list | dict)}
    except (yaml.YAMLError, tomllib.TOMLDecodeError, AttributeError, RecursionError) as error:
        fault = f"its front matter is not valid {'YAML' if front['yaml'] else 'TOML'}"
        raise FileError(f"{name}: {fault}; put a value that holds a colon in quotes") from error
    return fields, text[front.end() :]


def word_stories(file: OpenFile, need_headline: bool) -> list[Cells]:
    """Tracked changes count as accepted. Text boxes, captions, comments, headers and footers are left out."""
    from .office import open_package, parse_part

    with open_package(file) as package:
        document = parse_part(package, "word/document.xml", file.name)
        has_styles = "word/styles.xml" in package.namelist()
        styles = parse_part(package, "word/styles.xml", file.name) if has_styles else document
    # A style's id is in the language of the writer's Word, and its name always in English.
    names = {
        name.getparent().get(f"{_WORD}styleId"): name.get(f"{_WORD}val", "").lower()
        for name in styles.iterfind(f"{_WORD}style/{_WORD}name")
    }
    for hidden in list(document.iter(f"{_WORD}txbxContent", f"{_WORD}moveFrom", f"{_WORD}del")):
        hidden.clear()
    paragraphs = []
    for paragraph in document.iter(f"{_WORD}p"):
        style = next(
            (names.get(used.get(f"{_WORD}val"), "") for used in paragraph.iter(f"{_WORD}pStyle")), ""
        )
        level = 1 if style in ("title", "heading 1") else 2 if style.startswith("heading") else 0
        if style != "caption":
            text = "".join(_word_text(paragraph))
            lines = [text.replace("\n", " ")] if level else text.split("\n")
            paragraphs += [Paragraph(line, level) for line in [*lines, ""]]
    return _stories(paragraphs, file.name, need_headline)


def _stories(paragraphs: list[Paragraph], name: str, need_headline: bool) -> list[Cells]:
    if labelled := _labelled_stories("\n".join(text for text, _ in paragraphs)):
        return labelled
    top = [text for text, _ in paragraphs[:20] if text.strip()]
    roles = [find_columns([text], ReadOptions()).keys() for text in top]
    if any({*cell, *beside} == {"article", "headline"} for cell, beside in pairwise(roles)):
        raise FileError(f"{name}: holds a table of stories; copy it to a spreadsheet and save that as .xlsx")
    return [_story(paragraphs, name, need_headline)]


def _story(paragraphs: list[Paragraph], name: str, need_headline: bool) -> Cells:
    top = [
        index
        for index, (text, _) in enumerate(paragraphs)
        if text.strip() and not _ADDRESS.fullmatch(text.strip())
    ][:4]
    for index in top:
        text, heading = paragraphs[index]
        if heading == 1 or (heading and index == top[0]):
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
        return words <= (_USUAL_WORDS if is_sentence else _MOST_WORDS)
    is_wrapped = not stands_apart and len(next_line) < 2 * len(line)
    goes_on = next_line.lstrip().startswith("و") and begins_story(next_line.lstrip()[1:])  # as in «وقال»
    return 3 <= words <= _USUAL_WORDS and not (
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


def _inline_text(token: Any) -> str:
    return "" if token.type == "image" else "\n" if token.type.endswith("break") else token.content


def _word_text(paragraph: Any) -> Iterator[str]:
    for part in paragraph.iterfind(f".//{_WORD}r/*"):
        yield (part.text or "") if part.tag == f"{_WORD}t" else _WORD_CHARACTERS.get(part.tag, "")
