"""The Arabic script: its letters, the marks that carry no meaning, and the letters that only look alike."""

import re
import unicodedata

LETTERS = "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي"
CHARACTERS_JUDGED = 400  # for whether a text is Arabic

# Literal characters, so that these patterns mean the same to `re` and to the tokenizer's Oniguruma.
MARKS = (
    "["
    "\u0610-\u061a\u064b-\u065f\u0670"  # diacritics and honorific signs
    "\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed\u08d3-\u08e1\u08e3-\u08ff"  # Quranic marks
    "\u0640"  # tatweel
    "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # direction marks
    "\u00ad\u200b-\u200d\u2060\ufe00-\ufe0f\ufeff"  # marks without width
    "]"
)

# What Persian, Urdu, Kurdish and Pashto keyboards, PDFs and OCR give for an Arabic letter or digit.
# Letters for other sounds, as in the names ڨابس and پاريس, are no look-alikes.
PERSIAN_YEH = "\u06cc"
LOOK_ALIKES = {
    "ي": PERSIAN_YEH + "\u06cd\u06d0\u06d2",
    "ئ": "\u06d3",
    "ك": "\u06a9\u06aa",
    "ه": "\u06be\u06c1\u06d5",
    "ة": "\u06c0\u06c2\u06c3",
    "ن": "\u06ba",
    "ا": "\u0671",
    "أ": "\u0672",
    "إ": "\u0673",
    ".": "\u06d4",
    **{chr(0x660 + digit): chr(0x6F0 + digit) for digit in range(10)},
}

# At a word's end the Persian yeh stands for both ي and ى. These words end in ى.
_NOUNS_IN_MAQSURA = """
    أخرى اخرى أدنى ادنى أعلى اعلى أقصى اقصى أقوى أغلى أغنى أحلى أسمى أرقى أولى اولى كبرى صغرى وسطى عظمى قصوى
    أذى أسرى أضحى أفعى أنثى أعمى أحرى إحدى احدى أحدى جدوى جرحى حلوى حمى خطى دعاوى دعوى دمى ذكرى رؤى رشاوى
    شتى شكاوى شكوى شورى صدى ضحى عدوى غرقى فتى فتاوى فتوى فحوى فصحى فوضى قتلى قدامى قرى قصارى قوى مأوى مبنى
    متوفى مثوى محتوى مدى مرأى مرضى مرمى مستشفى مستوى مستوحى مسعى مسمى مشفى مصلى مغزى مفدى مقتضى مقهى ملتقى
    ملهى ممشى منأى منتدى منتهى منحى منفى موتى موسيقى موفى مولى نصارى يتامى يسرى هدى هوى
    ديالى جمادى جنوى رضوى سقطرى سلمى سلوى عيسى لبنى مجتبى مرتضى مصطفى مقتدى موسى نجوى نزوى نينوى يحيى
"""
_OTHERS_IN_MAQSURA = """
    إلى الى على حتى لدى متى سوى عسى معنى بمعنى مجرى ليلى بشرى منى غنى الكلى البنى
    أبدى أبقى أتى أتمنى أثنى أجرى اجرى أخشى أخفى أدى ادى أدلى أرى أرسى أعطى أفضى ألغى ألقى القى أمضى أنهى
    أهدى أودى أوصى احتفى احتوى اختفى ادعى ارتدى ارتقى استدعى استولى اشترى اشتكى اعتدى اكتفى التقى انتهى
    تبقى تبنى تتبنى تتجلى تتحدى تتخطى تتخلى تتصدى تتعدى تتلقى تتماشى تتوالى تتولى تحظى تخشى تخلى تدعى ترى
    ترعى تسعى تسمى تصدى تعالى تلقى تمنى تنحى تنسى تولى جرى رأى رعى روى سعى صلى طغى عانى قضى كفى لاقى مضى
    نتمنى نرى نسعى نعى نفى ننسى يبقى يتبقى يتبنى يتجلى يتحدى يتخطى يتخلى يتسنى يتصدى يتعافى يتعدى يتقاضى
    يتلقى يتماشى يتمنى يتنافى يتولى يحظى يخشى يدعى يرى يرعى يرقى يسعى يسمى يلقى ينسى
    انهى الغى اعطى ابدى
"""


def _stems(words: str) -> str:
    return "|".join(word[:-1] for word in words.split())


