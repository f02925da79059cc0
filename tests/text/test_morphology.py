import pytest

from hf_arheadline.text.morphology import patterns, split_affixes


@pytest.mark.parametrize(
    ("token", "parts"),
    [
        ("▁أعلنت", ("▁ا", "علن", "ت")),
        ("▁ويعلن", ("▁وي", "علن", "")),
        ("▁للسعودية", ("▁لل", "سعود", "ية")),
        ("▁سعودي", ("▁", "سعود", "ي")),
        ("▁بنك", ("▁", "بنك", "")),
        ("والي", ("", "وال", "ي")),  # inside a word, nothing is a prefix
        ("▁", ("", "▁", "")),
    ],
)
def test_affixes_are_split_off(token, parts):
    assert split_affixes(token) == parts


def test_weak_verbs_and_verbal_nouns_keep_their_consonants():
    assert patterns("يفوز") == {("فز", "ي_و_")} and patterns("فازت") >= {("فز", "_ا_ت")}
    assert patterns("إطلاق") == {("طلق", "إ__ا_")} and patterns("قتل") == {("قتل", "___")}
