"""Take out of a page what is never the story: menus, captions, comments, and other stories' teasers."""

import re

from lxml.html import HtmlElement

from .metadata import text_of

_NEVER = "//script|//style|//noscript|//template|//svg|//iframe|//button|//select|//figcaption"
_FURNITURE = "//nav|//aside|//footer|//form|//*[@hidden or @role='navigation' or @role='dialog']"
_ASIDE_NAMES = re.compile(
    r"\b(?:related|comments?|caption|cap|footer|modal|popup|cookies?|most ?(?:read|viewed))\b"
)
# These also name boxes of layout, such as "content-and-sidebar", which may hold the story.
_WIDGET_NAMES = re.compile(
    r"\b(?:share|sharing|breadcrumbs?|newsletter|sidebar|menu|tags|ads?|advert\w*|promo|ticker"
    r"|read ?(?:more|also))\b"
)
_HIDDEN = re.compile(r"display\s*:\s*none")
_BLOCKS = ("p", "div", "li", "ul", "h2", "h3", "h4", "h5", "h6", "section", "article", "td", "blockquote")
_IS_LONG = "string-length(normalize-space()) > 80"
_IN_RUN = f"ancestor-or-self::p[following-sibling::p[{_IS_LONG}]]/.."
_TABLE = ("table", "tbody", "tr", "td")
_LAYOUT_CELL_CHARACTERS = 200  # a cell with more is no table of figures
_TEASER_CHARACTERS = 700
_TEASER_TITLE_WORDS = 3


def remove_clutter(page: HtmlElement, heading: HtmlElement | None) -> None:
    _drop(page.xpath(_NEVER), set())
    keep = _holders_of_story(page, heading)
    hidden = [box for box in page.xpath("//*[@style]") if _HIDDEN.search(box.get("style"))]
    # Some sites run on into the next stories.
    others = (
        [] if heading is None else heading.xpath("ancestor::article[1]/following::article[.//h1 or .//h2]")
    )
    _drop(others, keep)
    links = [block for block in page.iter(*_BLOCKS) if _is_link(block)]
    _drop(
        [*page.xpath(_FURNITURE), *hidden, *_named(page, _ASIDE_NAMES), *_teasers(page, keep), *links], keep
    )
    widgets, total = _named(page, _WIDGET_NAMES), sum(len(text_of(body)) for body in page.iter("body"))
    keep |= {box for box in widgets if 2 * len(text_of(box)) > max(total, 400)}
    _drop(widgets, keep)

    # trafilatura would discard a story for the name of its box, or for standing in a form or a table.
    for box in _named(page, _ASIDE_NAMES) + _named(page, _WIDGET_NAMES):
        box.attrib.clear()
    cells = [cell for cell in page.iter("td") if len(text_of(cell)) > _LAYOUT_CELL_CHARACTERS]
    for box in [*page.iter("form"), *cells, *(box for cell in cells for box in cell.iterancestors(*_TABLE))]:
        box.tag = "div"


def _drop(elements: list[HtmlElement], keep: set[HtmlElement]) -> None:
    for element in elements:
        if element not in keep and element.getparent() is not None:
            element.drop_tree()


def _holders_of_story(page: HtmlElement, heading: HtmlElement | None) -> set[HtmlElement]:
    """The headline and the marked story, with all that encloses them."""
    anchors = page.xpath("//body|(//*[@itemprop='articleBody'])[1]")
    if heading is None:
        anchors += sorted(page.iter("p"), key=lambda paragraph: len(text_of(paragraph)))[-1:]
    else:
        # Whatever its box is called, a run of paragraphs straight under the headline is the story.
        first = heading.xpath(f"following::text()[{_IS_LONG}][1]")
        anchors += [heading, *(first[0].getparent().xpath(_IN_RUN) if first else ())]
    return {element for anchor in anchors for element in (anchor, *anchor.iterancestors())}


def _named(page: HtmlElement, pattern: re.Pattern[str]) -> list[HtmlElement]:
    def words(box: HtmlElement) -> str:
        # Blogs list a post's tags and state among its classes.
        classes = re.sub(r"(?<!\S)(?:tag|category|has|with|no)-\S+", "", box.get("class", ""))
        return re.sub(r"[\W\d_]|(?<=[a-z])(?=[A-Z])", " ", f"{classes} {box.get('id', '')}").lower()

    return [box for box in page.xpath("//*[@class or @id]") if pattern.search(words(box))]


def _is_link(block: HtmlElement) -> bool:
    linked = sum(len(text_of(link)) for link in block.iterfind(".//a[@href]"))
    return linked > 0 and linked >= 0.85 * len(text_of(block))


def _teasers(page: HtmlElement, keep: set[HtmlElement]) -> list[HtmlElement]:
    """A teaser is a small box that opens with a linked title, beside another of its kind."""
    boxes: dict[object, list[HtmlElement]] = {}
    for link in page.xpath("//a[@href and not(starts-with(@href, '#'))]"):  # a subheading may link to itself
        title = text_of(link)
        is_title = link.xpath("ancestor::h2|ancestor::h3|ancestor::h4|.//h2|.//h3|.//h4")
        in_sentence = link.xpath("ancestor::p") or (link.tail or "").strip()
        if len(title.split()) < _TEASER_TITLE_WORDS or (in_sentence and not is_title):
            continue
        for box in (link, *link.iterancestors()):
            text = "" if box in keep else text_of(box)
            if not 0 <= text.find(title) < 60 or len(text) > _TEASER_CHARACTERS:
                break
            if box not in (group := boxes.setdefault((box.getparent(), box.tag), []))[-1:]:
                group.append(box)
    teasers = [box for group in boxes.values() if len(group) > 1 for box in group]
    # Without boxes, a linked heading is followed by its summary.
    bare = [box.getnext() for box in teasers if box.tag in ("h2", "h3", "h4")]
    return teasers + [summary for summary in bare if summary is not None and summary.tag == "p"]
