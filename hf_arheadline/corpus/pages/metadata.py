"""What a page says about itself, in meta tags, microdata and JSON-LD."""

import html
import json
import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from lxml.html import HtmlElement

from ..dates import date_in

_PUBLISHED = ("article:published_time", "datePublished", "pubdate", "publishdate", "dc.date", "dateCreated")
_DATE_IN_URL = re.compile(r"/(20\d\d|19\d\d)[/-](\d\d?)[/-](\d\d?)(?!\d)")
_TIME_IN_UTC = re.compile(r"(\d\d):\d\d(?::[\d.]+)? ?(?:Z|UTC|GMT|[+-]00:?00)$")
_UTC_OFFSETS = (-8, 0, 5)  # hours, from California to Pakistan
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
    """The local day of publication. A date elsewhere on the page is today's, or another story's."""
    texts = declared(page, *_PUBLISHED) + page.xpath("//*[@itemprop='datePublished']/@datetime")
    if heading is not None:
        shown = _text_under(heading, body)
        texts += [text.getparent().get("datetime", "") for text in shown]
        texts += [" ".join(shown), *heading.xpath("ancestor::article[1]//time/@datetime")]
    if in_url := _DATE_IN_URL.search(url):
        texts.append("-".join(in_url.groups()))
    dated = [(text, day) for text in texts if (day := date_in(text))]
    if not dated:
        return ""
    first_text, first_day = dated[0]
    if in_utc := _TIME_IN_UTC.search(first_text):
        # The day may have turned where the story appeared. If so, the page says it elsewhere.
        moment = datetime.fromisoformat(first_day) + timedelta(hours=int(in_utc[1]))
        possible = {(moment + timedelta(hours=hours)).date().isoformat() for hours in _UTC_OFFSETS}
        local = (day for text, day in dated if day in possible and not _TIME_IN_UTC.search(text))
        return next(local, first_day)
    return first_day


def _text_under(heading: HtmlElement, body: str) -> list[Any]:
    """The text nodes between the headline and the story."""
    shown: list[Any] = []
    for text in heading.xpath("following::text()[normalize-space()][position() < 40]"):
        if sum(map(len, shown)) > _DATELINE_CHARACTERS or (len(text) > 60 and text.strip()[:40] in body):
            break
        shown.append(text)
    return shown
