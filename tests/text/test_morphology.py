import pytest

from hf_arheadline.text.morphology import split_affixes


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
