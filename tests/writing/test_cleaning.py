import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Regex, normalizers

from hf_arheadline.text.normalization import build_normalizer
from hf_arheadline.writing import cleaning
from hf_arheadline.writing.arabic import MARKS, has_arabic, is_mostly_arabic, normalize
from hf_arheadline.writing.cleaning import clean_article, clean_headline, sentence_hash

STORY = "افتتحت البلدية حديقة جديدة في الحي الشرقي."
PIECES = [
    *"ابأؤةىe1 .\n-:#_<>&ﻻ\u064e\u0654\u0301\u0640\u200d\ufe70\u06cc\u06d5",
    "<p>",
    "&amp;",
    "قال ",
    STORY,
    " - ",
]
texts = st.lists(st.sampled_from(PIECES), max_size=150).map("".join)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@pytest.mark.parametrize(
    "spelling",
    ["مَسْؤُول", "مســؤول", "\u2067مسؤول\u2069", "مس\u00adؤ\u061cول", "ﻣﺴﺆﻭﻝ", "مسو\u0654ول", "مسؤول\u06d6"],
)
def test_equivalent_spellings_are_equal(spelling):
    assert normalize(spelling) == "مسؤول"


SPELT_RIGHTLY = "التقى رئيس البلدية في المستشفى الكبير وفدا من وادي موسى، وسيبقى على طلب الأهالي إلى 2030"


@pytest.mark.parametrize("keyboard", ["يك یک", "يىك ییک", "ى ی", "يىكهة ییکھۃ", "يك ېڪ", "اه ٱہ"])
def test_look_alike_letters_become_arabic(keyboard):
    typed = SPELT_RIGHTLY.translate(str.maketrans(*keyboard.split()))
    assert clean_article(typed) == SPELT_RIGHTLY
    assert build_normalizer().normalize_str(typed) == SPELT_RIGHTLY


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("أثنی الدکتور علی علی علی بن سالم", "أثنى الدكتور علي على علي بن سالم"),
        ("علی يلتقي".replace("ي", "ی") + " على الغداء", "علي يلتقي على الغداء"),
        ("ری\u0654یس ۲۰۲۴", "رئيس ٢٠٢٤"),
        ("ڨابس وپاريس", "ڨابس وپاريس"),
    ],
)
def test_the_persian_yeh_is_read_by_its_context(typed, meant):
    assert normalize(typed) == meant


def test_arabic_is_recognised():
    assert has_arabic("ﻣﺴﺆﻭﻝ") and has_arabic("a ب") and not has_arabic("abc ١٢٣ ،")
    assert is_mostly_arabic("أطلقت Apple هاتف iPhone Pro") and not is_mostly_arabic(
        "The word سلام means peace"
    )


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
        ('[caption id="a" width="300"]<img src="a.jpg"> صورة. قديمة[/caption]خبر [gallery ids="1,2"]', "خبر"),
        (
            "[vc_row][vc_column_text]خبر [B]مهم[/B] [من المصدر] [CNN][/vc_column_text]",
            "خبر مهم [من المصدر] [CNN]",
        ),
        ("---\ntitle: عنوان\n---\n## خبر\n> **مهم** *جديد* _جدا_\n***\n- `بند`", "خبر مهم جديد جدا بند"),
        ("![صورة](a.jpg) قال [وزير النقل](https://example.org/a_(b)) إن 2*3*4", "قال وزير النقل إن 2*3*4"),
        (r"""['خبر\xa0أول', "قال: 'نعم'", None, '\n']""", "خبر أول قال: 'نعم'"),
        (r'["\u062e\u0628\u0631", "\"ثان\""]', 'خبر "ثان"'),
        ('["الوطن"] تنشر الخبر', '["الوطن"] تنشر الخبر'),
        ("[youtube https://example.org/a]خبر [tweet 1234567][YOUTUBE]a1[/YOUTUBE] [G 20]", "خبر [G 20]"),
        ('<p class="wp-caption-text">صورة</p><noscript>فعل</noscript><iframe src=a>بديل</iframe>خبر', "خبر"),
        (r"<![CDATA[خبر_x000D_أول\r\nثان\nفي C:\news]]>", r"خبر أول ثان في C:\news"),
        ("[u'خبر', u'ثان']", "خبر ثان"),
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
        "كابل 25 شوال 1436 هـ الموافق 10 أغسطس 2015 م واس ",
        "وادي الريح 01 ذو القعدة 1436هـ الموافق 16 أغسطس 2015م واس\n",
        "سول في 21 يوليو /قنا/ ",
        "رام الله 23-4-2012 وفا- ",
        "الكويت - 10 - 8 (كونا) -- ",
        "عمان 10 آب (بترا)- ",
        "بكين 3 تشرين الأول/أكتوبر 2023 (شينخوا) ",
        "دمشق-سانا\n",
        "هسبريس من الرباط\n",
        "الرياض، السعودية - ",
        "دبي، الإمارات العربية المتحدة، 5 مارس 2024: ",
        "صحيفة المنارة: ",
        "example.org/news/123\n",
        "<figure><img src=a><figcaption>صورة. من <b>الأرشيف</b></figcaption></figure>",
        "صوت البلد – متابعات.\n",
        "برلين - (د. ب. أ) :",
        "دبي: «الخليج» ",
        "دبي: إيمان سالم\n",
        "أبوظبي سالم النجار: ",
        "لندن- المملكة المتحدة (XNN)-- ",
        "سان فرانسيسكو، الولايات المتحدة الأمريكية (CNN) — ",
        "المنارة نيوز :- ",
        "EXAMPLE.INFO\n",
        "www.example.org | ",
        "https://example.org/77-%D8%AD%D9%85/حديقة-جديدة?a=1\n",
        "المصدر: https://example.org/a\n",
        "تاريخ النشر: السبت 05 مايو 2012 ",
        "2023-10-07 14:30\n",
        "بقلم: د. سالم النجار\n",
        "كتبت- نورهان سالم: ",
        "لندن: «المنارة أونلاين»\n",
        "نشر في: الأحد 12 مارس 2021 - 10:30 ص | آخر تحديث: الأحد 12 مارس 2021 - 11:30 ص\n",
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
        "قمة ترامب - بوتين: اتفاق على وقف إطلاق النار في سوريا.",
        "ترامب - بوتين: اتفق الرئيسان على وقف النار.",
        "شركة أرامكو السعودية (أرامكو) - أعلنت أرباحا قياسية.",
        "سابك - أعلنت أرباحا قياسية.",
        "الأهلي - الزمالك: قمة نارية تحسم لقب الدوري المصري مساء اليوم.",
        "برشلونة - خيتافي: قمة تحسم اللقب.",
        "القاهرة - الرياض: خط جوي جديد.",
        "روسيا - أوكرانيا: أعلن الطرفان هدنة.",
        "واشنطن: لن نسحب قواتنا.",
        "غزة - حماس: لن نقبل الاتفاق.",
        "بغداد - عاصمة العراق - تستضيف القمة.",
        "محمد صلاح - الفرعون المصري - سجل هدفين.",
        "الشرق الأوسط: أزمة مياه جديدة.",
        "رويترز تعتذر عن خبر.",
        "ترامب: «رويترز» تكذب.",
        "25 يناير 2011 شهد بداية الاحتجاجات.",
        "Amazon.com تعلن أرباحها.",
        "بسكرة: وفاة ثلاثة عمال",
        "حسن إبراهيم: خسارة كبيرة.",
        "سالم النجار للمنارة نيوز: مفاجآت تنتظر الجمهور.",
        "سالم النجار ل«سبق»: تم تأجيل المشروع.",
        "أوبك (OPEC) -- قررت خفض الإنتاج.",
        "إسرائيل - غزة: ارتفع عدد القتلى.",
        "الجزائر - المغرب: أعلنت الخارجية قطع العلاقات.",
        "محمد بن سلمان - ماكرون: أكد الجانبان التعاون.",
        "تقرير: ارتفاع الأسعار",
        "تقرير: محمد صلاح يقترب من الرحيل.",
        "كتب: أحمد سالم يصدر روايته.",
        "25 يناير - ذكرى الثورة تمر بهدوء.",
    ],
)
def test_real_leads_are_kept(lead):
    assert clean_article(f"{lead}\n{STORY}") == f"{lead} {STORY}"


