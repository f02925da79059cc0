import json

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM

from hf_arheadline.modeling.configuration import PointerConfig
from hf_arheadline.modeling.layers import Dropout
from hf_arheadline.modeling.pointer import PointerForConditionalGeneration, copied_share, origins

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
    assert output.logits[0, 0, [30, 5, 6, 25]].exp().tolist() == pytest.approx([0.1, 0.1, 0.05, 0])


def test_a_word_can_be_copied_in_another_form(random_pointer):
    probs = random_pointer(torch.tensor([[30, 2]]), decoder_input_ids=torch.tensor([[1]])).logits[0, 0].exp()
    assert probs[31] > 1e-10 > 1e-30 > probs[32]
    assert probs.sum().item() == pytest.approx(1)


def test_the_copied_share_counts_tokens_in_any_form_and_pairs():
    forms = torch.tensor([[[10, 11, 12, 13], [20, 0, 0, 0]]])
    labels = torch.tensor([[20, 11, 13, 30, 2, -100]])  # 3 of 4 tokens, and 1 of 3 pairs
    assert copied_share(*origins(forms, labels, PointerConfig())).item() == pytest.approx(4 / 7)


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


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.25)(torch.ones(400, 400))
    assert (dropped == 0).float().mean().item() == pytest.approx(0.25, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
