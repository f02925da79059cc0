"""Recognise a "page not found" and its like by their words, since many sites send them with status 200."""

import re

from .headline import comparable

_ERROR_PAGE_WORDS = 100
_SORRY = (
    r"(?:(?:عذرا|عفوا|للأسف|المعذرة|نأسف|نعتذر|[آا]سفون|[أا]وبس"
    r"|oops|sorry|خطأ|خطا|error|40[34]|410|50[023]|٤٠٤) )"
)
_PAGE = r"(?:هذ[اه] )?(?:ال)?(?:صفح[ةه]|رابط|محتوى|مقال[ةه]?|خبر|موضوع|ماد[ةه]) "
_SOUGHT = r"(?:(?:المطلوب[ةه]?|(?:التي|الذي) (?:تبحث\w*|طلبت\w*|تطلب\w*|تحاول\w*|تريد\w*)(?: \w+){0,2}) )?"
_NOT_FOUND = (
    rf"(?:{_PAGE}{_SOUGHT}(?:(?:غير|ليست?|لم [تي]عد) (?:موجود|متاح|متوفر)[ةها]?|مفقود[ةه]?|لا [تي]وجد"
    r"|تم حذفها?|محذوف[ةه]?|غير صحيح[ةه]?) "
    rf"|(?:(?:لم|لا) \w+ (?:من )?|ي?تعذر )(?:العثور على|[إا]يجاد|الوصول [إا]لى) {_PAGE}{_SOUGHT}"
    rf"|(?:(?:لم|لا) (?:نجد|[ني]عثر على|[تي]وجد)|تم حذف) {_PAGE}{_SOUGHT}(?:بهذا \w+ )?"
    r"|(?:page )?not found |page (?:introuvable|non trouvée) )"
)
_MISSING_PAGE = re.compile(rf" {_SORRY}*(?:(?:يبدو [أا]ن|و?لكن|[إا]ن) )?{_NOT_FOUND}")
_ERROR = re.compile(
    rf" {_SORRY}*(?:{_NOT_FOUND}|(?:404|٤٠٤) |حدث خطأ (?:ما |غير متوقع )?|الموقع (?:تحت|قيد) الصيانة "
    r"|(?:لم يتم العثور على|لا [تي]وجد) (?:[أا]ي[ةه]? )?(?:نتائج|شيء) "
    r"|في الخادم |الخدمة غير (?:متوفرة|متاحة) "
    rf"|access denied |forbidden |just a moment )(?:{_SORRY}|(?:حاليا|الآن|على موقعنا|[أا]و تم \w+) )*"
)


def is_error_page(headings: list[str], body: str) -> bool:
    """Stories about outages use these words too, so the message must be a headline or a first sentence."""
    opening = re.split("[.!؟\n]", body, maxsplit=1)[0]
    if any(_ERROR.fullmatch(comparable(heading)) for heading in headings):
        return True
    return len(body.split()) < _ERROR_PAGE_WORDS and bool(_MISSING_PAGE.match(comparable(opening)))
