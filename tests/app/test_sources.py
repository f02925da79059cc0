from hf_arheadline.app.sources import trace
from hf_arheadline.writing.cleaning import clean_article
from hf_arheadline.writing.guards import new_words


def traced(article, headline, **settings):
    """The article with its lit words in brackets, and the headline as the page gets it."""
    marked = {"summary_text": headline, "new_words": new_words(headline, clean_article(article))}
    desk = trace(article, [marked], settings)
    [result] = desk["headlines"]
    assert "".join(desk["article"]) == article
    assert "".join(piece["text"] for piece in result["pieces"]) == headline
    lit = {piece["source"] for piece in result["pieces"]}
    return "".join(f"[{text}]" if at in lit else text for at, text in enumerate(desk["article"])), result


def test_other_forms_are_traced_and_absent_words_are_not():
    lit, headline = traced("😀 أَعْلَنَتْ وزارة النقل شراء ٤٠ حافلة", "الوزارة تعلن استيراد 40 حافلة")
    assert lit == "😀 [أَعْلَنَتْ] [وزارة] النقل شراء [٤٠] [حافلة]"
    new = {piece["text"]: piece["source"] is not None for piece in headline["pieces"] if piece["new"]}
    assert new == {"الوزارة": True, "تعلن": True, "استيراد": False}
    assert (headline["words"], headline["characters"]) == (5, 29)


def test_a_repeated_word_is_lit_where_the_headline_is():
    lit, _ = traced("المتحف مغلق في الصباح، وقال مدير المتحف في المدينة", "مدير المتحف في المدينة")
    assert lit == "المتحف مغلق في الصباح، وقال [مدير] [المتحف] [في] [المدينة]"


def test_a_particle_is_not_lit_alone():
    assert traced("جرى في الصباح افتتاح متحف المدينة", "متحف في المدينة")[0].count("[") == 2


def test_controls_that_were_given_up_are_named():
    asked = {"style": "question", "required_word": "قِطار"}
    assert traced("خبر", "افتتاح متحف", **asked)[1]["unmet"] == ["style", "required_word"]
    assert traced("خبر", "هل وصل قطار؟", **asked)[1]["unmet"] == []
