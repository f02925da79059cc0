"""The addresses in sitemaps, feeds, plain lists and pages of links."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from urllib.parse import urljoin

from lxml import etree
from lxml.html import HtmlElement

from ..limits import MAX_SITEMAP_BYTES
from ..pages.metadata import declared
from .fetching import AGENT, Skipped

_XML_LISTING = re.compile(rb"<(?:\w+:)?(urlset|sitemapindex|rss|feed|RDF|html)[\s>]", re.IGNORECASE)
_XML_BASE = "ancestor-or-self::*/@xml:base"
_NOT_A_PAGE = re.compile(r"\.(jpe?g|png|gif|webp|svg|ico|pdf|docx?|mp[34]|zip|css|js)($|[?#])", re.IGNORECASE)


def unpacked(content: bytes) -> bytes:
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_SITEMAP_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Skipped("cannot be unpacked", str(error)) from error
    if len(content) > MAX_SITEMAP_BYTES:
        raise Skipped("too large", f"unpacks to over {MAX_SITEMAP_BYTES:,} bytes")
    return content


def is_xml_listing(content: bytes) -> bool:
    root = _XML_LISTING.search(content[:4000].replace(b"\0", b""))
    return root is not None and root[1].lower() != b"html"


def listed(content: bytes, base: str = "") -> list[str] | None:
    """The entries of a sitemap, a feed or a plain list. None if `content` is none of these."""
    if is_xml_listing(content):
        return list(_xml_entries(content, base))
    if re.match(rb"(\xef\xbb\xbf)?\s*https?://", content):
        return content.decode("utf-8-sig", "replace").split()
    return None


def feeds_of(page: HtmlElement) -> list[str]:
    return page.xpath("//link[contains(@type,'rss+xml') or contains(@type,'atom+xml')]/@href")


def forbids_following(robots_tag: str) -> bool:
    """Read a robots meta tag or an X-Robots-Tag header. `max-image-preview: none` is about something else."""
    return not {"nofollow", "none"}.isdisjoint(re.split(r"[\s,]+", re.sub(r":\s*", ":", robots_tag.lower())))


def links_of(page: HtmlElement) -> list[str]:
    if any(map(forbids_following, declared(page, "robots", AGENT))):
        return []
    links = [link for link in page.xpath("//a[@href]") if "nofollow" not in link.get("rel", "").lower()]
    links += [link for link in page.xpath("//link[@href]") if link.get("rel", "").lower() == "next"]
    return [link.get("href") for link in links if not _NOT_A_PAGE.search(link.get("href"))]


def _xml_entries(content: bytes, base: str) -> Iterator[str]:
    # Recovery would drop a bare "&", which careless feeds leave in addresses.
    if b"\0" not in content:
        content = re.sub(
            rb"(?s)(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)", lambda m: m[1] or b"&amp;", content
        )
    tags = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")
    entries = etree.iterparse(io.BytesIO(content.lstrip()), tag=tags, recover=True, resolve_entities=False)
    try:
        for _, entry in entries:
            links = entry.findall("{*}loc")
            links += [link for link in entry.iterfind("{*}link") if link.get("rel") in (None, "alternate")]
            links += [guid for guid in entry.iterfind("guid") if guid.get("isPermaLink") != "false"]
            yield from [found for link in links if (found := _address_in(link, base))][:1]
            entry.clear()
    except etree.XMLSyntaxError as error:
        raise Skipped("not readable XML", str(error)) from error


def _address_in(link: etree._Element, base: str) -> str:
    """Resolve a relative address against the listing's own, and each `xml:base` around it."""
    text = (link.get("href") or link.text or "").strip()
    with suppress(ValueError):  # a malformed address is left out later
        return text and reduce(urljoin, [*map(str.strip, link.xpath(_XML_BASE)), text], base)
    return text
