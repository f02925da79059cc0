"""Find which of a table's columns holds what."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields

from ..errors import InputError
from ..writing.cleaning import normalize

# Where a table has several of these, the earlier name wins.
USUAL_NAMES = {
    "article": "article content text document body article_text article_body full_text maintext story "
    "المقال المقالة المحتوى النص نص_الخبر نص_المقال نص_المقالة محتوى_الخبر المتن التفاصيل الخبر",
    "headline": "headline title head_line article_title heading العنوان عنوان_الخبر عنوان_المقال "
    "عنوان_المقالة العنوان_الرئيسي",
    "date": "date published published_at published_date publish_date publication_date pub_date "
    "date_published date_extracted datetime timestamp created_at time التاريخ تاريخ_النشر",
    "source": "source publisher outlet newspaper site المصدر الصحيفة الناشر الموقع",
}


@dataclass(frozen=True)
class ReadOptions:
    """What to use in place of the usual column names and the detected encoding."""

    article_column: str | None = None
    headline_column: str | None = None
    date_column: str | None = None
    source_column: str | None = None
    encoding: str | None = None

    @classmethod
    def of(cls, settings: object) -> "ReadOptions":
        """Take them from parsed flags or a recipe, which use the same names."""
        return cls(**{field.name: getattr(settings, field.name) for field in fields(cls)})


def find_columns(names: Iterable[str], options: ReadOptions) -> dict[str, str]:
    """Map each role that is present (article, headline, date, source) to its column."""
    names = list(names)
    by_key = {_key(name): name for name in reversed(names)}
    named = {role: getattr(options, f"{role}_column") for role in USUAL_NAMES}
    taken = {_key(name) for name in named.values() if name}
    columns = {}
    for role, name in named.items():
        keys = [_key(name)] if name else [key for key in _USUAL_KEYS[role] if key not in taken]
        if name in names:
            columns[role] = name
        elif found := [by_key[key] for key in keys if key in by_key]:
            columns[role] = found[0]
    return columns


def require_columns(names: Iterable[str], options: ReadOptions, need_headline: bool, where: str) -> None:
    names = list(names)
    columns = find_columns(names, options)
    for role in USUAL_NAMES:
        name = getattr(options, f"{role}_column")
        if role not in columns and (name or role == "article" or (role == "headline" and need_headline)):
            missing = f"no column named {name!r}" if name else f"no {role} column"
            present = ", ".join(repr(name[:30]) for name in names[:20]) or "none"
            raise InputError(f"{where}: {missing} (found: {present}); name it with --{role}_column")


def _key(name: str) -> str:
    """Ignore case, spacing, punctuation and the Arabic definite article."""
    words = re.findall(r"[^\W_]+", normalize(name[:200]).casefold())
    return "".join(word.removeprefix("ال") for word in words) or name


_USUAL_KEYS = {role: [_key(name) for name in names.split()] for role, names in USUAL_NAMES.items()}
