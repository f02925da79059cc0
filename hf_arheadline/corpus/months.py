"""The names of months, from dateparser's locales and from hijridate. Both are imported on first use."""

import re
import unicodedata
from functools import cache

HIJRI = 100  # added to the number of a Hijri month

# Egypt and the Gulf, the Levant and Iraq, Algeria and Tunisia, Morocco, Mauritania.
_LOCALES = ("ar", "ar-IQ", "ar-DZ", "ar-MA", "ar-MR", "fr", "en")
_KEYS = "january february march april may june july august september october november december"
_FOLDS = str.maketrans("ةى", "هي")
# One spelling for numbered months, for Hijri months with their epithets, and for the first day.
_SPELLINGS = {
    r"(تشرين|كانون|ربيع|جمادي) ?(?:(?:ال)?اولي?|1)\b": r"\1 الاول",
    r"(تشرين|كانون|ربيع|جمادي) ?(?:(?:ال)?(?:ثاني|اخر)ه?|2)\b": r"\1 الثاني",
    r"\bذ[وي] ?(?:ال)?(قعده|حجه)": r"ذو ال\1",
    r"\b(?:ال)?(محرم|صفر|رجب|شعبان|رمضان|شوال)(?: (?:الحرام|الخير|المبارك|المعظم|المكرم))?": r"\1",
    r"\bغره\b": "1",
}
_OTHER_NAMES = {"ت1": 10, "ت2": 11, "ك1": 12, "ك2": 1, "مايس": 5, "جولاي": 7}


def with_month_numbers(text: str) -> str:
    """Fold spelling and case, and put `<10>` for each name of October and `<109>` for رمضان."""
    numbers, names = _months()
    return names.sub(lambda name: f" <{numbers[name[0]]}> ", _folded(text))


def _folded(text: str) -> str:
    text = re.sub("[\u0300-\u036f\u0653-\u0655]", "", unicodedata.normalize("NFD", text.lower()))
    text = text.translate(_FOLDS)
    for spelling, usual in _SPELLINGS.items():
        text = re.sub(spelling, usual, text)
    return text


@cache
def _months() -> tuple[dict[str, int], re.Pattern[str]]:
    from dateparser.languages.loader import default_loader
    from hijridate import Hijri

    numbers = dict(_OTHER_NAMES)
    for number, key in enumerate(_KEYS.split(), 1):
        for locale in _LOCALES:
            numbers |= {_folded(name): number for name in default_loader.get_locale(locale).info[key]}
        for language in ("ar", "en"):
            numbers[_folded(Hijri(1445, number, 1).month_name(language))] = HIJRI + number
    names = "|".join(map(re.escape, sorted(numbers, key=len, reverse=True)))
    return numbers, re.compile(rf"(?<![^\W\d])(?:{names})(?![^\W\d])")
