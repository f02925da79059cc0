import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Regex, normalizers

from hf_arheadline.writing import cleaning
from hf_arheadline.writing.cleaning import MARKS, clean_article, clean_headline, normalize, sentence_hash

STORY = "افتتحت البلدية حديقة جديدة في الحي الشرقي."
PIECES = [*"ابأؤةىe1 .\n-:#_<>&ﻻ\u064e\u0654\u0301\u0640\u200d\ufe70", "<p>", "&amp;", "قال ", STORY, " - "]
texts = st.lists(st.sampled_from(PIECES), max_size=150).map("".join)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@pytest.mark.parametrize(
    "spelling",
    ["مَسْؤُول", "مســؤول", "\u2067مسؤول\u2069", "مس\u00adؤ\u061cول", "ﻣﺴﺆﻭﻝ", "مسو\u0654ول", "مسؤول\u06d6"],
)
def test_equivalent_spellings_are_equal(spelling):
    assert normalize(spelling) == "مسؤول"


def test_spelling_and_case_are_kept():
    text = "أ إ آ ا ؤ ئ ء ة ه ى ي iPhone ٢٠٢٤"
    assert normalize(text) == text


@seeded
@given(st.one_of(texts, st.text()))
def test_normalize_is_idempotent(text):
    assert normalize(normalize(text)) == normalize(text)


def test_marks_mean_the_same_to_the_tokenizer():
    text = "".join(chr(code) for code in range(1, 0x10000) if not 0xD800 <= code <= 0xDFFF)
    assert normalizers.Replace(Regex(MARKS), "").normalize_str(text) == re.sub(MARKS, "", text)


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("<p>خبر <b>عاج</b>ل</p><p>ثان</p>", "خبر عاجل ثان"),
        ("&lt;p&gt;&amp;quot;خبر&amp;quot;&nbsp;جديد&lt;/p&gt;", '"خبر" جديد'),
        ("قبل<script>if (a < b) go()</script> بعد<!-- تعليق -->", "قبل بعد"),
        ("النمو < 3 والتضخم > 5", "النمو < 3 والتضخم > 5"),
        ("فوز #نادي_المدينة و#النسور بالمركز #1", "فوز نادي المدينة والنسور بالمركز #1"),
        (" سطر\r\n\tآخر\x00\ud800 ", "سطر آخر"),
    ],
)
def test_markup_goes_and_text_stays(raw, clean):
    assert clean_headline(raw) == clean
    assert clean_article(raw) == clean


@pytest.mark.parametrize(
    "byline",
    [
        "سالم النجار- الصباح- جدة: ",
        "سالم النجار-الصباح-جدة: ",
        "الصباح-جدة: ",
        "سالم النجار – صوت البلد\n",
        "الصباح ـ جدة\n\n",
        "صوت البلد – تونس (تصوير: سالم النجار) ",
        "صوت البلد – متابعات ",
        "عمان، الأردن (ABC)-- ",
        "بيروت (وكالة البلد) - ",
        "القاهرة - ",
        "بقلم: د. سالم النجار\n",
        "<p>الصباح - جدة</p><p>كتب: سالم النجار</p>",
    ],
)
def test_bylines_are_removed(byline):
    assert clean_article(byline + STORY) == STORY


@pytest.mark.parametrize(
    "lead",
    [
        "قال الوزير: المشروع يبدأ غدا.",
        "الرياض تستضيف معرضا للكتاب.",
        "وزير النقل: القطار جاهز.",
        "مدرب سان-جيرمان: سنفوز غدا.",
        "رئيس الاتحاد الدولي (فيفا): سنعاقب المخالفين.",
        "الاتحاد الدولي (فيفا) - أعلى هيئة كروية - يجتمع غدا.",
        "أكد المنتدى العربي - الصيني: التجارة تنمو.",
        "الأمير - حفظه الله - استقبل الوفد.",
        "مباراة النسور - الصقور 20:30 مساء.",
        "كتب الشاعر قصيدة جديدة",
        "هدف يقود سان-جيرمان للفوز",
    ],
)
def test_real_leads_are_kept(lead):
    assert clean_article(f"{lead}\n{STORY}") == f"{lead} {STORY}"


def test_boilerplate_goes_wherever_it_stands():
    boilerplate = {sentence_hash("حمل تطبيقنا الآن.")}
    raw = f"حمّل تطبيقنا الآن\nالصباح - جدة\n{STORY} حمل تطبيقنا الآن. {STORY}"
    assert clean_article(raw, boilerplate) == f"{STORY} {STORY}"


def test_a_link_that_spells_out_the_headline_goes():
    assert clean_article(f"{STORY} رابط الخبر في الموقع: بالصور.. حديقة جديدة") == STORY


def test_hashes_in_saved_models_stay_valid():
    assert sentence_hash("حمل تطبيقنا الآن.") == "e8881465f2fd"  # from `b2sum -l 48`


@seeded
@given(st.lists(st.sampled_from(["كلمة", "رقم.", "1,094.50", "د.", "لماذا؟", "س" * 150]), max_size=900))
def test_plain_text_of_any_length_is_unchanged(words):
    assert clean_article(" ".join(words)) == " ".join(words)


@pytest.mark.parametrize("unit", [f"{STORY} ", "كلمة ", "<b>كلمة</b> "])
def test_the_first_sentence_costs_only_the_start(monkeypatch, unit):
    read = []
    monkeypatch.setattr(cleaning, "normalize", lambda text: read.append(len(text)) or text)
    assert next(cleaning.split_sentences(unit * 100_000)).startswith((STORY, "كلمة كلمة"))
    assert sum(read) < 5000
