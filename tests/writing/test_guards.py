import pytest

from hf_arheadline.writing.controls import CONTROL_TOKENS, Controls, control_ids, style_of
from hf_arheadline.writing.guards import Guard, new_words, overlap, without_stray_marks
from hf_arheadline.writing.known_words import KnownWords

ARTICLE = "قال وزير الطاقة إن سعر الذهب بلغ 1,094.50 دولار في ٢٠٢٤، بزيادة 7 نقاط في نواكشوط."
KNOWN = {"يبلغ", "ارتفاع", "إلى", "ب", "هل"}


def guard(**controls):
    return Guard([ARTICLE], Controls(**controls), KNOWN.__contains__, str)


@pytest.mark.parametrize(
    "headline",
    [
        "الذهب يبلغ 1,094.50 دولار",
        "الذهب يبلغ ١٬٠٩٤٫٥٠ دولار في 2024",
        "ارتفاع الذهب بـ٧ نقاط.",
        "ارتفاع الذهب بنواكشوط",
        'وزير الطاقة: "ارتفاع «الذهب» في نواكشوط"',
    ],
)
def test_a_sound_headline_passes_and_so_does_each_start_of_it(headline):
    assert guard().accepts(headline)
    assert all(guard().accepts(headline[:end].strip(), ended=False) for end in range(1, len(headline)))


@pytest.mark.parametrize(
    "headline",
    [
        "الذهب يبلغ 1,09 دولار",
        "الذهب يبلغ 1,094 دولار",
        "الذهب يبلغ 094.50 دولار",
        "الذهب يبلغ 1,094.5",
        "ارتفاع الذهب ٨ نقاط",
        "ارتفاع الذهب 77 نقاط",
        "ارتفاع الذهب في نواك",  # a word cut short
        "ارتفاع الذهبشوط",  # a splice
        "سعر الذهب يبلغ سعر الذهب",
        "ارتفاع الذهب الذهب",
        "وزير الطاقة: «ارتفاع الذهب",
        "ارتفاع الذهب» في نواكشوط",
        'ارتفاع "الذهب',
        "ارتفاع «» الذهب",
        "ارتفاع الذهب في",
        "«ارتفاع الذهب إلى»",
        "وزير الطاقة:",
        ": ارتفاع الذهب",
        "...",
        "",
    ],
)
def test_a_faulty_headline_fails(headline):
    assert not guard().accepts(headline)


@pytest.mark.parametrize("start", ["الذهب يبلغ 1,08", "الذهب يبلغ 1,09 دو", "الذهبشوط في", "الذهب»"])
def test_a_start_that_cannot_end_well_fails_at_once(start):
    assert not guard().accepts(start, ended=False)


@pytest.mark.parametrize(
    ("controls", "good", "bad"),
    [
        ({"max_words": 3}, "ارتفاع سعر الذهب", "ارتفاع الذهب في نواكشوط"),
        ({"max_characters": 16}, "ارتفاع سعر الذهب", "ارتفاع سعر الطاقة"),
        ({"style": "plain"}, "ارتفاع الذهب", "وزير: ارتفاع الذهب"),
        ({"style": "quotation"}, "وزير: ارتفاع الذهب", "ارتفاع الذهب"),
        ({"style": "question"}, "هل يبلغ الذهب؟", "هل يبلغ؟ الذهب"),
        ({"opening": "عاجل"}, "عاجل: ارتفاع الذهب", "ارتفاع الذهب عاجل"),
        ({"opening": "عاجل:"}, "عاجل: ارتفاع الذهب", "عاجل:"),
        ({"opening": "سعر"}, "سعر الذهب", "سعرالذهب"),
        ({"required_word": "مورِيتانيا"}, "ارتفاع الذهب في موريتانيا", "ارتفاع الذهب"),
        ({"required_word": "ذهب"}, "ارتفاع ذهب نواكشوط", "ارتفاع الذهب"),
        ({"required_word": "2"}, "ارتفاع الذهب 2", "الذهب في 2024"),
    ],
)
def test_each_control_is_judged(controls, good, bad):
    assert guard(**controls).accepts(good) and not guard(**controls).accepts(bad)


@pytest.mark.parametrize(
    "controls",
    [
        {"max_words": 1},
        {"max_characters": "40"},
        {"style": "poem"},
        {"opening": "ﷺ" * 50},
        {"opening": "وزير الطاقة يعلن", "max_words": 3},
        {"opening": "عاجل:", "style": "plain"},
    ],
)
def test_controls_that_cannot_be_met_are_refused(controls):
    with pytest.raises(ValueError):
        Controls(**controls)


def test_a_denial_is_not_dropped():
    article = "قال الوزير إن العقوبات لا تبشر بالخير، وإنه لم يزر موسكو، ولن يقبل ما لم يقبل غيره أو يقبل."
    accepts = Guard([article], Controls(), bool, str).accepts
    assert not accepts("العقوبات تبشر بالخير") and not accepts("الوزير يزر موسكو")
    assert accepts("العقوبات لا تبشر بالخير") and accepts("الوزير يقبل العقوبات")


def test_nobody_dies_who_does_not_in_the_article():
    def accepts(article):
        return Guard([article], Controls(), bool, str).accepts("مقتل 40 في العاصمة")

    assert not accepts("أعلنت وزارة النقل إطلاق 40 حافلة في العاصمة، في مرحلة أولى من الخدمات.")
    assert accepts("لقي 40 شخصا حتفهم في العاصمة.") and accepts("أودى حريق بحياة 40 في العاصمة.")


def test_a_style_follows_from_the_signs():
    headlines = ["الوزير: نعم", "الوزير: هل نفوز؟", "المباراة في 10:30"]
    assert list(map(style_of, headlines)) == ["quotation", "question", "plain"]


def test_control_ids_name_their_tokens():
    tokens = [*CONTROL_TOKENS, "▁ذهب"]
    ids = control_ids(0, "question", 40, [len(CONTROL_TOKENS)])
    assert [tokens[i] for i in ids] == ["<with>", "▁ذهب", "<with>", "<question>", "<14_words>"]


def test_new_words_and_overlap():
    assert new_words("الذهب يبلغ سبع نقاط ويقفز بـ2025 إلى قمة قمة", ARTICLE) == ["ويقفز", "2025", "قمة"]
    assert overlap("أ ب ج", "ب ج د ه: و") == 0.5


def test_known_words_keep_their_saved_form():
    known = KnownWords()
    known.update(f"كلمة{n}" for n in range(1000))
    reopened = KnownWords(known.saved())
    assert all(f"كلمة{n}" in reopened for n in range(1000))
    assert not any(f"أخرى{n}" in reopened for n in range(1000))


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("«الهلال» يهزم «النصر", "«الهلال» يهزم النصر"),
        ("الهلال»: فوز ثمين", "الهلال: فوز ثمين"),
        ('و«الهلال" ( يفوز', "والهلال يفوز"),
        ('قال: "فوز (ثمين)"', 'قال: "فوز (ثمين)"'),
    ],
)
def test_only_marks_without_a_partner_are_dropped(text, mended):
    assert without_stray_marks(text) == mended
