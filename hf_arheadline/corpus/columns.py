"""Find which of a table's columns holds what."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

from ..writing.arabic import normalize
from .file_errors import FileError

# Where a table has several of these, the earlier name wins.
USUAL_NAMES = {
    "article": """
        article content text document body full_text maintext story txt details bodies plain_text paragraphs
        contenu texte المقال المقالة المحتوى النص نص_الخبر نص_المقال نص_المقالة محتوى_الخبر محتوى_المقال
        محتوى_المقالة متن_الخبر المتن نص_الموضوع مضمون_الخبر جسم_الخبر الخبر تفاصيل_الخبر التفاصيل المضمون
    """,
    "headline": """
        headline title heading headlines titre العنوان عنوان_الخبر عنوان_المقال عنوان_المقالة عنوان_الموضوع
        العنوان_الرئيسي generated_headline
    """,
    "date": """
        date published published_at published_on published_date published_time published_datetime publish_date
        publish_time publish_datetime publish_up publishing_date publication_date publication_time pub_date
        pub_time date_published date_publish date_posted posted_at posted_on issue_date release_date
        firstcreated versioncreated date_extracted datetime timestamp created_at created_on created
        created_date created_time creation_date date_created time التاريخ تاريخ_النشر تاريخ_الخبر تاريخ_المقال
        التاريخ_الميلادي التاريخ_والوقت وقت_النشر تاريخ_الإضافة تاريخ_الإنشاء التاريخ_الهجري
    """,
    "source": """
        source publisher outlet newspaper publication source_name source_domain source_site site site_name
        publisher_name outlet_name newspaper_name domain website src agency provider copyrightholder المصدر
        الصحيفة الجريدة الناشر الموقع اسم_المصدر اسم_الصحيفة اسم_الجريدة اسم_الموقع مصدر_الخبر الوكالة
    """,
}
# A usual name also counts, though for less, with one of these before it, after it or both.
_PREFIXES = (
    *("", "article", "news", "post", "story", "item", "page", "main", "full"),
    *("clean", "cleaned", "raw", "arabic", "field"),
)
_SUFFIXES = (
    *("", "text", "content", "body", "html", "xhtml", "rendered", "encoded", "raw", "ar", "arabic"),
    *("basic", "كامل", "كاملا", "اصلي"),
)
_SPELLING = str.maketrans("ةىأإآ", "هيااا")
_CONTAINER = re.compile(r"^(?:fields|attributes|data|_source|node|doc)\.")  # where APIs keep a row's values
_HEADLINE_WORDS = 16  # a column of shorter texts may hold headlines, whatever its name


@dataclass(frozen=True)
class ReadOptions:
    """What to use in place of the usual column names, the detected encoding and the tables found."""

    article_column: str | None = None
    headline_column: str | None = None
    date_column: str | None = None
    source_column: str | None = None
    encoding: str | None = None
    table: str | None = None  # a database's table, a workbook's sheet or WordPress's type of post

    @classmethod
    def of(cls, settings: object) -> "ReadOptions":
        """Take them from parsed flags or a recipe, which use the same names."""
        return cls(**{field.name: getattr(settings, field.name, None) for field in fields(cls)})


def find_columns(names: Iterable[str], options: ReadOptions) -> dict[str, str]:
    """Map each role that is present (article, headline, date, source) to its column, by name alone."""
    return {role: found[0] for role, found in _candidates(tuple(names), options).items() if found}


def choose_columns(rows: Sequence[Mapping[str, Any]], options: ReadOptions) -> dict[str, str]:
    """As `find_columns`, but where several names could mean the article, the text of `rows` decides."""
    names = tuple(dict.fromkeys(name for row in rows for name in row))
    columns = find_columns(names, options)
    texts = {
        name: [str(row.get(name) or "") for row in rows] for name in _candidates(names, options)["article"]
    }
    if len(texts) > 1:
        words = {name: sum(len(text.split()) for text in texts[name]) / len(rows) for name in texts}
        first, longest = columns["article"], max(words, key=words.__getitem__)
        has_sentences = 2 * sum(text.rstrip().endswith(".") for text in texts[first]) > len(rows)
        if not has_sentences and words[first] < min(_HEADLINE_WORDS, words[longest] / 2):
            columns["article"] = longest
            if _key(first) == _key("الخبر") and not options.headline_column:  # as in «الخبر, التفاصيل»
                columns.setdefault("headline", first)
    return columns


def require_columns(
    names: Iterable[str], columns: Mapping[str, str], options: ReadOptions, need_headline: bool, where: str
) -> None:
    names = list(names)
    for role in USUAL_NAMES:
        name = getattr(options, f"{role}_column")
        if role not in columns and (name or role == "article" or (role == "headline" and need_headline)):
            missing = f"no column named {name!r}" if name else f"no {role} column"
            present = ", ".join(repr(name[:30]) for name in names[:20]) or "none"
            raise FileError(
                f"{where}: {missing} (found: {present}); name it with --{role}_column",
                "no_article_column" if role == "article" else "no_column",
                columns=[name[:100] for name in names[:100]],
            )


def by_dotted_path(fields: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Flatten a JSON row: `{"title": {"rendered": "x"}}` has the column `title.rendered`."""
    flat = {}
    for name, value in fields.items():
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            if texts := [item for item in value if "value" in item]:  # ninjs: versions of one text
                main = min(texts, key=lambda item: not str(item.get("role", "main")).endswith("main"))
                flat[prefix + name] = main["value"]
            value = {str(index): item for index, item in enumerate(value)}
        if isinstance(value, dict):
            flat |= by_dotted_path(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value
    return flat


@lru_cache(maxsize=64)
def _candidates(names: tuple[str, ...], options: ReadOptions) -> dict[str, list[str]]:
    """The columns that could hold each role, best first."""
    keys = {name: _key(name) for name in names}
    named = {}
    for role in USUAL_NAMES:
        if wanted := getattr(options, f"{role}_column"):
            alike = [name for name in keys if keys[name] in (_key(wanted), _key(f"{wanted}.rendered"))]
            named[role] = [wanted] if wanted in keys else alike[:1]
    found: dict[str, dict[str, None]] = {role: {} for role in USUAL_NAMES}
    free = (name for name in keys if [name] not in named.values())
    readings = [(rank, role, name) for name in free for rank, role in _readings(keys[name])]
    for _, role, name in sorted(readings, key=lambda reading: reading[0]):
        found[role][name] = None
    return {role: named.get(role, list(found[role])) for role in USUAL_NAMES}


def _readings(key: str) -> Iterator[tuple[tuple[int, int, int], str]]:
    """Each way in which `key` is a usual name: its rank, which is lower for a better one, and its role."""
    for suffix in filter(key.endswith, _SUFFIXES):
        for prefix in filter(key.startswith, _PREFIXES):
            if usual := _USUAL_KEYS.get(key.removesuffix(suffix).removeprefix(prefix)):
                yield (_SUFFIXES.index(suffix), _PREFIXES.index(prefix), usual[0]), usual[1]


def _key(name: str) -> str:
    """Ignore case, spacing, punctuation, the Arabic definite article and the usual slips of spelling."""
    words = re.findall(r"[^\W_]+", normalize(_CONTAINER.sub("", name[:200])).casefold().translate(_SPELLING))
    return "".join(word.removeprefix("ال") for word in words) or name


_USUAL_KEYS = {
    _key(name): (rank, role) for role, names in USUAL_NAMES.items() for rank, name in enumerate(names.split())
}