# Matches such a word up to its last letter, once every Persian yeh before that letter has become ي.
BEFORE_MAQSURA = (
    rf"\b(?=\w+{PERSIAN_YEH}\b)(?!(?:واد|فاد|وال|فرع|فصل|وصل).\b)[وف]?"  # but وادي is not و with ادى
    rf"(?:(?:[بك]?ال|لل|[بلك])?(?:{_stems(_NOUNS_IN_MAQSURA)})|س?(?:{_stems(_OTHERS_IN_MAQSURA)}))"
    rf"(?={PERSIAN_YEH}\b)"
)
_BEFORE_ALI = "بن|ابن|آل|أبو|ابو|محمد|أحمد|حسين|الدكتور|المهندس|السيد|الشيخ|الأمير|الإمام|اللواء"
_THE_NAME_ALI = rf"\b(?:(?:{_BEFORE_ALI}) عل{PERSIAN_YEH}\b|عل{PERSIAN_YEH}(?= (?:بن|عبد ?الله|خامنئ.)\b))"

_MARKS = re.compile(MARKS)
_TO_ARABIC = {other: letter for letter, others in LOOK_ALIKES.items() for other in others}
_LOOK_ALIKE = re.compile(f"[{''.join(LOOK_ALIKES.values())}]")
_BUT_FINAL_YEH = re.compile(rf"{_LOOK_ALIKE.pattern}(?<!{PERSIAN_YEH}\b)")
_ARABIC_WORD, _FOREIGN_WORD = re.compile(f"[{LETTERS}]+"), re.compile(rf"[^\W\d_{LETTERS}]+")
_ANY_FORM = re.compile(f"[{LETTERS}\ufb50-\ufdfb\ufe80-\ufefc]")
_MOJIBAKE = re.compile(
    "[طظØÙ][^\\x00-\\x7fء-ي]"  # UTF-8 opened as Windows-1256 or -1252: two characters for each letter
    "|[À-ÿ]{3,}"  # Windows-1256 opened as Windows-1252
)
_SOUND_SIGNS = re.compile("[ً-ٰٟ،؛؟«»”“…\xa0]")  # these follow ط and ظ in sound text too


def has_arabic(text: str) -> bool:
    """Whether there is any Arabic letter, be it in a presentation form."""
    return bool(_ANY_FORM.search(text))


def is_mostly_arabic(text: str) -> bool:
    """Judge cleaned text by its start. Latin names are common in Arabic news, but not three words in four."""
    start = text[:CHARACTERS_JUDGED]
    return 3 * len(_ARABIC_WORD.findall(start)) > len(_FOREIGN_WORD.findall(start))


def is_garbled(text: str) -> bool:
    """Whether mojibake makes up over a third of the first non-ASCII characters of raw text."""
    sample = _SOUND_SIGNS.sub("", text[:CHARACTERS_JUDGED])
    garbled = sum(map(len, _MOJIBAKE.findall(sample)))
    return garbled >= 8 and 3 * garbled > len(sample) - len(sample.encode("ascii", "ignore"))


def normalize(text: str) -> str:
    """Apply NFKC, remove marks and replace look-alike letters. Spelling and case are kept."""
    text = unicodedata.normalize("NFKC", text)
    if PERSIAN_YEH in text:
        text = text.replace(PERSIAN_YEH + "\u0654", "ئ")
    text, removed = _MARKS.subn("", text)
    if removed:  # a mark may have stood between two characters that compose
        text = unicodedata.normalize("NFKC", text)
    return _with_arabic_letters(text) if _LOOK_ALIKE.search(text) else text


def without_certain_yeh(text: str) -> str:
    """Where a text has ى but no ي, every Persian yeh is ي. The longer the text, the surer that is."""
    if PERSIAN_YEH in text and "ى" in text and "ي" not in text:
        return text.replace(PERSIAN_YEH, "ي")
    return text


def _with_arabic_letters(text: str) -> str:
    text = _BUT_FINAL_YEH.sub(lambda other: _TO_ARABIC[other[0]], without_certain_yeh(text))
    if PERSIAN_YEH in text:  # these two patterns are compiled only when a text needs them
        text = re.sub(_THE_NAME_ALI, lambda name: name[0][:-1] + "ي", text)
        text = re.sub(f"({BEFORE_MAQSURA}).", r"\1ى", text)
    return text.replace(PERSIAN_YEH, "ي")
