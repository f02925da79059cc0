"""Where RSS, WordPress's export, Atom, NewsML and NITF keep a story's headline, text, date and source."""

import re
from collections.abc import Callable, Iterable

from .office import Element
from .records import Cells

_CONTENT, _DUBLIN_CORE = "{http://purl.org/rss/1.0/modules/content/}", "{http://purl.org/dc/elements/1.1/}"
_BLOCKS = {"p", "div", "br", "li", "tr", "td", "blockquote", "hl2", "h1", "h2", "h3", "h4", "h5", "h6"}
_NOT_THE_STORY = {"media", "figure", "figcaption", "script", "style", "head", "note"}


def _rss_item(item: Element) -> Cells:
    own = item.tag.removesuffix("item")  # RSS 1.0 has a namespace, and media:title is not the title
    fields = {
        "title": _first(item, f"{own}title"),
        "content": _first(item, f"{_CONTENT}encoded", "{*}full-text", "{*}fulltext", f"{own}description"),
        "date": _first(item, "{*}post_date", "pubDate", f"{_DUBLIN_CORE}date"),
        "source": _first(item.getparent(), f"{own}title", f"{own}channel/{own}title"),
        "url": _first(item, f"{own}link"),
    }
    if post_type := _first(item, "{*}post_type"):  # WordPress's export
        status = "password" if _first(item, "{*}post_password") else _first(item, "{*}status")
        fields |= {"post_id": _first(item, "{*}post_id"), "post_type": post_type, "post_status": status}
    return fields


def _atom_entry(entry: Element) -> Cells:
    own = entry.tag.removesuffix("entry")
    links = [link for link in entry.iterfind(f"{own}link") if link.get("rel", "alternate") == "alternate"]
    return {
        "title": _first(entry, f"{own}title"),
        "content": _first(entry, f"{own}content", f"{own}summary"),
        "date": _first(entry, f"{own}published", f"{own}updated"),
        "source": _first(entry.getparent(), f"{own}title"),
        "url": links[0].get("href", "") if links else "",
    }


def _newsml_g2_item(item: Element) -> Cells:
    def code(path: str) -> str:  # such as "canceled" in qcode="stat:canceled"
        return next((found.get("qcode", "") for found in item.iterfind(path)), "").rpartition(":")[2]

    headlines = item.findall("{*}contentMeta/{*}headline")
    main = [
        line for line in headlines if re.search("(?i)main$|headline$", line.get("role", "main"))
    ] or headlines
    inline = "{*}contentSet/{*}inlineXML"
    bodies = (f"{inline}//{{*}}body.content", f"{inline}//{{*}}body", inline, "{*}contentSet/{*}inlineData")
    dates = (
        "{*}contentMeta/{*}contentCreated",
        "{*}itemMeta/{*}firstCreated",
        "{*}itemMeta/{*}versionCreated",
    )
    return {
        "title": text_of(main[0]) if main else _first(item, ".//{*}hl1", "{*}itemMeta/{*}title"),
        "content": _first(item, *bodies),
        "date": _first(item, *dates),
        "source": _first(item, "{*}itemMeta/{*}provider/{*}name") or code("{*}itemMeta/{*}provider"),
        "uri": item.get("guid", ""),
        "type": code("{*}itemMeta/{*}itemClass"),
        "pubstatus": code("{*}itemMeta/{*}pubStatus") or "usable",
    }


def _newsml_1_item(item: Element) -> Cells:
    return {
        "title": _first(item, ".//{*}HeadLine", ".//{*}hl1"),
        "content": _first(item, ".//{*}body.content", ".//{*}DataContent"),
        "date": _first(item, ".//{*}FirstCreated"),
        "source": _first(item, ".//{*}ProviderId"),
    }


def _nitf_story(story: Element) -> Cells:
    def attribute(*paths: tuple[str, str]) -> str:
        found = (element.get(name) for tag, name in paths for element in story.iterfind(f".//{{*}}{tag}"))
        return next(filter(None, found), "")

    dates = (
        ("pubdata", "date.publication"),
        ("date.issue", "norm"),
        ("date.release", "norm"),
        ("story.date", "norm"),
    )
    return {
        "title": _first(story, ".//{*}hedline/{*}hl1", "{*}head/{*}title"),
        "content": "\n".join(map(text_of, story.iterfind("{*}body/{*}body.content"))),
        "date": attribute(*dates),
        "source": attribute(("pubdata", "name"), ("doc.copyright", "holder"))
        or _first(story, ".//{*}distributor"),
    }


def _first(element: Element, *paths: str) -> str:
    """The text at the first of `paths` that has any."""
    found = (element.find(path) for path in paths if element is not None)
    return next(filter(None, (text_of(child) for child in found if child is not None)), "")


def text_of(element: Element) -> str:
    return "".join(_text_pieces(element)).strip()


def _text_pieces(element: Element) -> Iterable[str]:
    """Markup that is escaped stays, for cleaning to remove. Markup that is XML is resolved here."""
    # Among elements, a line's end is only the file's layout.
    flowed = (lambda text: re.sub(r"\s+", " ", text)) if len(element) or name_of(element) in _BLOCKS else str
    yield flowed(element.text or "")
    for child in element:
        if isinstance(child.tag, str) and name_of(child) not in _NOT_THE_STORY:
            edge = "\n" * (name_of(child) in _BLOCKS)
            yield from (edge, *_text_pieces(child), edge)
        yield flowed(child.tail or "")


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()


# By the name of the root: the tag of a story, and its reader.
FORMATS: dict[str, tuple[str, Callable[[Element], Cells]]] = {
    "rss": ("item", _rss_item),
    "RDF": ("item", _rss_item),
    "feed": ("entry", _atom_entry),
    "entry": ("entry", _atom_entry),
    "newsMessage": ("newsItem", _newsml_g2_item),
    "newsItem": ("newsItem", _newsml_g2_item),
    "packageItem": ("newsItem", _newsml_g2_item),  # a list of other items, with no story of its own
    "NewsML": ("NewsItem", _newsml_1_item),
    "nitf": ("nitf", _nitf_story),
}
