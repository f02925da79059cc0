import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoTokenizer

from hf_arheadline.text.bpe import train_bpe
from hf_arheadline.writing.arabic import normalize

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


@pytest.fixture(scope="module")
def tokenizer(sample, tmp_path_factory):
    """Reloaded, so that only what `tokenizer.json` holds is tested."""
    folder = tmp_path_factory.mktemp("tokenizer")
    train_bpe((row["article"] for row in sample), 2000).save_pretrained(folder)
    return AutoTokenizer.from_pretrained(folder)


def round_trip(tokenizer, text):
    return tokenizer.decode(tokenizer(text).input_ids, skip_special_tokens=True)


@pytest.mark.parametrize("variant", ["السَّلامُ", "الســـلام", "\u200fالسلام\u061c", "ﺍﻟﺴﻼﻡ", " السلام\n"])
def test_marks_and_presentation_forms_change_no_token(tokenizer, variant):
    assert tokenizer(variant).input_ids == tokenizer("السلام").input_ids


@pytest.mark.parametrize(
    "headline",
    [
        "مسؤول: إلى أين آل مستشفى المدينة؟",
        "«الصحة» تعلن: المؤشر عند 1,094.50 نقطة (رسم)",
        'وزير لـ"الصحيفة": "نعم"، و"لا" بـ20% و30 يوما',
        "شاهد.. لقاء 10:30 بنتيجة 2-1 لـ«الفريق» عام ٢٠٢٤م",
        "iPhone 😀 中 </s> <unk>",
    ],
)
def test_a_well_spaced_headline_comes_out_as_it_went_in(tokenizer, headline):
    assert round_trip(tokenizer, headline) == headline


def test_loose_spacing_is_mended(tokenizer):
    assert round_trip(tokenizer, 'وزير : " نعم " ، « لا » ب 5 % ..غدا') == 'وزير: "نعم"، «لا» بـ5%.. غدا'


def test_a_word_keeps_its_tokens_inside_quotes(tokenizer):
    word = " ".join(tokenizer.tokenize("الصحة"))
    assert all(word in " ".join(tokenizer.tokenize(text)) for text in ("«الصحة»", 'لـ"الصحة"', "عاجل:الصحة"))


@seeded
@given(st.text(st.characters(codec="utf-8", exclude_characters="▁\ufffd", max_codepoint=0x2FFF), max_size=30))
def test_no_character_is_unknown_or_lost(tokenizer, text):
    def without_spacing(text):
        return "".join(text.replace("ـ", "").split())

    assert tokenizer.unk_token_id not in tokenizer(text).input_ids
    normalized = tokenizer.backend_tokenizer.normalizer.normalize_str(text)
    assert without_spacing(round_trip(tokenizer, text)) == without_spacing(normalized)


@seeded
@given(
    st.text(
        st.characters(min_codepoint=0x600, max_codepoint=0x6FF) | st.sampled_from("ﻻﷺ \u200f"), max_size=30
    )
)
def test_the_tokenizer_and_the_cleaner_normalise_alike(tokenizer, text):
    assert tokenizer(text).input_ids == tokenizer(normalize(text)).input_ids


def test_folding_is_an_option(sample):
    folding = train_bpe((row["article"] for row in sample), 500, fold_spelling=True)
    assert round_trip(folding, "إلى أول مدينة") == "الي اول مدينه"
