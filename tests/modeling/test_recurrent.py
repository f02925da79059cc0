import math

import pytest
import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, GenerationMixin, pipeline

from hf_arheadline.modeling.recurrent_decoder import attention_weights, selective_read
from hf_arheadline.modeling.recurrent_encoder import RecurrentMemory
from hf_arheadline.text.words import train_words

KINDS = ("seq2seq", "attention", "copynet")


def build(kind, words=34, **settings):
    """CopyNet's vocabulary ends in spare tokens."""
    torch.manual_seed(0)
    spare = 14 if kind == "copynet" else 0
    settings = {"hidden_size": 16, "context_length": 14, "dropout": 0.0} | settings
    config = AutoConfig.for_model(
        f"arheadline-{kind}", vocab_size=words + spare, spare_tokens=spare, **settings
    )
    model = AutoModelForSeq2SeqLM.from_config(config).eval()
    model.generation_config.update(max_length=9, min_length=3, num_beams=3, suppress_tokens=[0, 1, 3])
    return model


def lively(kind, words=40):
    """Untrained, with weights large enough that the article matters."""
    model = build(kind, words)
    with torch.no_grad():
        for weight in model.parameters():
            weight.mul_(3)
        model.generator_bias[2] = 2.0
    return model


def unpadded(rows):
    return [row[: row.index(2) + 1] if 2 in row else row for row in rows.tolist()]


def test_attention_weights_follow_equations_1_and_2():
    states = torch.tensor([[[1.0, 0, 0, 0], [0, 1, 1, 0], [9, 9, 9, 9]]])
    memory = RecurrentMemory(torch.zeros(1, 1), states=states, padding=torch.tensor([[[0, 0, -1e4]]]))
    # The products are 2 and 4, and the root of the width is 2. The third place is padding.
    first, second = math.exp(2 / 2), math.exp(4 / 2)
    weights = attention_weights(torch.tensor([[[2.0, 1, 3, 5]]]), memory)
    assert weights.flatten().tolist() == pytest.approx(
        [first / (first + second), second / (first + second), 0]
    )


def test_the_selective_read_weighs_the_places_of_the_last_token():
    memory = RecurrentMemory(torch.tensor([[7, 8, 7]]), states=torch.tensor([[[4.0, 0], [5, 5], [0, 8]]]))
    scores = torch.tensor([1.0, 50, 3]).log().expand(1, 2, 3)
    read = selective_read(torch.tensor([[7, 9]]), scores, memory)
    torch.testing.assert_close(read, torch.tensor([[[1.0, 6], [0, 0]]]))


def test_copynets_likelihood_is_that_of_gu_et_al():
    """Word 4 is generated with the score ln 3, the other five with 0, and every place is copied with ln 2."""
    model = build("copynet", words=6)
    for weight in model.parameters():
        weight.data.zero_()
    model.generator_bias.data[4] = math.log(3)
    model.encoder.copy_keys.bias.data[0] = math.atanh(0.5)
    model.decoder.output.bias.data[0] = 2 * math.log(2)  # times 4, times 0.5, over the root of 16
    article = torch.tensor([[4, 6, 7, 6, 0]])  # 6 and 7 are its unknown words
    total = 3 + 5 * 1 + 4 * 2
    # In both; only copied, twice; only copied; only generated; in neither, and so unknown.
    expected = {4: (3 + 2) / total, 6: (2 + 2) / total, 7: 2 / total, 5: 1 / total, 8: 1 / total}
    output = model(article, labels=torch.tensor([list(expected)]))
    assert output.loss.item() == pytest.approx(-sum(map(math.log, expected.values())) / 5)
    probs = output.logits[0, 0].exp()
    assert probs[[4, 6, 7, 5, 8]].tolist() == pytest.approx(
        [5 / 16, 4 / 16, 2 / 16, 1 / 16, 1 / 16 / 13]
    )  # 13 share the unknown's
    assert probs.sum().item() == pytest.approx(1)


@pytest.mark.parametrize("kind", KINDS)
def test_steps_with_a_cache_equal_one_pass(kind, random_articles):
    model, cache = lively(kind), None
    tokens = torch.cat([torch.ones(7, 1, dtype=torch.long), random_articles[:, :5].clamp_min(4)], 1)
    whole = model(random_articles, decoder_input_ids=tokens).logits
    for step in range(tokens.shape[1]):
        output = model(random_articles, decoder_input_ids=tokens[:, [step]], cache=cache, use_cache=True)
        torch.testing.assert_close(output.logits[:, 0], whole[:, step], atol=1e-4, rtol=1e-4)
        cache = output.cache


@pytest.mark.parametrize("kind", KINDS)
def test_every_search_finds_the_same_cached_or_not(kind, random_articles, tmp_path):
    lively(kind, words=30 if kind == "copynet" else 40).save_pretrained(tmp_path)
    model = AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    found = unpadded(model.generate(random_articles))
    assert len(set(map(tuple, found))) > 1
    for use_cache in (True, False):
        assert unpadded(GenerationMixin.generate(model, random_articles, use_cache=use_cache)) == found
    assert model.compile_search()
    assert unpadded(model.generate(random_articles)) == found


@pytest.mark.parametrize("kind, count", [("seq2seq", 0), ("attention", 1), ("copynet", 2)])
def test_a_model_returns_the_weights_that_it_has(kind, count, random_articles):
    settings = {"output_attentions": True, "return_dict_in_generate": True, "output_hidden_states": True}
    first_step = lively(kind).generate(random_articles[:1], **settings).cross_attentions[0]
    assert [weights.shape for weights in first_step] == [(3, 1, 1, 14)] * count  # for each beam


@pytest.fixture(scope="module")
def copier():
    """A CopyNet that has learnt to write the two words after «الوزير», whether it knows them or not."""
    known = ["الوزير", "زار", "اليوم", "المدينة", "قال", "أمس"]
    tokenizer = train_words([" ".join(known)] * 2, 100)
    model = build("copynet", len(tokenizer), hidden_size=32).train()
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(100):
        articles = 5 + torch.rand(32, 13).argsort(1)[:, :8]  # known words, and spare tokens from 10 on
        articles[torch.arange(8) > torch.randint(5, 8, (32, 1))] = 0
        marker = torch.randint(0, 3, (32, 1))
        articles.scatter_(1, marker, 4).scatter_(1, (articles > 0).sum(1, keepdim=True) - 1, 2)
        labels = torch.cat([articles.gather(1, marker + torch.arange(1, 3)), torch.full((32, 1), 2)], 1)
        model(articles, labels=labels, loss_only=True).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    return pipeline("summarization", model=model.eval(), tokenizer=tokenizer, guards=False)


def test_unknown_names_are_spelt_as_in_their_own_article_alone_and_in_a_batch(copier):
    articles = {
        "زار الوزير غسان الطرابلسي المدينة": "غسان الطرابلسي",
        "قال الوزير أمس اليوم زار": "أمس اليوم",
        "بنزرت صفاقس الوزير Kowalski الشنقيطي تطاوين": "Kowalski الشنقيطي",
        "الوزير زار نواكشوط اليوم قال": "زار نواكشوط",
    }
    expected = [{"summary_text": headline} for headline in articles.values()]
    assert copier(list(articles)) == expected == [copier(article)[0] for article in articles]
