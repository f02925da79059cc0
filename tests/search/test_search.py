import copy

import pytest
import torch
from transformers import GenerationConfig, GenerationMixin

from hf_arheadline.search import running

SETTINGS = [
    {},
    {"num_beams": 2},
    {"num_beams": 4, "num_return_sequences": 4},
    {"num_beams": 4, "length_penalty": 0.0},
    {"num_beams": 4, "length_penalty": 2.0, "num_return_sequences": 2},
    {"num_beams": 4, "length_penalty": -1.0, "min_length": 4},
    {"num_beams": 4, "early_stopping": True},
    {"num_beams": 4, "early_stopping": "never"},
    {"num_beams": 4, "min_new_tokens": 6, "max_new_tokens": 9},
    {"num_beams": 4, "max_length": 2},
    *(
        {"num_beams": beams, "no_repeat_ngram_size": n, "min_length": 9}
        for beams in (1, 4)
        for n in (1, 2, 3)
    ),
]


def unpadded(rows):
    """The stock beam search pads with the end token where the padding token is 0."""
    return [row[: row.index(2) + 1] if 2 in row else row for row in rows.tolist()]


def stock(model, articles, **settings):
    return unpadded(GenerationMixin.generate(model, articles, attention_mask=articles != 0, **settings))


@pytest.fixture
def only_tuned(monkeypatch):
    """Fails a test in which the tuned search hands over to the stock one."""
    return lambda: monkeypatch.setattr(GenerationMixin, "generate", None)


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_it_finds_what_the_stock_search_finds(random_pointer, random_articles, only_tuned, settings):
    expected = stock(random_pointer, random_articles, **settings)
    only_tuned()
    assert unpadded(random_pointer.generate(random_articles, **settings)) == expected


def test_the_compiled_search_finds_the_same(random_pointer, random_articles, monkeypatch):
    random_pointer.generation_config.num_beams = 4
    assert random_pointer.compile_search()
    monkeypatch.setattr(running, "torch_runner", None)
    many = random_articles.repeat(6, 1)  # more than one thread takes at a time
    for settings in (settings for settings in SETTINGS if settings.get("num_beams") == 4):
        for articles in (many, random_articles[1:2]):
            found = unpadded(random_pointer.generate(articles, **settings))
            assert found == stock(random_pointer, articles, **settings)


def test_a_row_decodes_the_same_alone_and_in_a_batch(random_pointer, random_articles):
    together = unpadded(random_pointer.generate(random_articles, num_beams=4))
    assert len(set(map(len, together))) > 1  # so that rows do leave the batch early
    for row, expected in zip(random_articles, together, strict=True):
        assert unpadded(random_pointer.generate(row[row != 0][None], num_beams=4)) == [expected]


@pytest.mark.parametrize(
    "change",
    [
        lambda model: model.decoder.outputs.weight.data.neg_(),  # as merging an adapter does
        lambda model: model.generator_bias[5].add_(9),
        lambda model: setattr(model.config, "copy_share", -5.0),
    ],
)
def test_a_compiled_search_follows_changes_to_the_model(random_pointer, random_articles, change):
    assert random_pointer.compile_search()
    before = unpadded(random_pointer.generate(random_articles))
    with torch.no_grad():
        change(random_pointer)
    assert (
        before != unpadded(random_pointer.generate(random_articles)) == stock(random_pointer, random_articles)
    )


def test_enough_work_compiles_the_search_and_the_model_can_still_be_copied(
    random_pointer, random_articles, monkeypatch
):
    expected = random_pointer.generate(random_articles)
    with monkeypatch.context() as patch:
        patch.setattr(running, "torch_runner", None)
        random_pointer.generate(random_articles.repeat(30, 1))
    assert not random_pointer.training
    assert torch.equal(copy.deepcopy(random_pointer).generate(random_articles), expected)


@pytest.mark.parametrize(
    "settings",
    [
        {"repetition_penalty": 5.0},
        {"bad_words_ids": [[token] for token in range(4, 30)]},
        {"do_sample": True},
        {"decoder_input_ids": torch.tensor([[1, 7]] * 7)},
        {"generation_config": GenerationConfig(forced_bos_token_id=9)},
    ],
    ids=lambda settings: next(iter(settings)),
)
def test_other_settings_reach_the_stock_search(random_pointer, random_articles, settings):
    settings = {"min_length": 8, **settings}
    torch.manual_seed(0)
    found = unpadded(random_pointer.generate(random_articles, **settings))
    torch.manual_seed(0)
    assert found == stock(random_pointer, random_articles, **settings)
    assert found != stock(random_pointer, random_articles, min_length=8)


def test_impossible_settings_are_refused(random_pointer, random_articles):
    with pytest.raises(ValueError, match="num_return_sequences"):
        random_pointer.generate(random_articles, num_beams=2, num_return_sequences=3)
    with pytest.raises(ValueError, match="num_baems"):
        random_pointer.generate(random_articles, num_baems=2)


def test_a_model_in_bfloat16_searches_in_torch(random_pointer, random_articles):
    model = random_pointer.to(torch.bfloat16)
    assert not model.compile_search()
    assert unpadded(model.generate(random_articles, max_length=3)) == stock(
        model, random_articles, max_length=3
    )
