"""What a page says about itself, in meta tags, microdata and JSON-LD."""

import html
import json
import re
from contextlib import suppress

from lxml.html import HtmlElement

from ..dates import date_in

_PUBLISHED = ("article:published_time", "datePublished", "pubdate", "publishdate", "dc.date", "dateCreated")
_DATE_IN_URL = re.compile(r"/(20\d\d|19\d\d)[/-](\d\d?)[/-](\d\d?)(?!\d)")
_DATELINE_CHARACTERS = 400  # how far under the headline the date is sought


def text_of(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())


def declared(page: HtmlElement, *names: str) -> list[str]:
    """The values of these properties, in the order of `names`."""
    metas = [
        (
            (meta.get("property") or meta.get("name") or meta.get("itemprop") or "").lower(),
            meta.get("content"),
        )
        for meta in page.iterfind(".//meta[@content]")
    ]
    # JSON-LD is often not valid JSON as a whole, so single strings are read from it.
    linked = " ".join(page.xpath("//script[@type='application/ld+json']/text()"))
    values = []
    for name in names:
        values += [value for key, value in metas if key == name.lower()]
        for string in re.findall(rf'"{re.escape(name)}"\s*:\s*("(?:[^"\\]|\\.)*+")', linked):
            with suppress(ValueError):
                values.append(json.loads(string, strict=False).encode(errors="replace").decode())
    return [" ".join(html.unescape(value).split()) for value in values if value.strip()]


def calls_itself_article(page: HtmlElement) -> bool:
    kinds = declared(page, "og:type", "@type") + page.xpath("//@itemtype")
    return any(re.search("article$|posting$", kind, re.IGNORECASE) for kind in kinds)


def find_date(page: HtmlElement, heading: HtmlElement | None, body: str, url: str) -> str:
    """The day of publication. A date elsewhere on the page is today's, or another story's."""
    texts = declared(page, *_PUBLISHED) + page.xpath("//*[@itemprop='datePublished']/@datetime")
    if heading is not None:
        below = ""
        for text in heading.xpath("following::text()[normalize-space()][position() < 40]"):
            if len(below) > _DATELINE_CHARACTERS or (len(text) > 60 and text.strip()[:40] in body):
                break
            below += f" {text.getparent().get('datetime', '')} {text}"
        texts += [below, *heading.xpath("ancestor::article[1]//time/@datetime")]
    if in_url := _DATE_IN_URL.search(url):
        texts.append("-".join(in_url.groups()))
    return next(filter(None, map(date_in, texts)), "")
