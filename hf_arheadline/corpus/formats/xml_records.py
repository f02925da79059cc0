"""Stories from XML: WordPress exports, RSS, Atom, NewsML-G2 and NITF, and any tags named as columns are.

The known formats stream. No DTD or external entity is fetched, and libxml2 bounds what the others expand to.
"""

import re
from collections.abc import Callable, Iterator
from html.entities import name2codepoint
from itertools import chain, dropwhile

from lxml import etree

from ..columns import ReadOptions, find_columns
from ..decoding import joined, read_lines
from ..file_errors import FileError
from ..files import OpenFile
from ..limits import MAX_RECORD_CHARACTERS
from .news_formats import FORMATS, name_of, text_of
from .office import Element
from .records import Cells, Record

_PIECE = 1 << 16  # characters parsed at a time
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # by XML, though WordPress exports them
_CDATA = "<![CDATA["
_AMPERSAND = re.compile(r"(?s)(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|#\w+);)(?:(\w+);)?")
# A wire's items may also stand under a root of the archive's own.
_KNOWN_ROOT = re.compile(rf"^<(?:[\w.-]+:)?({'|'.join(FORMATS)})[\s>/]|<(nitf|newsItem(?= [^<>]*guid=))[\s>]")
_PROLOG = re.compile(r"(?s)(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^\[>]|\[.*?\])*+>)*+")


def xml_records(file: OpenFile, encoding: str, options: ReadOptions) -> Iterator[Record]:
    top = next(_pieces(file, encoding))
    if not top:
        raise FileError(f"{file.name}: the file is empty", "no_article")
    root = _KNOWN_ROOT.search(_PROLOG.sub("", top, 1))
    try:
        if root:
            yield from _streamed(file, encoding, *FORMATS[root[1] or root[2]])
        else:
            yield from _tagged(file, encoding, options)
    except etree.XMLSyntaxError as error:
        raise FileError(f"{file.name}: not valid XML ({error.msg})") from error


def _pieces(file: OpenFile, encoding: str) -> Iterator[str]:
    """The text in whole lines, with the usual slips of exporters put right."""
    lines = dropwhile(str.isspace, read_lines(file, encoding, MAX_RECORD_CHARACTERS))
    piece, opening = next(lines, "").lstrip(), ""  # nothing may stand before the declaration
    for line in chain(lines, [""]):
        piece += line
        if len(piece) > _PIECE or not line:
            text = _AMPERSAND.sub(_escaped, _FORBIDDEN.sub(" ", opening + piece))
            yield text.removeprefix(opening)
            piece, opening = "", _CDATA * (text.rfind(_CDATA) > text.rfind("]]>"))


def _escaped(match: re.Match[str]) -> str:
    """Outside CDATA, XML knows neither a bare & nor HTML's names, such as &nbsp;."""
    if match[2] in name2codepoint:
        return f"&#{name2codepoint[match[2]]};"
    return "&amp;" if match[0] == "&" else match[0]


def _streamed(
    file: OpenFile, encoding: str, tag: str, fields_of: Callable[[Element], Cells]
) -> Iterator[Record]:
    parser = etree.XMLPullParser(
        tag=f"{{*}}{tag}",
        encoding="utf-8",
        resolve_entities="internal",
        no_network=True,
        remove_comments=True,
    )
    position = 0
    for piece in _pieces(file, encoding):
        parser.feed(piece.encode())
        for _, element in parser.read_events():
            yield Record(f"{file.name}, {tag} {position + 1}", fields_of(element), position)
            position += 1
            element.clear()  # so that memory does not grow with the file
            for old in list(element.itersiblings(etree.Element, preceding=True)):
                if name_of(old) not in ("title", "channel"):  # these name the source
                    element.getparent().remove(old)
    parser.close()


def _tagged(file: OpenFile, encoding: str, options: ReadOptions) -> Iterator[Record]:
    """Stories such as `<DOC><TITLE>…</TITLE><TEXT>…</TEXT></DOC>`, which often have no common root."""
    text = joined(
        _pieces(file, encoding), MAX_RECORD_CHARACTERS, file.name, "XML that is no known news format"
    )
    root = etree.fromstring(f"<all>{_PROLOG.sub('', text, 1)}</all>")
    stories = list(_stories_in(root, options))
    if not stories:
        tags = list(dict.fromkeys(map(name_of, root.iterdescendants(etree.Element))))[:20]
        message = (
            f"{file.name}: no tag holds an article (found: {', '.join(tags)}); name it with --article_column"
        )
        raise FileError(message, "no_article_column", columns=tags)
    for position, story in enumerate(stories):
        fields = {
            **story.attrib,
            **{name_of(child): text_of(child) for child in story.iterchildren(etree.Element)},
        }
        yield Record(f"{file.name}, line {story.sourceline}", fields, position)


def _stories_in(element: Element, options: ReadOptions) -> Iterator[Element]:
    """Elements with one article and the only headline within them, or else the innermost with an article."""
    children = list(element.iterchildren(etree.Element))
    columns = find_columns(names := [name_of(child) for child in children], options)
    articles = names.count(columns.get("article", ""))
    headlines = (name_of(tag) == columns["headline"] for tag in element.iterdescendants(etree.Element))
    if articles == 1 and "headline" in columns and sum(headlines) == 1:
        yield element
    elif inner := [story for child in children for story in _stories_in(child, options)]:
        yield from inner
    elif articles:
        yield from [element] if articles == 1 else _parted(children)


def _parted(children: list[Element]) -> Iterator[Element]:
    """Part a run of tags into stories where the first tag comes again."""
    story = None
    for child in children:
        if story is None or child.tag == story[0].tag:
            if story is not None:
                yield story
            story = etree.Element("story")
            story.sourceline = child.sourceline
        story.append(child)
    yield story
