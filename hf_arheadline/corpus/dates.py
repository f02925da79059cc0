"""Read dates, in a column or in a page. A date needs its day, month and year: no part is ever guessed.

Times stay as the clock showed them, so that a story keeps its local day.
"""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from ..writing.arabic import normalize
from .months import HIJRI, with_month_numbers

logger = logging.getLogger(__name__)

MAX_CELL_CHARACTERS = 120
MAX_TEXT_CHARACTERS = 1000
_YEARS, _HIJRI_YEARS = range(1800, 2200), range(1300, 1600)
_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩", "0123456789")

_TIME = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?(?!\d)"
    r"(?: ?(?:(?P<pm>p\.?m|م|مساءا?|ظهرا|عصرا)|(?P<am>a\.?m|ص|صباحا|فجرا))\b\.?)?"
    r"(?: ?(?:gmt|utc)?[+-]\d\d:?\d\d(?![\d/.-])| ?(?:gmt|utc|[a-z]{1,2}[sd]t|z)\b)?",
    re.IGNORECASE,
)
_MONTH = r"<(?P<month>\d+)>(?:[ /()-]*+<(?P=month)>)?"  # perhaps twice, as in آب/أغسطس
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_GAP = r"(?:[ ,،./()-]|\b(?:of|من|شهر|سنه|عام|لعام)\b)*+"
_SIGN = r" ?(?P<sign>[/.\\-]) ?"
_WHOLE_DATES = [
    re.compile(rf"(?<![\d<]){pattern}(?!\d)")
    for pattern in (
        rf"(?P<year>\d{{4}}){_SIGN}(?P<month>\d\d?) ?(?P=sign) ?(?P<day>\d\d?)",
        rf"(?P<first>\d\d?){_SIGN}(?P<second>\d\d?) ?(?P=sign) ?(?P<year>\d{{4}})",
        rf"{_DAY}{_GAP}{_MONTH}{_GAP}(?P<year>\d{{4}})",
        rf"{_MONTH}{_GAP}{_DAY}\b{_GAP}(?P<year>\d{{4}})",
        rf"(?P<year>\d{{4}}){_GAP}{_MONTH}{_GAP}{_DAY}",
        # These shorter forms count only where the text holds no other number.
        r"^\D*+(?P<year>\d{4})(?P<sign>[ _]?)(?P<month>\d\d)(?P=sign)(?P<day>\d\d)(?:\.0)?\D*+$",
        rf"^\D*+(?P<first>\d\d?){_SIGN}(?P<second>\d\d?)(?P=sign)(?P<year>\d\d)[ ,]*+$",
        rf"^\D*+{_DAY}{_GAP}{_MONTH}{_GAP}(?P<year>\d\d)[ ,]*+$",
    )
]
_COMPACT_TIME = re.compile(r"^((?:19|20)\d{6})T?(\d\d)(\d\d)(\d\d)?(?!\d)")  # as in NITF: 20231007T103000
_DAY_AND_MONTH = re.compile(r"(?<![\d/.:-])(\d\d?) ?[/.-] ?(\d\d?) ?[/.-] ?\d\d")


def parse_dates(texts: Sequence[str]) -> list[str]:
    """Return each date in ISO form, which sorts by time, or "" where it cannot be read."""
    plain = {text: _plain(text.strip()[:MAX_CELL_CHARACTERS]) for text in dict.fromkeys(texts)}
    day_first = _is_day_first(list(plain.values()))
    parsed = {text: _parse(value, day_first) for text, value in plain.items()}
    if unread := [text for text in texts if text.strip() and not parsed[text]]:
        logger.warning("%d date(s) cannot be read, such as %r; they count as missing", len(unread), unread[0])
    return [parsed[text] for text in texts]


def date_in(text: str) -> str:
    """The first day that running text names, in ISO form, or "". It is read day first if it can be."""
    day = _day(_TIME.sub(" ", _plain(text[:MAX_TEXT_CHARACTERS])), day_first=True)
    return day.isoformat() if day else ""


def _plain(text: str) -> str:
    text = " ".join((text if text.isascii() else normalize(text).translate(_DIGITS)).split())
    return _COMPACT_TIME.sub(lambda at: f"{at[1]} {at[2]}:{at[3]}:{at[4] or '00'}", text)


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
    if re.fullmatch(r"\d{5}(\.\d+)?", text):  # Excel's day number
        moment = datetime(1899, 12, 30) + timedelta(seconds=round(float(text) * 86400))
    elif re.fullmatch(r"(\d{9,10}|\d{13})(\.\d+)?", text):  # Unix time, in seconds or milliseconds
        moment = datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    # Without its time, a day recurs in many rows and is read once.
    elif day := _day(_TIME.sub(" ", text), day_first):
        moment = datetime.combine(day, _time(text))
    else:
        return ""
    return moment.replace(tzinfo=None).isoformat(" ", "seconds").removesuffix(" 00:00:00")


def _time(text: str) -> time:
    if clock := _TIME.search(text):
        hour = int(clock["hour"])
        if clock["pm"] or clock["am"]:
            hour = hour % 12 + 12 * bool(clock["pm"]) if hour <= 12 else hour
        with suppress(ValueError):
            return time(hour, int(clock["minute"]), int(clock["second"] or 0))
    return time()


@lru_cache(1 << 16)
def _day(text: str, day_first: bool) -> date | None:
    """The first whole date. Beside a Hijri date the Gregorian one wins, since moon sightings differ."""
    if re.search(r"[^\W\d]{2}|[تك]\d", text):
        text = with_month_numbers(text)
    found = min(_dates(text, day_first), default=None)
    return found[2] if found else None


def _dates(text: str, day_first: bool) -> Iterator[tuple[bool, int, date]]:
    """Yield whether each date is Hijri, where it stands, and its day."""
    for match in (match for pattern in _WHOLE_DATES for match in pattern.finditer(text)):
        parts, year = match.groupdict(), int(match["year"])
        if "first" in parts:
            day, month = int(parts["first"]), int(parts["second"])
            if month > 12 or (day <= 12 and not day_first):
                day, month = month, day
        else:
            day, month = int(parts["day"]), int(parts["month"])
        if len(match["year"]) == 2:
            year = datetime.strptime(match["year"], "%y").year
        with suppress(ValueError, OverflowError):  # no such day
            if year in _YEARS:
                yield False, match.start(), date(year, month, day)
            elif year in _HIJRI_YEARS and (month > HIJRI or "<" not in match[0]):
                yield True, match.start(), _from_hijri(year, month % HIJRI, day)


def _from_hijri(year: int, month: int, day: int) -> date:
    """By the Umm al-Qura calendar. Other countries may give 30 days to one of its months of 29."""
    from hijridate import Hijri

    if not 1 <= day <= 30:
        raise ValueError(day)
    return date(*Hijri(year, month, 1).to_gregorian().datetuple()) + timedelta(day - 1)
