import json
import math

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM
from transformers.trainer_pt_utils import LabelSmoother

from hf_arheadline.modeling.configuration import PointerConfig
from hf_arheadline.modeling.layers import Dropout
from hf_arheadline.modeling.pointer import PointerForConditionalGeneration, copied_share, copy_sources

LABELS = torch.tensor([[5, 20, 33, 7, 2], [39, 2, -100, -100, -100]])


def test_it_learns_to_copy_tokens_that_it_never_saw():
    """The headline is the three tokens after a marker. Only tokens below 200 are trained on."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_source_length": 12, "context_length": 12}
    config = PointerConfig(vocab_size=300, generator_size=8, embedding_rows=301, **sizes)
    model = PointerForConditionalGeneration(config)

    def batch(low, high):
        articles = torch.stack([low + torch.randperm(high - low)[:12] for _ in range(32)])
        marker = torch.randint(0, 9, (32, 1))
        articles.scatter_(1, marker, 4)
        return articles, torch.cat(
            [articles.gather(1, marker + torch.arange(1, 4)), torch.full((32, 1), 2)], 1
        )

    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(150):
        articles, labels = batch(8, 200)
        model(articles, labels=labels, loss_only=True).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    articles, labels = batch(200, 300)
    written = model.eval().generate(articles, num_beams=3, max_length=5)
    assert (written[:, 1:] == labels).all(1).float().mean() >= 0.9


def test_the_likelihood_sums_a_tokens_slots(random_pointer):
    """With every weight at 0 and no other forms, the 16 generated and 4 copied slots are equally likely."""
    for parameter in random_pointer.parameters():
        parameter.data.zero_()
    random_pointer.encoder.lexicon.forms[:, 1] = 0
    article, labels = torch.tensor([[30, 5, 30, 2]]), torch.tensor([[30, 5, 6, 25, 2]])
    # Copied twice; copied or generated; generated; neither, and so unknown; copied or generated.
    expected = -torch.tensor([2 / 20, 2 / 20, 1 / 20, 1 / 20, 2 / 20]).log().mean()
    output = random_pointer(article, labels=labels)
    torch.testing.assert_close(output.loss, expected)
    # The unknown token shares its slot with the 23 tokens that have none.
    assert output.logits[0, 0, [30, 5, 6, 25]].exp().tolist() == pytest.approx([0.1, 0.1, 0.05, 0.05 / 24])


def test_a_word_can_be_copied_in_another_form(random_pointer):
    memory = random_pointer.encoder(torch.tensor([[30, 2]]))
    probs = random_pointer(encoder_outputs=memory, decoder_input_ids=torch.tensor([[1]])).logits[0, 0].exp()
    assert probs[31] > 1e-10 > 1e-30 > probs[32]
    assert probs.sum().item() == pytest.approx(1)


def test_the_copied_share_counts_tokens_in_any_form_and_pairs():
    forms = torch.tensor([[[10, 11, 12, 13], [20, 0, 0, 0]]])
    labels = torch.tensor([[20, 11, 13, 30, 2, -100]])  # 3 of 4 tokens, and 1 of 3 pairs
    assert copied_share(*copy_sources(forms, labels, PointerConfig())).item() == pytest.approx(4 / 7)


def test_padding_changes_no_logit(random_pointer, random_articles):
    labels = LABELS[:1].expand(len(random_articles), -1)
    noisy = random_articles.masked_fill(random_articles == 0, 9)
    together = random_pointer(noisy, attention_mask=random_articles != 0, labels=labels).logits
    for row, logits in zip(random_articles, together, strict=True):
        torch.testing.assert_close(random_pointer(row[row != 0][None], labels=LABELS[:1]).logits[0], logits)


def test_steps_with_a_cache_equal_one_pass(random_pointer, random_articles):
    tokens = torch.cat([torch.ones(7, 1, dtype=torch.long), random_articles[:, :5].clamp_min(4)], 1)
    whole, cache = random_pointer(random_articles, decoder_input_ids=tokens).logits, None
    for step in range(tokens.shape[1]):
        output = random_pointer(
            random_articles, decoder_input_ids=tokens[:, [step]], cache=cache, use_cache=True
        )
        torch.testing.assert_close(output.logits[:, 0], whole[:, step])
        cache = output.cache


def test_a_reloaded_model_gives_the_same_logits(random_pointer, random_articles, tmp_path):
    random_pointer.save_pretrained(tmp_path)
    reloaded = AutoModelForSeq2SeqLM.from_pretrained(tmp_path)
    logits = [model(random_articles[:2], labels=LABELS).logits for model in (random_pointer, reloaded)]
    assert torch.equal(*logits)


def test_a_newer_format_is_refused(random_pointer, tmp_path):
    random_pointer.save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    assert config["format_version"] == 1
    (tmp_path / "config.json").write_text(json.dumps(config | {"format_version": 2}))
    with pytest.raises(ValueError, match="upgrade hf-arheadline"):
        AutoModelForSeq2SeqLM.from_pretrained(tmp_path)


def test_label_smoothing_gives_impossible_tokens_no_share(random_pointer, random_articles):
    plain = random_pointer.train()(random_articles[:2], labels=LABELS).loss
    random_pointer.config.label_smoothing = 0.1
    smoothed = random_pointer(random_articles[:2], labels=LABELS).loss
    assert 0 < abs(smoothed - plain) < 1


def test_the_stock_label_smoother_teaches_what_the_models_own_loss_does(random_pointer, random_articles):
    random_pointer.train().config.update({"salience_weight": 0.0, "copy_emphasis": 0.0})
    articles, bias = random_articles[:2], random_pointer.generator_bias
    own = random_pointer(articles, labels=LABELS).loss
    output = random_pointer(
        articles, decoder_input_ids=random_pointer.prepare_decoder_input_ids_from_labels(LABELS)
    )
    plain, smoothed = (LabelSmoother(epsilon)(output, LABELS) for epsilon in (0, 0.1))
    torch.testing.assert_close(torch.autograd.grad(plain, bias), torch.autograd.grad(own, bias))
    assert own <= plain < own + math.log(40) and abs(smoothed - plain) < 1


def test_attention_and_copying_weights_are_returned(random_pointer, random_articles):
    """With every weight at 0, the 4 places get equal attention, and each has 1 of the 16 + 4 slots."""
    assert random_pointer(random_articles[:2], labels=LABELS).cross_attentions is None
    found = random_pointer.generate(random_articles[:1], output_attentions=True, return_dict_in_generate=True)
    whole = random_pointer(
        random_articles[:1], decoder_input_ids=found.sequences[:, :-1], output_attentions=True
    )
    for kind, weights in enumerate(whole.cross_attentions):
        torch.testing.assert_close(torch.cat([step[kind] for step in found.cross_attentions], 2), weights)

    for parameter in random_pointer.parameters():
        parameter.data.zero_()
    random_pointer.encoder.lexicon.forms[:, 1] = 0
    output = random_pointer(torch.tensor([[30, 5, 30, 9]]), labels=LABELS[:1], output_attentions=True)
    attention, copying = output.cross_attentions
    assert attention[0, 0, 0].tolist() == pytest.approx([1 / 4] * 4 + [0] * 6)
    assert copying[0, 0, 0].tolist() == pytest.approx([1 / 20] * 4 + [0] * 6)


def test_a_vocabulary_cannot_be_resized_and_the_error_says_why(random_pointer):
    assert random_pointer.resize_token_embeddings(40) is random_pointer.encoder.lexicon.embedding
    with pytest.raises(NotImplementedError, match="tables for copying"):
        random_pointer.resize_token_embeddings(41)


def test_a_new_model_has_a_zero_vector_for_padding(random_pointer):
    weight = random_pointer.encoder.lexicon.embedding.weight
    assert not weight[0].any() and weight[1:].all()


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.25)(torch.ones(400, 400))
    assert (dropped == 0).float().mean().item() == pytest.approx(0.25, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
