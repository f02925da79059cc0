"""The addresses in sitemaps, feeds, plain lists and pages of links."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator

from lxml import etree
from lxml.html import HtmlElement

from ..limits import MAX_SITEMAP_BYTES
from .fetching import Skipped

_XML_LISTING = re.compile(rb"<(?:\w+:)?(urlset|sitemapindex|rss|feed|RDF|html)[\s>]", re.IGNORECASE)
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


def listed(content: bytes) -> list[str] | None:
    """The entries of a sitemap, a feed or a plain list. None if `content` is none of these."""
    if is_xml_listing(content):
        return list(_xml_entries(content))
    if re.match(rb"(\xef\xbb\xbf)?\s*https?://", content):
        return content.decode("utf-8-sig", "replace").split()
    return None


def feeds_of(page: HtmlElement) -> list[str]:
    return page.xpath("//link[contains(@type,'rss+xml') or contains(@type,'atom+xml')]/@href")


def links_of(page: HtmlElement) -> list[str]:
    if page.xpath("//meta[@name='robots' and contains(@content,'nofollow')]"):
        return []
    links = page.xpath("//a[not(contains(@rel,'nofollow'))]/@href|//link[@rel='next']/@href")
    return [link for link in links if not _NOT_A_PAGE.search(link)]


def _xml_entries(content: bytes) -> Iterator[str]:
    # Recovery would drop a bare "&", which careless feeds leave in addresses.
    if b"\0" not in content:
        content = re.sub(
            rb"(?s)(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)", lambda m: m[1] or b"&amp;", content
        )
    tags = ("{*}url", "{*}sitemap", "{*}item", "{*}entry")
    entries = etree.iterparse(io.BytesIO(content.lstrip()), tag=tags, recover=True, resolve_entities=False)
    try:
        for _, entry in entries:
            links = [
                link for link in entry.iterfind("{*}link") if link.get("rel", "alternate") == "alternate"
            ]
            found = [entry.findtext("{*}loc"), *(link.get("href") or link.text for link in links)]
            found += [guid.text for guid in entry.iterfind("guid") if guid.get("isPermaLink") != "false"]
            yield from [text.strip() for text in found if text and text.strip()][:1]
            entry.clear()
    except etree.XMLSyntaxError as error:
        raise Skipped("not readable XML", str(error)) from error
