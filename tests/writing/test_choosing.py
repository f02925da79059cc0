import math

from hf_arheadline.writing.choosing import best_first, is_doubtful
from hf_arheadline.writing.interfaces import Article, Headline, Verdict

BEAMS = [Headline("a", -0.2, []), Headline("b", -0.3, []), Headline("c", -2.0, [])]


def chosen(usable, wants_all=False):
    """The headlines in their new order, and those that the judge was asked about."""
    asked = []

    def judge(article, texts):
        asked.extend(texts)
        return [Verdict(usable[text], 0.0, []) for text in texts]

    return best_first(judge, Article([], []), BEAMS, wants_all), "".join(asked)


def test_the_judge_and_the_models_score_choose_together():
    headlines, asked = chosen({"a": 0.2, "b": 0.6, "c": 0.7})
    assert ([headline.text for headline in headlines], asked) == (["b", "a", "c"], "abc")
    assert list(map(is_doubtful, headlines)) == [False, True, False]


def test_a_first_beam_that_the_judge_is_sure_of_stands():
    usable = {"a": 0.9, "b": 0.99, "c": 0.1}
    assert chosen(usable)[1] == "a"
    assert [headline.text for headline in chosen(usable, wants_all=True)[0]] == ["a", "b", "c"]


def test_a_confident_first_choice_leaves_the_other_beams_unread():
    beams = iter(BEAMS)
    best_first(lambda _, texts: [Verdict(0.9, 0, [])] * len(texts), Article([], []), beams, wants_all=False)
    assert list(beams) == BEAMS[1:]


def test_a_last_resort_is_doubtful_and_an_empty_headline_is_not():
    assert is_doubtful(Headline("a", -math.inf, [])) and not is_doubtful(Headline("", -math.inf, []))
