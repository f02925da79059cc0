"""The rules about facts. The articles and headlines are model-written."""

import random

import pytest

from hf_arheadline.writing.controls import Controls
from hf_arheadline.writing.facts import find_problems
from hf_arheadline.writing.guards import Guard
from hf_arheadline.writing.messages import LANGUAGES
from hf_arheadline.writing.names import main_name

# Each article has its sound headlines, and then false ones with the kind and the words of their problem.
CASES = {
    "قتل أحد عشر جنديا وأصيب 37 في انفجار قرب سوق في البصرة. وقال مصدر ببغداد إن المنفذ عمره 25 عاما.": (
        ["مقتل 11 جنديا في البصرة", "11 قتيلا و37 جريحا بتفجير جنوب العراق", "عشرات الجرحى في انفجار"],
        [
            ("مقتل جندي في انفجار", "number", "جندي"),
            ("مقتل عشر جنديا", "number", "مقتل عشر جنديا"),
            ("37 قتيلا في انفجار", "number", "37 قتيلا"),
            ("مقتل 25 شخصا", "number", "مقتل 25 شخصا"),
            ("مقتل 11 طفلا", "number", "مقتل 11 طفلا"),
            ("انفجار قرب سوق في بغداد", "place", "بغداد"),
            ("انفجار قرب سوق في الموصل", "place", "الموصل"),
            ("زلزال قرب سوق في البصرة", "detail", "زلزال"),
            ("بالفيديو.. انفجار في البصرة", "label", "بالفيديو"),
            ("عاجل: انفجار في البصرة", "label", "عاجل"),
            ("مصدر لـCNN: انفجار في البصرة", "outlet", "CNN"),
        ],
    ),
    "أسفر الحادث عن مقتل وإصابة 27 راكبا.": (["مقتل وإصابة 27 راكبا"], [("مقتل 27", "number", "مقتل 27")]),
    "لقي شخص مصرعه وأصيب خمسة آخرون في تصادم.": (["قتيل و5 جرحى في تصادم"], []),
    "بلغ عدد الحجاج 2 371 675 حاجا بزيادة 4%، وأنفق واحد من كل خمسة منهم أكثر من 900 دولار.": (
        ["2.4 مليون حاج", "أكثر من مليوني حاج", "زيادة الحجاج أربعة في المئة", "20% أنفقوا 900 دولار"],
        [
            ("675 حاجا", "number", "675 حاجا"),
            ("2.4 مليار حاج", "number", "2.4 مليار حاج"),
            ("زيادة الحجاج 4", "number", "4"),
            ("خمسة حجاج", "number", "خمسة حجاج"),
            ("إنفاق 900 يورو", "number", "900 يورو"),
            ("إنفاق أقل من 900 دولار", "number", "أقل من 900 دولار"),
            ("وفاة حجاج", "death", "وفاة"),
            ("نقص الحجاج 4%", "opposite", "نقص"),
        ],
    ),
    "نفت وزارة الداخلية مقتل 20 جنديا في هجوم على قاعدة عسكرية، ووصفت الأنباء بأنها كاذبة.": (
        ["الداخلية تنفي مقتل 20 جنديا", "لا صحة لمقتل جنود", "مقتل 20 جنديا.. الداخلية تنفي"],
        [
            ("مقتل 20 جنديا في هجوم", "denial", "مقتل"),
            ("مقتل 20 جنديا دون هجوم", "denial", "مقتل"),
            ("هجوم على قاعدة عسكرية", "denial", "هجوم"),
            ("وزارة الدفاع تنفي الأنباء", "detail", "الدفاع"),
        ],
    ),
    "أعلنت الحكومة أنها لن ترفع أسعار الخبز ولن تفرض ضرائب، وقررت زيادة الأجور.": (
        ["الحكومة: لن نرفع أسعار الخبز", "لا ضرائب جديدة", "الحكومة تزيد الأجور"],
        [
            ("الحكومة ترفع أسعار الخبز", "denial", "ترفع"),
            ("لن ترفع الأسعار تفرض ضرائب", "denial", "تفرض"),
        ],
    ),
    "نجا محافظ عدن من محاولة اغتيال بعبوة ناسفة.": (
        ["محافظ عدن ينجو"],
        [("اغتيال محافظ عدن", "denial", "اغتيال")],
    ),
    "برأت المحكمة النائب السابق فهد المطيري من تهمة الاختلاس.": (
        ["براءة المطيري"],
        [("المحكمة تدين المطيري", "opposite", "تدين"), ("براءة فهد العتيبي", "name", "فهد العتيبي")],
    ),
    "تدرس الحكومة فرض ضريبة على المشروبات، ووافق البرلمان على الموازنة.": (
        ["الحكومة قد تفرض ضريبة", "هل تفرض الحكومة ضريبة؟", "البرلمان يقر الموازنة"],
        [
            ("الحكومة تفرض ضريبة", "certainty", "تفرض"),
            ("البرلمان يعارض الموازنة", "opposite", "يعارض"),
        ],
    ),
    "افتتح نائب رئيس الوزراء عبد الكريم حداد مصنعا.": (
        ["نائب رئيس الوزراء يفتتح مصنعا"],
        [
            ("رئيس الوزراء يفتتح مصنعا", "name", "رئيس الوزراء"),
            ("حداد لم يفتتح المصنع", "denial", "لم يفتتح"),
        ],
    ),
    "فاز الهلال على النصر بثلاثة أهداف مقابل هدف.": (
        ["الهلال يهزم النصر بثلاثية", "النصر يخسر أمام الهلال 1-3"],
        [
            ("النصر يفوز على الهلال", "role", "النصر يفوز على الهلال"),
            ("الهلال يخسر أمام النصر", "opposite", "يخسر"),
        ],
    ),
    "قال مدرب برشلونة تشافي إنه سيرحل نهاية الموسم. وأكد رئيس النادي لابورتا أن البحث عن بديل بدأ.": (
        ["تشافي: سأرحل نهاية الموسم", "لابورتا: بدأنا البحث عن بديل"],
        [("تشافي: البحث عن بديل بدأ", "speaker", "تشافي"), ("غوارديولا يرحل", "name", "غوارديولا")],
    ),
}


