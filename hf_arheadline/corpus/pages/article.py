"""From a page's bytes to its article."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from urllib.parse import urlsplit

import lxml.html
from lxml.etree import ParserError, iterwalk
from lxml.html import HtmlElement

from ...errors import InputError
from ..decoding import guess_encoding, unknown_encoding
from ..files import OpenFile
from ..junk import junk_reason
from ..limits import MAX_PAGE_BYTES, MAX_PAGE_DEPTHS, MAX_PAGE_TAGS
from ..storage import Pair
from .body import find_body
from .error_pages import is_error_page
from .headline import find_headline
from .metadata import calls_itself_article, declared, find_date, text_of

MIN_WORDS = 15
_BLURB_WORDS = 50  # the most that a section says of itself
_CHARSET = re.compile(rb"""<meta\b[^<>]{0,200}charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_WORDS = re.compile(rb"[\x80-\xff]+")
_ARABIC_CODECS = ("cp1256", "iso8859-6", "cp720", "mac-arabic")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # lxml refuses them


class UnreadablePage(InputError):
    """Its message does not name the page."""


class ErrorPage(UnreadablePage):
    reason = "error page"  # for the report of `collect`


@dataclass(frozen=True)
class Article:
    """Each field is "" where the page has none."""

    article: str
    headline: str
    source: str
    url: str
    date: str


def read_page(file: OpenFile, encoding: str | None) -> HtmlElement:
    file.stream.seek(0)
    return parse_page(file.stream.read(MAX_PAGE_BYTES + 1), encoding)


def parse_page(content: bytes, encoding: str | None = None, sent_as: str | None = None) -> HtmlElement:
    """`encoding` is the user's choice, and `sent_as` the server's."""
    if len(content) > MAX_PAGE_BYTES or content.count(b"<") > MAX_PAGE_TAGS:
        raise UnreadablePage(f"over the limit of {MAX_PAGE_BYTES:,} bytes or {MAX_PAGE_TAGS:,} tags")
    try:  # a broken letter outside the story is common, and does no harm
        text = content.decode(encoding or _encoding(content, sent_as), "replace")
    except LookupError as error:
        raise unknown_encoding(encoding or "") from error
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # Browsers read on after a stray closing tag, and libxml2 does not.
    text = re.sub(r"(?i)</(?:html|body)>", "", _CONTROLS.sub(" ", text).lstrip("\ufeff"))
    text = re.sub(r"(?i)&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcef]|1[\da-f]));", " ", text)
    try:
        page = lxml.html.document_fromstring(text.encode(), parser)
    except ParserError:
        return lxml.html.Element("html")
    steps = [1 if event == "start" else -1 for event, _ in iterwalk(page, events=("start", "end"))]
    if sum(accumulate(steps)) > 2 * MAX_PAGE_DEPTHS:
        raise UnreadablePage("over the limit for deeply nested tags")
    return page


def find_article(page: HtmlElement, url: str = "") -> Article:
    """Without `url`, the page's own canonical address is taken."""
    url = url or next(iter(page.xpath("//link[@rel='canonical']/@href") + declared(page, "og:url")), "")
    headline, heading = find_headline(page)
    body = find_body(page, headline, heading)
    if "\ufffd" in headline + body:
        raise UnreadablePage("the text is damaged, or in an encoding that --encoding must name")
    if is_error_page([headline, *map(text_of, page.xpath("(//h1)[1]"))], body):
        raise ErrorPage("it is a site's error page, such as «الصفحة غير موجودة», and not a story")
    source = ""
    with suppress(ValueError):
        source = (urlsplit(url).hostname or "").removeprefix("www.")
    return Article(body, headline, source, str(url), find_date(page, heading, body, url))


def is_news(article: Article, page: HtmlElement) -> bool:
    """Sections, "About us" and the like have a heading and some text too."""
    words = len(article.article.split())
    if words < MIN_WORDS or junk_reason(Pair(article.article, article.headline, "", "")):
        return False
    linked_titles = sum(len(text_of(link).split()) > 3 for link in page.iterfind(".//a[@href]"))
    is_section = words < _BLURB_WORDS and linked_titles >= 5
    return calls_itself_article(page) or (len(article.headline.split()) > 2 and not is_section)


def _encoding(content: bytes, sent_as: str | None) -> str:
    """Labels are often stale or a server's default, so one counts only where the bytes are not Unicode."""
    # The words say more than the markup and scripts, which are ASCII in any case.
    words = content if b"\0" in content[:100] else b" ".join(_WORDS.findall(content))
    guess = guess_encoding(words[: 1 << 16])
    labels = [sent_as or "", *(label.decode() for label in _CHARSET.findall(content))]
    for label in () if guess and guess.startswith("utf") else labels:
        with suppress(LookupError, ValueError):
            if (name := codecs.lookup(label).name) in _ARABIC_CODECS:
                content.decode(name)
                return name
    return guess or "utf_8"
