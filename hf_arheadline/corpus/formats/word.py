"""A Word file's paragraphs."""

from collections.abc import Iterator

from ..files import OpenFile
from .documents import Paragraph, stories_of
from .office import Element, open_package, parse_part
from .records import Cells

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_CHARACTERS = {
    f"{_WORD}{tag}": text for tag, text in (("br", "\n"), ("cr", "\n"), ("tab", " "), ("noBreakHyphen", "-"))
}


def word_stories(file: OpenFile, need_headline: bool) -> list[Cells]:
    """Tracked changes count as accepted. Text boxes, captions, comments, headers and footers are left out."""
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
    return stories_of(paragraphs, file.name, need_headline)


def _word_text(paragraph: Element) -> Iterator[str]:
    for part in paragraph.iterfind(f".//{_WORD}r/*"):
        yield (part.text or "") if part.tag == f"{_WORD}t" else _WORD_CHARACTERS.get(part.tag, "")