@pytest.mark.parametrize(("article", "headline"), [(a, h) for a, (sound, _) in CASES.items() for h in sound])
def test_a_sound_headline_has_no_problem(article, headline):
    assert find_problems(article, headline) == []


@pytest.mark.parametrize(
    ("article", "headline", "kind", "words"),
    [(a, *case) for a, (_, false) in CASES.items() for case in false],
)
def test_a_false_headline_has_its_problem_and_no_guard_accepts_it(article, headline, kind, words):
    assert find_problems(article, headline)[0][:2] == (kind, words)
    assert not Guard([article], Controls(), bool, str).accepts(headline)


def test_a_message_says_what_the_article_has():
    article, headline = "بلغت الكلفة ثلاثة ملايين دولار.", "الكلفة 5 ملايين دولار"
    assert [find_problems(article, headline, language)[0].message for language in LANGUAGES] == [
        "The article has «ثلاثة ملايين دولار», not «5 ملايين دولار».",
        "في الخبر «ثلاثة ملايين دولار» لا «5 ملايين دولار».",
    ]


def test_a_label_needs_ground_in_the_article_or_the_editor_s_opening():
    def accepts(article, **controls):
        return Guard([article], Controls(**controls), bool, str).accepts("شاهد.. حريق في مصنع")

    assert not accepts("شاهد السكان بصورة واضحة حريقا في مصنع.")
    assert accepts("أظهر مقطع فيديو حريقا في مصنع.") and accepts("شب حريق في مصنع.", opening="شاهد..")


def test_a_start_fails_once_it_is_false():
    accepts = Guard([next(iter(CASES))], Controls(), bool, str).accepts
    assert accepts("مقتل 11 جنديا في", ended=False) and not accepts("مقتل 37 جنديا في البص", ended=False)


def test_any_jumble_of_words_gets_an_answer_that_points_into_the_headline():
    words = [word for article in CASES for word in article.split()] + [
        "1.",
        "9,9,9",
        "²",
        "%",
        "-",
        "«",
        "(",
        ":",
        "ـ",
        "لل",
        "و",
        "0",
    ]
    chance = random.Random(0)
    for _ in range(1500):
        article, headline = (" ".join(chance.choices(words, k=chance.randrange(most))) for most in (30, 9))
        assert all(problem.words in headline for problem in find_problems(article, headline))


@pytest.mark.parametrize(
    ("article", "headline", "name"),
    [
        ("قال الرئيس الفرنسي إيمانويل ماكرون إنه سيزور لبنان. وأضاف ماكرون أن الزيارة قريبة.", "", "ماكرون"),
        ("وصلت مساعدات من قطر للأردن.", "مساعدات للأردن", "الأردن"),
        ("ارتفعت الأسعار مجددا.", "", None),
    ],
)
def test_the_main_name(article, headline, name):
    assert main_name(article, headline) == name
