"""Seeded properties of normalisation and the tokenizer. Those of splits are in corpus/test_preparing.py."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_arheadline.text.bpe import train_bpe
from hf_arheadline.text.normalization import build_normalizer
from hf_arheadline.writing.arabic import normalize
from hf_arheadline.writing.cleaning import clean_article

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)

LETTERS = [chr(code) for code in (*range(0x621, 0x63B), *range(0x641, 0x64B))]
SILENT = "\u064e\u064f\u0650\u0651\u0652\u064b\u0670\u200c\u200d\u200f\u061c\u2067\ufeff\u00ad"
SHAPES = [chr(code) for code in range(0xFE80, 0xFEF5)]
words = st.text(st.sampled_from(LETTERS), min_size=2, max_size=8)
sentences = st.lists(words, min_size=1, max_size=6).map(" ".join)


@st.composite
def two_spellings(draw):
    """A plain sentence, and the same with presentation forms, split hamzas, tatweel and marks."""
    plain, other = draw(sentences), ""
    for letter in plain:
        forms = [shape for shape in SHAPES if unicodedata.normalize("NFKC", shape) == letter]
        stretched = [f"{letter}\u0640\u064e"] if forms else []
        other += draw(st.sampled_from([letter, unicodedata.normalize("NFD", letter), *forms, *stretched]))
        other += draw(st.text(st.sampled_from(SILENT), max_size=2))
    return plain, other


@pytest.fixture(scope="module")
def tokenizer(sample):
    return train_bpe((row["article"] for row in sample[:60]), 600)


@seeded
@given(two_spellings())
def test_equivalent_spellings_are_equal(tokenizer, spellings):
    plain, other = spellings
    assert normalize(other) == plain
    assert clean_article(other) == clean_article(plain)
    assert tokenizer(other).input_ids == tokenizer(plain).input_ids


@seeded
@given(st.text(st.sampled_from([*LETTERS, *SILENT, *SHAPES, *' \u0654«":؟1a']), max_size=30), st.booleans())
def test_the_tokenizers_normaliser_is_idempotent(text, fold_spelling):
    once = (normalizer := build_normalizer(fold_spelling)).normalize_str(text)
    assert normalizer.normalize_str(once) == once


# One letter before a number or a quote is a prefix, which decoding joins to it, so words here are longer.
long_words = words.filter(lambda word: len(word) > 4)
pieces = long_words | st.from_regex(r"[1-9][0-9]{0,2}(\.[0-9])?%?|[A-Za-z]{1,6}", fullmatch=True)
dressed = st.builds(
    str.format, st.sampled_from(["{}", "{}", "«{}»", '"{}"', "({})", "{}،", "{}:", "{}؟"]), pieces
)


@seeded
@given(st.lists(dressed, min_size=1, max_size=10).map(" ".join))
def test_a_well_spaced_headline_survives_the_round_trip(tokenizer, headline):
    assert tokenizer.decode(tokenizer(headline).input_ids, skip_special_tokens=True) == headline
