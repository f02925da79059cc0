"""Turn raw text into what a model reads. Training and inference both come through here."""

import html
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator
from hashlib import blake2b

# Literal characters, so that the class means the same to `re` and to the tokenizer's Oniguruma.
MARKS = (
    "["
    "\u0610-\u061a\u064b-\u065f\u0670"  # diacritics and honorific signs
    "\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed\u08d3-\u08e1\u08e3-\u08ff"  # Quranic marks
    "\u0640"  # tatweel
    "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # direction marks
    "\u00ad\u200b-\u200d\u2060\ufe00-\ufe0f\ufeff"  # marks without width
    "]"
)
_MARKS = re.compile(MARKS)
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff]")
_TATWEEL_AS_DASH = re.compile(r"ـ(?<!\Sـ)ـ*+(?=\s)")
_HASHTAG = re.compile(r"#(?<!##)#*+(\w*[^\W\d_]\w*)")
_SENTENCE_END = re.compile(r"[.!?؟](?<!\b\w\.)(?<!\.\.) ")  # not after an initial or an ellipsis
_LINK_TO_SELF = re.compile(r"رابط (?:الخبر|المقال|الموضوع)[^:.\n]{0,30}:.*")  # it spells out the headline

# A script that is never closed runs to the end, as in a browser.
_TAG = r"<(?is:(?:script|style)\b[^<>]*+>.*?(?:</(?:script|style)>|\Z)|!--.*?(?:-->|\Z)|[/!]?[a-z][^<>]*+>)"
_MARKUP = re.compile(_TAG)
_LINE_TAG = re.compile(r"</?(?:p|br|div|li|tr|td|h[1-6]|blockquote|figcaption|section)\b", re.IGNORECASE)

# Text is cleaned a block at a time: about 300 characters, then on to the end of the sentence.
_RUN = rf"(?:[^<]{{1,100}}+|{_TAG}|<)"
_REST_OF_SENTENCE = rf"(?:[^<\n.!?؟]{{1,100}}+|{_TAG}|<|\.\.+|(?<=\b\w)\.|[.!?؟](?!\s))"
_BLOCK = re.compile(rf"{_RUN}{{1,3}}+{_REST_OF_SENTENCE}{{0,40}}+[^<\s]*+")

# A byline is made of names. A reporting verb or a particle shows that the story has begun.
_VERB = (
    "(?:قال|أكد|اكد|أعلن|اعلن|كشف|أوضح|صرح|ذكر|أفاد|أشار|نفى|نف|دعا|دع|حذر|طالب|أعرب|وقع|قرر|شهد|عقد|بحث"
    "|التقى|استقبل|أصدر|أطلق|افتتح|بدأ|سجل|حقق|ارتفع|تراجع|قتل|فاز|يقول|تقول)ت?"
)
_PARTICLE = "(?:في|من|على|إلى|الى|عن|مع|أن|إن|ان|لا|لم|لن|هل|بين|بعد|ضد|الذي|التي|وهو|وهي)"
_WORD = rf"(?!(?:{_VERB}|{_PARTICLE})\b)[^\W\d_]++\.?"
_NAME = rf"[«\"]?{_WORD}(?:[,،]? {_WORD}){{0,4}}[»\"]?"
_DASH = r"(?: [-–—]+ ?|[-–—]+ )"
_NAMES = rf"{_NAME}(?:{_DASH}{_NAME}){{1,3}}"
_AGENCY = rf"(?:{_NAME} ?)?\([^\d()]{{2,20}}\)"
_BYLINE = re.compile(
    "(?:"
    rf"{_NAMES} ?:(?!\d)"  # writer - paper - city:
    rf"|{_NAMES}(?: \d[\w /]{{0,15}})?(?: ?\([^()]{{1,40}}\))?(?<!\.)$"  # the same, on a line of its own
    rf"|{_NAMES} ?\((?:تصوير|عدسة)[^()]{{1,40}}\)"  # with a photographer's credit
    rf"|{_NAME}(?: ?[-–] ?{_NAME}){{2,3}} ?:(?!\d)"  # writer-paper-city: (one bare hyphen may be in a name)
    rf"|{_AGENCY} ?(?:--+|[-–—](?!.{{0,60}}[-–—]))"  # city (agency) --, but not an aside between dashes
    rf"|(?:{_NAME}-{_NAME}|{_AGENCY}) ?[-–—:] ?(?={_VERB} )"  # paper-city: said
    rf"|{_NAME}{_DASH}(?:وكالات|الوكالات|متابعات)\b(?! ال)"  # city - wires
    rf"|{_NAME}(?:{_DASH}{_WORD})?{_DASH}(?={_VERB} )"  # city - agency - said
    rf"|(?:بقلم ?[:/]?|(?:كتب|كتبت|إعداد) ?[:/]) ?{_NAME}(?: ?:|$)"  # by writer
    ") ?"
)


def normalize(text: str) -> str:
    """Apply NFKC and remove marks. Spelling and case are kept."""
    text, removed = _MARKS.subn("", unicodedata.normalize("NFKC", text))
    # A mark may have stood between two characters that compose.
    return unicodedata.normalize("NFKC", text) if removed else text


def clean_headline(text: str) -> str:
    return " ".join(_plain_text(text).split())


def clean_article(text: str, boilerplate: Container[str] = frozenset()) -> str:
    """Return the story on one line, without markup, byline or the sentences hashed in `boilerplate`."""
    return " ".join(story_sentences(split_sentences(text), boilerplate))


def split_sentences(text: str) -> Iterator[str]:
    """Yield the lines and sentences of raw text as plain text, lazily."""
    for block in _BLOCK.finditer(text):
        plain = _LINK_TO_SELF.sub("", _plain_text(block[0]))
        for line in _SENTENCE_END.sub(lambda end: end[0] + "\n", plain).splitlines():
            if words := line.split():
                yield " ".join(words)


def story_sentences(sentences: Iterable[str], boilerplate: Container[str]) -> Iterator[str]:
    """Leave out boilerplate, and the bylines that stand before the story."""
    begun = False
    for sentence in sentences:
        while not begun and (byline := _BYLINE.match(sentence)):
            sentence = sentence[byline.end() :]
        if sentence and not (boilerplate and sentence_hash(sentence) in boilerplate):
            begun = True
            yield sentence


def begins_story(text: str) -> bool:
    """Whether the text opens as a news story does, with a byline or a reporting verb."""
    return bool(_BYLINE.match(text) or re.match(f"{_VERB} ", text))


def sentence_hash(sentence: str) -> str:
    """Name a sentence without quoting it. Saved models hold these names, so they must never change."""
    return blake2b(sentence.strip(" .*-").encode(), digest_size=6).hexdigest()


def _plain_text(text: str) -> str:
    for _ in range(2):  # exports often escape their markup once more
        if "<" in text:
            text = _MARKUP.sub(lambda tag: "\n" if _LINE_TAG.match(tag[0]) else "", text)
        text = html.unescape(text)
    text = text.replace("\xa0", " ")  # spares most text the slow path of NFKC
    text = normalize(_CONTROLS.sub(" ", _TATWEEL_AS_DASH.sub("-", text)))
    return _HASHTAG.sub(lambda tag: tag[1].replace("_", " "), text)
