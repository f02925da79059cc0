"""Remove what a site, an editor or an export wraps around text: HTML, shortcodes, Markdown, list syntax."""

import html
import re
from collections.abc import Iterator

# A script that is never closed runs to the end, as in a browser.
_TAG = (
    r"<(?is:(?:script|style)\b[^<>]*+>.*?(?:</(?:script|style)>|\Z)|!--.*?(?:-->|\Z)"
    + "".join(
        rf"|{tag}\b[^<>]*+>(?:[^<]++|<(?!/?{tag}))*+</{tag}>" for tag in ("figcaption", "noscript", "iframe")
    )
    + r"|p class=.wp-caption-text[^<>]*+>[^<]*+|!\[CDATA\[|[/!]?[a-z][^<>]*+>)"
)
_LINK = r"\[([^\[\]\n]*+)\]\((?:https?:|www\.|mailto:|[./#]|[\w-]++[./][a-z])[^()\[\n]*+(?:\([^()\[]*+\))?\)"
_WITH_CONTENT = "(?i:(?:wp_)?caption|embed|video|audio|vc_raw_html|youtube|vimeo|tweet|img)"
_SHORTCODE = (
    rf"\[(?:{_WITH_CONTENT}\b[^\[]*+\[/{_WITH_CONTENT}\]|/[A-Za-z][\w-]*+\]"
    r"|[A-Za-z][\w-]*+(?=[^\[\]=]*+=| https?:| \d{5})[^\[\]]*+\]|(?:[a-z][a-z\d_-]*+|[BIU]|IMG|URL) ?/?\])"
)
MARKUP = f"{_TAG}|{_LINK}|{_SHORTCODE}"  # each must be seen whole to be removed

_TAGS, _LINKS, _SHORTCODES = re.compile(_TAG), re.compile(f"(!?){_LINK}"), re.compile(_SHORTCODE)
_LINE_TAG = re.compile(r"</?(?:p|br|div|li|tr|td|h[1-6]|blockquote|figcaption|section)\b", re.IGNORECASE)
_BLOCK_SHORTCODE = re.compile(r"\[/?(?:\w+_|caption|embed|video|audio|gallery|quote|box|column)")
_ESCAPED_LINE_END = re.compile(r"_x000[AD]_|\\r\\n|\\[rn](?![a-z])")  # as Excel and database dumps write it
_LINE_MARK = re.compile(r"(?m)\n[ \t]*+(?:[-=_* ]{3,}+\r?$|(?:#{1,6}|[*+•]|-(?! \d)) ++|>++ *+)++")
_EMPHASIS = re.compile(r"\*\*++|__++|~~|`++|([*_])(?<![\w*][*_])(?![\s\d])([^*_\n]{1,200}+)(?<!\s)\1(?!\w)")
_HASHTAG = re.compile(r"#(?<!##)#*+(\w*[^\W\d_]\w*)")
_FRONT_MATTER = re.compile(r"\ufeff?---\r?\n(?=[\w-]+:)(?:.*+\n){1,60}?---\r?\n")

_STRING = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_LIST = re.compile(rf"\s*+[\[{{](?:\s*+(?:u?(?:{_STRING})|None|null|nan)\s*+,?)*+\s*+[\]}}]\s*+")
_ESCAPE = re.compile(r"\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(000[\da-fA-F]{5})|(.))")


def unwrapped(text: str) -> Iterator[str]:
    """Yield the paragraphs of a list that was saved as one string, or else the text, less any YAML header."""
    if _LIST.fullmatch(text):
        for item in re.finditer(_STRING, text):
            yield _ESCAPE.sub(_unescape, item[0][1:-1])
    else:
        header = _FRONT_MATTER.match(text)
        yield text[header.end() :] if header else text


def without_markup(text: str) -> str:
    for _ in range(2):  # exports often escape their markup once more
        if "[" in text:
            text = _LINKS.sub(lambda link: "" if link[1] else link[2], text)
            text = _SHORTCODES.sub(lambda code: "\n" if _BLOCK_SHORTCODE.match(code[0]) else "", text)
        if "<" in text:
            text = _TAGS.sub(lambda tag: "\n" if _LINE_TAG.match(tag[0]) else "", text)
        text = html.unescape(text)
    return _ESCAPED_LINE_END.sub("\n", text).replace("]]>", "")


def without_markdown(text: str) -> str:
    """Remove the marks of headings, lists, emphasis and hashtags, and keep their words."""
    text = _LINE_MARK.sub("\n", f"\n{text}")
    if any(mark in text for mark in "*_~`"):
        text = _EMPHASIS.sub(r"\2", text)
    return _HASHTAG.sub(lambda tag: tag[1].replace("_", " "), text)


def _unescape(escape: re.Match[str]) -> str:
    if character := escape[4]:
        return {"n": "\n", "r": "\n", "t": " "}.get(character, character)
    return chr(int(escape[1] or escape[2] or escape[3], 16))
