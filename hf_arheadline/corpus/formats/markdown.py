"""A Markdown file's paragraphs, and the values of its front matter."""

import re
import tomllib

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from ...writing.arabic import normalize
from ..columns import ReadOptions, find_columns
from ..file_errors import FileError
from .documents import stories_of
from .headings import TITLE, Paragraph, emphasis_level
from .records import Cells

_FRONT_MATTER = re.compile(
    r"(?s)\s*(?:---[ \t]*\n(?P<yaml>\w[\w-]*:.*?)\n(?:---|\.\.\.)|\+\+\+\n(?P<toml>.*?)\n\+\+\+)[ \t]*\n"
)
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_]+\1 *(\n|$)")


def markdown_stories(text: str, name: str, need_headline: bool) -> list[Cells]:
    # Arabic editors put direction marks before «#», and Markdown's spaces must be plain ones.
    text = normalize(text).replace("\0", " ")
    fields, text = _front_matter(text, name)
    paragraphs, level = [], 0
    for token in MarkdownIt().enable("table").parse(text):
        if token.type in ("inline", "html_block", "code_block"):  # text that is indented counts as code
            plain = "".join(map(_inline_text, token.children)) if token.children else token.content
            first, *rest = plain.split("\n")
            level = level or emphasis_level(first, bool(_BOLD_LINE.match(token.content)))
            paragraphs += [Paragraph(first, level), *map(Paragraph, [*rest, ""])]
        level = int(token.tag[1]) if token.type == "heading_open" else 0
    if column := find_columns(fields, ReadOptions()).get("headline"):
        paragraphs.insert(0, Paragraph(title := fields.pop(column), TITLE))
        paragraphs[1:] = [paragraph for paragraph in paragraphs[1:] if paragraph.text != title]
    return [fields | story for story in stories_of(paragraphs, name, need_headline)]


def _front_matter(text: str, name: str) -> tuple[Cells, str]:
    """The plain values of a YAML or TOML header, and the text below it."""
    if not (front := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        # BaseLoader builds only strings, lists and mappings.
        values = yaml.load(front["yaml"], yaml.BaseLoader) if front["yaml"] else tomllib.loads(front["toml"])
        fields = {key: str(value) for key, value in values.items() if not isinstance(value, list | dict)}
    except (yaml.YAMLError, tomllib.TOMLDecodeError, AttributeError, RecursionError) as error:
        fault = f"its front matter is not valid {'YAML' if front['yaml'] else 'TOML'}"
        raise FileError(f"{name}: {fault}; put a value that holds a colon in quotes") from error
    return fields, text[front.end() :]


def _inline_text(token: Token) -> str:
    return "" if token.type == "image" else "\n" if token.type.endswith("break") else token.content
