import pytest
import torch
import transformers as hf

from hf_arheadline.modeling.configuration import PrefixLMConfig
from hf_arheadline.modeling.prefix_lm import PrefixLMForConditionalGeneration
from hf_arheadline.search.model_search import ModelSearch
from hf_arheadline.writing.interfaces import Query

IDS = {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1}


@pytest.fixture(params=["prefix-lm", "bart", "marian"])
def model(request):
    """Untrained, over 40 tokens, and ending at varied lengths."""
    torch.manual_seed(0)
    if request.param == "prefix-lm":
        sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2, "encoder_layers": 2}
        model = PrefixLMForConditionalGeneration(PrefixLMConfig(vocab_size=40, **sizes))
    else:
        sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 16}
        sizes = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in sizes.items()}
        config = hf.AutoConfig.for_model(request.param, vocab_size=40, d_model=16, **sizes, **IDS)
        model = hf.AutoModelForSeq2SeqLM.from_config(config)
    with torch.no_grad():
        for weight in (weight for weight in model.parameters() if weight.ndim == 2):
            weight.normal_(std=0.4)
        (model.lm_head.decoder.bias if request.param == "prefix-lm" else model.final_logits_bias[0])[2] = 3
    model.generation_config = hf.GenerationConfig(max_length=12, suppress_tokens=[0, 1, 3], **IDS)
    return model.eval()


def queries(articles, allows=None):
    return [Query(row[row > 0].tolist(), {}, allows) for row in articles]


@pytest.mark.parametrize("guard", [None, lambda *_: True], ids=["on the device", "led by the host"])
@pytest.mark.parametrize(
    "settings",
    [
        {"num_beams": 1, "no_repeat_ngram_size": 1},
        {"num_beams": 4, "num_return_sequences": 4, "no_repeat_ngram_size": 2, "min_length": 4},
        {"num_beams": 3, "length_penalty": 2.0, "early_stopping": True},
        {"num_beams": 2, "length_penalty": 0.5, "early_stopping": "never", "max_new_tokens": 7},
    ],
)
def test_it_finds_what_the_stock_search_finds_without_a_cache(model, random_articles, settings, guard):
    found = ModelSearch(model)(queries(random_articles, guard), settings)
    stock = hf.GenerationMixin.generate(
        model, random_articles, attention_mask=random_articles > 0, use_cache=False, **settings
    )
    expected = [row[: row.index(2) + 1] if 2 in row else row for row in stock.tolist()]
    assert [one.tokens for best in found for one in best] == expected


def test_cached_scores_are_those_of_a_full_forward_pass(model, random_articles):
    found = ModelSearch(model)(queries(random_articles), {"num_beams": 3, "num_return_sequences": 3})
    assert len({len(one.tokens) for best in found for one in best}) > 1
    for article, best in zip(random_articles, found, strict=True):
        for score, tokens in best:
            loss = model(article[article > 0][None], labels=torch.tensor([tokens[1:]])).loss
            assert score == pytest.approx(-loss.item(), abs=1e-4)


def test_an_opening_is_kept_and_guards_are_asked(model, random_articles):
    guarded = queries(random_articles, lambda tokens, _: all(token % 2 == 0 for token in tokens[3:]))
    for (best,) in ModelSearch(model)(guarded, {"num_beams": 2}, [7, 9]):
        assert best.tokens[:3] == [1, 7, 9] and not any(token % 2 for token in best.tokens[3:])
