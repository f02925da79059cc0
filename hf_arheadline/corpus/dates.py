"""Read a column of dates in mixed spellings."""

import logging
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from dateutil import parser

from ..writing.cleaning import normalize

logger = logging.getLogger(__name__)

_MONTH_NAMES = {
    "Jan": "يناير|كانون الثاني|جانفي",
    "Feb": "فبراير|شباط|فيفري",
    "Mar": "مارس|[آاأ]ذار",
    "Apr": "[أإا][بف]ريل|نيسان",
    "May": "مايو?|[أا]يار",
    "Jun": "يوني[وه]|حزيران|جوان",
    "Jul": "يولي(?:وز?|ه)|تموز|جويلية",
    "Aug": "[أا]غسطس|[آا]ب|[أا]وت|غشت",
    "Sep": "سبتمبر|[أا]يلول|شتنبر",
    "Oct": "[أا]كتوبر|تشرين ال[أا]ول",
    "Nov": "نوفمبر|تشرين الثاني|نونبر",
    "Dec": "ديسمبر|كانون ال[أا]ول|دجنبر",
}
_MONTHS = re.compile("|".join(rf"\b(?P<{month}>{names})\b" for month, names in _MONTH_NAMES.items()))
_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?)[/.-](\d\d?)[/.-]\d\d")
_YEAR_FIRST = re.compile(r"\d{4}[/.-]\d|^\d{8}")
_DATE_IN_TEXT = re.compile(
    r"(?<!\d)(?:\d{4}[/-]\d\d?[/-]\d\d?|\d\d? ?([/.-]) ?\d\d? ?\1 ?\d{4}"
    r"|\d\d?[ /-]+[A-Z][a-z]{2,8}[ ,/-]+\d{4}|[A-Z][a-z]{2,8}\.? \d\d?,? \d{4})(?!\d)"
)
_HIJRI_YEARS = range(1300, 1600)


def parse_dates(texts: Sequence[str]) -> list[str]:
    """Return each date in ISO form, which sorts by time, or "" where it cannot be read."""
    plain = {text: _in_english(text) for text in dict.fromkeys(texts)}
    day_first = _is_day_first(list(plain.values()))
    parsed = {text: _parse(value, day_first) for text, value in plain.items()}
    if unread := [text for text in texts if text.strip() and not parsed[text]]:
        logger.warning("%d date(s) cannot be read, such as %r; they count as missing", len(unread), unread[0])
    return [parsed[text] for text in texts]


def date_in(text: str) -> str:
    """The first day that running text names, in ISO form, or "". It is read day first."""
    text = re.sub(r"\b([A-Z][a-z]{2}) ?/ ?\1\b", r"\1", _in_english(text, 1000))  # as in آب/أغسطس
    days = (_parse(match[0], day_first=True) for match in _DATE_IN_TEXT.finditer(" ".join(text.split())))
    return next(filter(None, days), "")


def _in_english(text: str, longest: int = 80) -> str:
    text = text.strip()[:longest]
    if text.isascii():
        return text
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), normalize(text))
    text = _MONTHS.sub(lambda name: name.lastgroup or "", text)
    text = re.sub(r"(:\d\d) ?(م|مساء)\b", r"\1 PM", text)
    return re.sub(r"[^ -~]+", " ", text).strip(" -,")  # weekdays, eras and the Arabic comma


def _is_day_first(texts: list[str]) -> bool:
    """A date such as 25/03/2024 settles how 01/02/2024 is meant."""
    matches = [match for match in map(_DAY_AND_MONTH.search, texts) if match]
    day_first = any(int(match[1]) > 12 for match in matches)
    month_first = any(int(match[2]) > 12 for match in matches)
    unclear = [
        match.string for match in matches if match[1] != match[2] and max(map(int, match.groups())) <= 12
    ]
    if unclear and day_first == month_first:
        logger.warning("reading dates such as %r day first; write YYYY-MM-DD if that is wrong", unclear[0])
    return day_first or not month_first


def _parse(text: str, day_first: bool) -> str:
    try:
        moment = _moment(text, day_first)
        if moment.tzinfo:
            moment = moment.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return ""
    if moment.year in _HIJRI_YEARS:  # by mean months, which is right to about two days
        days = round((12 * (moment.year - 1) + moment.month - 1) * 29.530588) + moment.day - 1
        moment = datetime(622, 7, 19, moment.hour, moment.minute) + timedelta(days)
    return moment.isoformat(" ", "seconds").removesuffix(" 00:00:00") if moment.year > 1800 else ""


def _moment(text: str, day_first: bool) -> datetime:
    if re.fullmatch(r"\d{5}(\.\d+)?", text):  # Excel's day number
        return datetime(1899, 12, 30) + timedelta(float(text))
    if re.fullmatch(r"(\d{9,10}|\d{13})(\.\d+)?", text):  # Unix time, in seconds or milliseconds
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    if re.fullmatch(r"\d{4}-\d\d-\d\d([ T][\d:.]+(Z|[+-][\d:]+)?)?", text) and text[11:13].isdecimal():
        return datetime.fromisoformat(text)  # the usual case, at a hundredth of dateutil's cost
    day_first = day_first and not _YEAR_FIRST.search(text)
    return parser.parse(text, default=datetime(1, 1, 1), dayfirst=day_first)
