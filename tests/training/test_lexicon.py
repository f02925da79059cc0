from hf_arheadline.modeling.configuration import PointerConfig
from hf_arheadline.training.forms import learn_forms
from hf_arheadline.training.lexicon import learn_tables

TOKENS = ["<pad>", "<s>", "</s>", "<unk>", "▁أعلن", "▁يعلن", "▁أطلق", "▁يطلق", "▁عاجل", "▁وزير"]
CONFIG = PointerConfig(vocab_size=10, generator_size=6, embedding_rows=40, forms_per_token=2)


def test_a_change_seen_on_one_verb_is_offered_for_another():
    forms = learn_tables(TOKENS, [([4, 9], [9, 5, 2])] * 3, CONFIG)["forms"]
    assert forms[[4, 6, 7, 9]].tolist() == [[4, 5], [6, 7], [7, 0], [9, 0]]


def test_a_change_inside_a_word_is_learnt_too():
    tokens = ["<pad>", "▁فاز", "▁يفوز", "▁قاد", "▁يقود", "▁قائد", "فاز"]
    assert learn_forms(tokens, [([1], [2])] * 3, 3)[[1, 3, 6]].tolist() == [[1, 2, 0], [3, 4, 0], [6, 0, 0]]
    assert not learn_forms(tokens, [([1], [2])], 3)[:, 1:].any()


def test_the_generator_holds_what_cannot_be_copied():
    tables = learn_tables(TOKENS, [([4, 9], [8, 9, 5, 2]), ([9], [8, 9, 2])], CONFIG)
    assert tables["generated"].tolist() == [0, 1, 2, 3, 8, 5]


def test_forms_of_a_word_share_more_rows_than_other_words():
    rows = [set(row) - {0} for row in learn_tables(TOKENS, [], CONFIG)["rows"].tolist()]
    assert len(rows[4] & rows[5]) > len(rows[4] & rows[9]) == 0
