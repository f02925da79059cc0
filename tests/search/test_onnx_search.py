"""The engine for BART and Marian models, against transformers' own."""

import numpy as np
import pytest
import torch

from hf_arheadline.search.model_search import ModelSearch
from hf_arheadline.writing.interfaces import Query

SETTINGS = [
    {},
    {"num_beams": 4, "num_return_sequences": 4},
    {"num_beams": 3, "length_penalty": 2.0, "min_length": 6},
    {"num_beams": 4, "no_repeat_ngram_size": 2, "min_length": 9},
]


def queries_of(articles, **keys):
    return [Query(row[row != 0].tolist(), {}, **keys) for row in articles]


def converted(model, **keys):
    search = ModelSearch(model, **keys)
    assert search.refresh()
    return search


def sequences(found):
    """Without the stock search's padding."""
    rows = [one.tokens for best in found for one in best]
    return [row[: row.index(2) + 1] if 2 in row else row for row in rows]


@pytest.mark.parametrize(
    ("kind", "keys"), [("bart", {}), ("marian", {"activation_function": "relu", "scale_embedding": True})]
)
def test_in_float32_it_finds_what_the_stock_search_finds(random_transformer, random_articles, kind, keys):
    model, queries = random_transformer(kind, **keys), queries_of(random_articles)
    ours, stock = converted(model), ModelSearch(model)
    for settings in SETTINGS:
        for prefix in ([], [7, 8])[: 1 + ("num_beams" not in settings)]:
            assert sequences(ours(queries, settings, prefix)) == sequences(stock(queries, settings, prefix))
    scores = [
        [best[0].score for best in search(queries, {"num_beams": 4, "output_scores": True})]
        for search in (ours, stock)
    ]
    assert scores[0] == pytest.approx(scores[1], abs=1e-4)


def test_int8_is_near_float32_and_blind_to_the_batch(random_transformer, random_articles):
    model, settings = random_transformer(width=256), {"num_beams": 4, "num_return_sequences": 4}
    search, queries = converted(model), queries_of(random_articles)
    together = search(queries, settings)
    assert together == [search([query], settings)[0] for query in queries_of(random_articles)]  # scores too
    states = search.refresh().encode(queries[1].ids, {})[0]
    with torch.no_grad():
        exact = model.model.encoder(torch.tensor([queries[1].ids]))[0].numpy()
    assert 1e-3 < np.linalg.norm(states - exact) / np.linalg.norm(exact) < 0.08
    unquantized = converted(model, quantize=False).refresh().encode(queries[1].ids, {})[0]
    assert np.allclose(unquantized, exact, atol=1e-3)


def test_one_step_scores_a_whole_headline(random_transformer, random_articles):
    model, ids, tokens = random_transformer(), queries_of(random_articles)[1].ids, [1, 7, 9, 7, 5]
    search = converted(model).refresh()
    with torch.no_grad():
        logits = model(torch.tensor([ids]), decoder_input_ids=torch.tensor([tokens])).logits[0]
    assert np.allclose(search.next_token_probs(search.encode(ids, {}), tokens), logits.softmax(1), atol=1e-4)


def test_it_follows_changes_to_the_weights(random_transformer, random_articles):
    model = random_transformer()
    search = converted(model)
    before = sequences(search(queries_of(random_articles), {}))
    model.model.decoder.layers[1].fc2.weight.data.neg_()
    search.refresh()
    after = sequences(search(queries_of(random_articles), {}))
    assert before != after == sequences(ModelSearch(model)(queries_of(random_articles), {}))


def test_no_length_runs_past_the_models_positions(random_transformer, random_articles):
    found = converted(random_transformer())(queries_of(random_articles), {"min_length": 60, "max_length": 99})
    assert set(map(len, sequences(found))) == {25}


def test_a_steered_search_makes_room_for_tokens_that_the_model_avoids(random_transformer, random_articles):
    model, required = random_transformer(), [30, 31]
    model.final_logits_bias[0, required] = -9.0

    def has_them(tokens):
        return any(tokens[start : start + 2] == required for start in range(len(tokens)))

    def allows(tokens, ended):
        return not ended or has_them(tokens)

    search, settings = converted(model), {"num_beams": 4}
    assert not any(map(has_them, sequences(search(queries_of(random_articles, allows=allows), settings))))
    steered = sequences(search(queries_of(random_articles, allows=allows, required=required), settings))
    assert all(map(has_them, steered))
