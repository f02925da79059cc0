"""Put bare text into paragraphs. Beside a heading or a paragraph, trafilatura would lose it."""

from lxml.html import HtmlElement, defs

MIN_WORDS = 8  # outside links; less is a label, a date or a credit
_BLOCKS = (defs.block_tags - {"ins", "del", "noscript"}) | defs.html5_tags - {"time", "mark", "wbr"}
_PLAIN = ("span", "font", "b", "strong", "i", "em")
_BOXES = ("body", "main", "article", "section", "div", "td", "center", "form", "span", "font")


def wrap_bare_text(page: HtmlElement) -> None:
    for box in list(page.iter(*_BOXES)):
        if any(map(_is_block, box)):
            for before in [None, *filter(_is_block, box)]:
                _wrap_after(before, box)


def _is_block(element: HtmlElement) -> bool:
    return element.tag in _BLOCKS or next(element.iter("p", "div"), None) is not None


def _wrap_after(before: HtmlElement | None, box: HtmlElement) -> None:
    """Wrap the text and the inline elements from `before`, or from the box's start, to the next block."""
    opening = (box.text if before is None else before.tail) or ""
    inline = []
    for element in box if before is None else before.itersiblings():
        if _is_block(element):
            break
        inline.append(element)
    # Links and scripts do not count, nor does an element with a class, which may be a caption or a widget.
    own = [element.text_content() for element in inline if element.tag in _PLAIN and not element.get("class")]
    if len(" ".join([opening, *own, *(element.tail or "" for element in inline)]).split()) < MIN_WORDS:
        return
    paragraph = box.makeelement("p")
    paragraph.text = opening
    paragraph.extend(inline)
    if before is None:
        box.text = None
        box.insert(0, paragraph)
    else:
        before.tail = None
        before.addnext(paragraph)
