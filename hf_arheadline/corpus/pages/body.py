"""The story's paragraphs. trafilatura finds them, and the rules here mend its two ends."""

import copy
import re

from lxml.html import HtmlElement
from trafilatura import bare_extraction
from trafilatura.settings import Extractor

from ...writing.arabic import normalize
from ..dates import date_in
from ..junk import without_headline
from .clutter import remove_clutter
from .headline import comparable
from .metadata import declared, text_of
from .paragraphs import wrap_bare_text

_READ_ALSO = r"[اإأ]قر[أا](?:ي|وا)? (?:[أا]يض\u064b?ا\u064b?|المزيد|كذلك)"
_POINTER = re.compile(
    rf"\W*(?:{_READ_ALSO}|قد (?:يهمك|يعجبك)|(?:شاهد|طالع)(?:ي|وا)? (?:[أا]يضا|المزيد) ?(?:[:.|]|$)"
    r"|(?:ال)?(?:[أا]خبار|مواضيع|موضوعات|مقالات|روابط) (?:ذات (?:ال)?صلة|(?:ال)?متعلقة|مشابهة) ?(?::|$)"
    r"|الأكثر (?:قراءة|مشاهدة)\W*$|(?:إعلان|مادة إعلانية)\W*$)"
)
_POINTER_AT_END = re.compile(rf"(?<=[.!؟]) ?{_READ_ALSO} ?:.{{0,150}}$")
_NOTICE = re.compile(
    r"الحقوق[ ©]+محفوظة|^©|شروط (?:استخدام|الاستخدام في) الموقع|لا ت?ي?عبر (?:بالضرورة )?عن (?:رأي|وجهة نظر) "
    r"|^\W*(?:تابع(?:وا|نا|ونا)|لمتابعة|انضم(?:وا)?|اشترك(?:وا)?|شارك(?:وا)?|حمل(?:وا)?) .{0,60}"
    r"(?:نشرتنا|قناتنا|تطبيقنا|صفحتنا|النشرة البريدية|Google News|آخر الأخبار|آخر أخبار)"
    r"|^\W*(?:تابع(?:نا|ونا) (?:على|عبر)|(?:الوسوم|وسوم|الكلمات الدالة|كلمات مفتاحية) ?:)"
)
_LEAD_NAME = re.compile(r"(?<![a-z])(?:lead|standfirst|intro|summary|excerpt)(?![a-z])", re.IGNORECASE)
_LEAD_WORDS = 10
_SHORT_WORDS = 12  # the most in a line that only gives a date


def find_body(page: HtmlElement, headline: str, heading: HtmlElement | None) -> str:
    descriptions = declared(page, "og:description", "description")
    place = None if heading is None else list(page.iter()).index(heading)
    page = copy.deepcopy(page)
    heading = None if place is None else list(page.iter())[place]
    wrap_bare_text(page)
    remove_clutter(page, heading)

    lines = [line for line in _extract(page) if comparable(line) != comparable(headline)]
    lines = [_POINTER_AT_END.sub("", line) for line in lines if not _POINTER.match(normalize(line))]
    while lines and _NOTICE.search(normalize(lines[-1])):
        lines.pop()
    while lines and len(lines[0].split()) <= _SHORT_WORDS and date_in(lines[0]) and lines[0][-1] != ".":
        lines.pop(0)
    if lines and heading is not None:
        lines = _missed_lead(heading, lines, descriptions) + lines
    return "\n".join(without_headline(lines, headline))


def _extract(page: HtmlElement) -> list[str]:
    for heading in page.xpath("//h1"):
        heading.clear(keep_tail=True)
    for precision in (True, False):
        options = Extractor(output_format="python", precision=precision, comments=False, tables=not precision)
        options.min_extracted_size = 50  # below it, trafilatura falls back on all the page's text
        found = bare_extraction(copy.deepcopy(page), options=options)
        lines = [
            " ".join(line.strip(" |").split()) for line in (getattr(found, "text", "") or "").splitlines()
        ]
        if sum(map(len, lines)) > 80:
            break
    return [line for line in lines if re.search(r"\w", line)]


def _missed_lead(heading: HtmlElement, lines: list[str], descriptions: list[str]) -> list[str]:
    """Many sites set the first paragraph apart from the rest, and repeat it as the page's description."""
    story, openings = comparable(" ".join(lines)), [comparable(text)[:50] for text in descriptions]
    for block in heading.xpath("following::*[self::p or self::div or self::h2][not(.//p|.//div)]")[:50]:
        text = text_of(block)
        if len(text.split()) < _LEAD_WORDS:
            continue
        if comparable(text)[:60] in story:
            break
        names = " ".join(block.xpath("(.|..)/@class"))
        if _LEAD_NAME.search(names) or any(
            len(start) > 30 and start in comparable(text) for start in openings
        ):
            return [text]
    return []
