"""The prefix language model and the BART, against the encoder that they are made of."""

import numpy as np
import pytest
import torch
from datasets import Dataset
from transformers import AutoModelForMaskedLM, pipeline

from hf_arheadline.training.denoising import Denoiser, save_passages
from hf_arheadline.training.recipe import parse_recipe


@pytest.fixture
def build(checkpoint, pairs):
    def built(architecture, family):
        flags = ["--architecture", architecture, "--model_name_or_path", str(checkpoint(family))]
        recipe = parse_recipe(["camelbert", *flags, "--train_data=none", "--output_dir=none"])
        model, tokenizer, pieces = recipe.model.build(Dataset.from_dict(pairs), recipe)
        return model.eval(), tokenizer, torch.tensor(pieces)

    return built


@pytest.mark.parametrize("architecture", ["prefix-lm", "bart"])
@pytest.mark.parametrize("family", ["bert", "roberta", "xlmr"])
def test_it_starts_by_reading_as_its_encoder_does(architecture, family, build, checkpoint, pairs):
    model, tokenizer, pieces = build(architecture, family)
    original = AutoModelForMaskedLM.from_pretrained(checkpoint(family))
    ids, mask = tokenizer(pairs["article"][:3], padding=True, return_tensors="pt").values()
    theirs = original(pieces[ids], mask, output_hidden_states=True)
    ours = model(ids, mask, decoder_input_ids=ids[:, :1]).encoder_last_hidden_state[mask > 0]
    torch.testing.assert_close(ours, theirs.hidden_states[-1][mask > 0], atol=2e-3, rtol=0)
    if architecture == "prefix-lm" and family != "xlmr":  # which has no masked-word head
        torch.testing.assert_close(model.lm_head(ours), theirs.logits[mask > 0][:, pieces])


def test_a_token_is_predicted_from_the_article_and_the_earlier_tokens_alone(build):
    model, _, _ = build("prefix-lm", "bert")
    article = torch.tensor([[2, 20, 21, 22, 3]])
    one, other = (model(article, labels=torch.tensor([[30, token, 32, 3]])).logits for token in (31, 40))
    assert (one != other).any(2).tolist() == [[False, False, True, True]]


def test_the_copied_share_counts_tokens_and_pairs(build):
    model, _, _ = build("prefix-lm", "bert")
    headlines = torch.tensor([[20, 21, 22, 3], [22, 20, 3, 0], [40, 41, 3, 0]])
    shares = model.copied_shares(torch.tensor([[2, 20, 21, 22, 3]] * 3), headlines)
    assert shares.tolist() == pytest.approx([5 / 5, 2 / 3, 0])


def test_it_learns_under_each_headlines_share_and_writes_under_the_one_asked_for(build):
    model, _, _ = build("prefix-lm", "bert")
    article, copied = torch.tensor([[2, 20, 21, 22, 3]]), torch.tensor([[20, 21, 22, 3]])
    for is_training, band in ((True, 4), (False, 3)):
        model.train(is_training).zero_grad()
        model(article, labels=copied).loss.backward()
        assert model.embed_copy_share.weight.grad.any(1).nonzero().tolist() == [[band]]


def test_its_vocabulary_can_grow(build):
    model, tokenizer, _ = build("prefix-lm", "bert")
    model.resize_token_embeddings(len(tokenizer) + 8)
    assert model.lm_head.decoder.weight is model.encoder.embed_tokens.weight
    assert model(torch.tensor([[2, 20, 3]]), labels=torch.tensor([[3]])).logits.shape[2] == len(tokenizer) + 8


def test_settings_beyond_the_cached_search_go_to_the_stock_one(fit, checkpoint, pairs, tmp_path):
    assert fit("camelbert", tmp_path, checkpoint("bert"), activation_checkpointing=True) == 0
    summarizer = pipeline("summarization", model=str(tmp_path))
    greedy = summarizer(pairs["article"][:2], num_beams=1, guards=False)
    assert summarizer(pairs["article"][:2], num_beams=1, do_sample=True, top_k=1, guards=False) == greedy


@pytest.mark.parametrize("family", ["bert", "roberta", "xlmr"])
def test_a_damaged_passage_and_its_labels_make_up_the_article(family, build, pairs, tmp_path):
    _, tokenizer, _ = build("prefix-lm", family)
    articles = [". ".join(pairs["article"]), "مطار"]
    save_passages([Dataset.from_dict({"article": articles})], tokenizer, tmp_path / "passages")
    denoiser = Denoiser(tmp_path / "passages", tokenizer, (48, 12), 0.5)
    batch, text = denoiser.batch(100, np.random.default_rng(0)), denoiser.tokens.tolist()
    assert len(denoiser.passages) > 3 and batch["input_ids"].shape == (100, 48)
    assert (batch["input_ids"] == tokenizer.mask_token_id).sum() > 300

    def stands_in_text(run):
        return any(text[start : start + len(run)] == run for start in range(len(text)))

    for source, _, places, hidden, labels in zip(*batch.values(), strict=True):
        source[places[hidden >= 0]] = hidden[hidden >= 0]
        first, *source, last = source[source != tokenizer.pad_token_id].tolist()
        *span, end = labels[labels >= 0].tolist()
        assert (first, last, end) == (tokenizer.bos_token_id, *2 * [tokenizer.eos_token_id])
        assert source.count(denoiser.gap) == 1 and tokenizer.mask_token_id not in source
        assert span and stands_in_text(source[: source.index(denoiser.gap)] + span)
