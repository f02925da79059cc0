"""Choose a page's headline: the heading that its titles agree with, or a title without the site's name."""

import re

from lxml.html import HtmlElement

from ...writing.arabic import normalize
from ..storage import words_of
from .metadata import declared, text_of

_SEPARATOR = re.compile(r"(\s*(?:\||::)\s*|\s+[-–—•·/ـ]+\s+)")
_OUTLET = re.compile(r"(?:جريدة|صحيفة|موقع|وكالة|قناة|بوابة|شبكة|مجلة) |[ -~]+$")
_NAME_WORDS = 5  # the most in the name of a site or a section
_LONGEST = 500  # characters
_HEADINGS = "//h1|//h2|//h3|//*[@itemprop='headline' or contains(@class,'itle') or contains(@id,'itle')]"


def comparable(text: str) -> str:
    """The words alone, between spaces, so that `in` matches whole words."""
    return f" {' '.join(words_of(normalize(text)))} "


def find_headline(page: HtmlElement) -> tuple[str, HtmlElement | None]:
    """Return the headline, and the element that shows it if there is one."""
    names = _site_names(page)
    titles = declared(page, "og:title", "twitter:title", "headline")
    titles += [text_of(title) for title in page.xpath("//title[not(ancestor::svg)]")[:1] if text_of(title)]
    bare = [_without_names(title, names) for title in titles if len(title) < _LONGEST]
    bare = [title for title in bare if comparable(title) not in names]
    whole = [comparable(title) for title in titles]
    headings = [(text_of(element), element) for element in page.xpath(_HEADINGS)[:500]]
    headings = [(text, element) for text, element in headings if words_of(text) and len(text) < _LONGEST]
    headings.sort(key=lambda heading: heading[1].tag != "h1")

    # A heading that is only a small part of a title is the name of the site or the section.
    shortest = min(map(len, bare), default=0)
    title_words = set(comparable(" ".join(bare)).split())
    is_untitled = all(len(title.split()) <= 2 or _is_outlet(title) for title in bare)
    agreed, reworded = [], []
    for text, element in headings:
        if (key := comparable(text)) in names:
            continue
        if any(key in title for title in whole):
            agreed += [(text, element)] if 1.5 * len(text) >= shortest else []
        elif len(text.split()) > 2:
            # The titles may have been written apart, for search engines, or only name the site.
            is_related = len(title_words.intersection(key.split())) > 1 or element.xpath("ancestor::article")
            if is_untitled or (element.tag == "h1" and is_related):
                reworded.append((text, element))
    full = [(text, element) for text, element in agreed if len(text.split()) > 2 and not _is_outlet(text)]
    in_h1 = [(text, element) for text, element in reworded + agreed if element.tag == "h1"]
    if chosen := full + in_h1 + reworded + agreed:
        return _without_names(chosen[0][0], names, guess=False), chosen[0][1]
    return (bare[0] if bare else ""), None


def _is_outlet(text: str) -> bool:
    return len(text.split()) <= _NAME_WORDS and bool(_OUTLET.match(text))


def _site_names(page: HtmlElement) -> set[str]:
    names = declared(page, "og:site_name", "application-name", "article:section")
    for logo in page.xpath("//a[@href='/' or @rel='home']|//*[contains(@class,'logo') or @id='logo']"):
        names += [text_of(logo), *logo.xpath("descendant-or-self::img/@alt")]
    return {comparable(name) for name in names if 0 < len(name.split()) <= 2 * _NAME_WORDS}


def _without_names(title: str, names: set[str], guess: bool = True) -> str:
    """Cut known names from both ends. With `guess`, also cut what only looks like one."""
    pieces = _SEPARATOR.split(title)  # parts at even places, and separators between them

    def is_name(part: str, separator: str, last: bool) -> bool:
        if comparable(part) in names or not part:
            return True
        if not guess or len(part) == max(map(len, pieces)):
            return guess and last and _is_outlet(part)
        return (
            separator.strip() in ("|", "::")
            or _is_outlet(part)
            or (last and len(part.split()) <= _NAME_WORDS)
        )

    while len(pieces) > 1 and is_name(pieces[-1], pieces[-2], last=True):
        del pieces[-2:]
    while len(pieces) > 1 and is_name(pieces[0], pieces[1], last=False):
        del pieces[:2]
    return "".join(pieces)