@pytest.mark.parametrize("lead", ["لليوم الثالث على التوالي، تتواصل الصيانة.", "يمكن للمزارعين الاقتراض."])
@pytest.mark.parametrize(
    "dateline",
    ["نابلس- ", "طولكرم ـ ", "القدس المحتلة – ", "جنين - وفا - ", "بيت لحم- معا- ", "تونس (وات) - "],
)
def test_a_dateline_goes_whatever_word_follows(dateline, lead):
    assert clean_article(dateline + lead) == lead


def test_a_writer_goes_from_before_a_reporting_verb():
    assert clean_article("كتب: سالم النجار أعلنت البلدية خطتها.") == "أعلنت البلدية خطتها."


def test_a_byline_goes_from_under_a_title_but_not_from_inside_the_story():
    assert clean_article(f"حديقة جديدة\nالرياض - واس: {STORY}") == f"حديقة جديدة {STORY}"
    assert clean_article(f"{STORY}\nالرياض - جدة") == f"{STORY} الرياض - جدة"


def test_boilerplate_that_was_hashed_with_its_address_still_goes():
    promotion = "حمل التطبيق من https://example.org/app"
    assert clean_article(f"{STORY}\n{promotion}", {sentence_hash(promotion)}) == STORY


def test_boilerplate_goes_wherever_it_stands():
    boilerplate = {sentence_hash("حمل تطبيقنا الآن.")}
    raw = f"حمّل تطبيقنا الآن\nالصباح - جدة\n{STORY} حمل تطبيقنا الآن. {STORY}"
    assert clean_article(raw, boilerplate) == f"{STORY} {STORY}"


@pytest.mark.parametrize(
    "link",
    [
        "رابط الخبر في الموقع: بالصور.. حديقة جديدة",
        '<p>The post <a href="a">حديقة جديدة</a> appeared first on <a href="b">المثال</a>.</p>',
        "ظهرت المقالة حديقة جديدة أولاً على المثال.",
    ],
)
def test_a_link_that_spells_out_the_headline_goes(link):
    assert clean_article(f"{STORY} {link}") == STORY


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


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        ("2 371 675", "2,371,675"),
        ("12 000", "12,000"),
        ("12 500", "12 500"),
        ("05 123 456 78", "05 123 456 78"),
    ],
)
def test_a_number_that_is_surely_grouped_by_spaces_gets_commas(number, expected):
    assert clean_article(f"بلغ العدد {number} هذا العام") == f"بلغ العدد {expected} هذا العام"
