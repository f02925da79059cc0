import pytest

from hf_arheadline.app.sources import trace


def traced(article, headline):
    """The article with its lit words in brackets, and the headline as the page gets it."""
    desk = trace(article, [headline])
    [result] = desk["headlines"]
    assert "".join(desk["article"]) == article
    assert "".join(piece["text"] for piece in result["pieces"]) == headline
    lit = {piece["source"] for piece in result["pieces"]}
    return "".join(f"[{text}]" if at in lit else text for at, text in enumerate(desk["article"])), result


def new(result):
    return [piece["text"] for piece in result["pieces"] if piece["new"]]


def test_other_forms_are_traced_and_absent_words_are_new():
    lit, headline = traced("😀 أَعْلَنَتْ وزارة النقل شراء ٤٠ حافلة", "الوزارة تُعلن عن استيراد 40 حافلة")
    assert lit == "😀 [أَعْلَنَتْ] [وزارة] النقل شراء [٤٠] [حافلة]"
    assert new(headline) == ["استيراد"]
    assert (headline["words"], headline["characters"]) == (6, 33)


def test_a_word_is_not_traced_to_a_name_that_looks_like_it():
    lit, headline = traced("عادت فوزية إلى الرياض مع ثلاثة لاعبين", "فوز الرياضة تعود 3")
    assert lit == "[عادت] فوزية إلى الرياض مع [ثلاثة] لاعبين"
    assert new(headline) == ["فوز", "الرياضة"]


def test_a_repeated_word_is_lit_where_the_headline_is():
    lit, _ = traced("المتحف مغلق في الصباح، وقال مدير المتحف في المدينة", "مدير المتحف في المدينة")
    assert lit == "المتحف مغلق في الصباح، وقال [مدير] [المتحف] [في] [المدينة]"


def test_a_particle_is_not_lit_alone():
    assert traced("جرى في الصباح افتتاح متحف المدينة", "متحف في المدينة")[0].count("[") == 2


@pytest.mark.parametrize("text", ["", " ", "ـ", "ﷺ ½ ²", "بـ2 371 675%", "<b>\u200f"])
def test_any_text_is_cut_into_pieces_that_join_again(text):
    traced(text, text)
