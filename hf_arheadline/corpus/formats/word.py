"""A Word file's paragraphs."""

from collections.abc import Iterator

from ..files import OpenFile
from .documents import stories_of
from .headings import TITLE, Paragraph, emphasis_level
from .office import Element, open_package, parse_part
from .records import Cells

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_LEVELS = {"title": TITLE, **{f"heading {level}": level for level in range(1, 10)}}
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
        if style != "caption":
            text = "".join(_word_text(paragraph))
            if level := _LEVELS.get(style):
                paragraphs.append(Paragraph(text.replace("\n", " "), level))
            else:
                is_bold = _is_bold(paragraph)
                paragraphs += [Paragraph(line, emphasis_level(line, is_bold)) for line in text.split("\n")]
            paragraphs.append(Paragraph(""))
    return stories_of(paragraphs, file.name, need_headline)


def _is_bold(paragraph: Element) -> bool:
    """Word has one switch for Latin text, and another for Arabic."""
    runs = (run for run in paragraph.iter(f"{_WORD}r") if run.findtext(f"{_WORD}t", "").strip())
    switches = (run.iter(f"{_WORD}b", f"{_WORD}bCs") for run in runs)
    return all(any(one.get(f"{_WORD}val") not in ("0", "false") for one in some) for some in switches)


def _word_text(paragraph: Element) -> Iterator[str]:
    for part in paragraph.iterfind(f".//{_WORD}r/*"):
        yield (part.text or "") if part.tag == f"{_WORD}t" else _WORD_CHARACTERS.get(part.tag, "")
