"""Which of an article's words a model attends to, and copies, as it writes each word of a headline."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..modeling.articles import ArticleTokenizer
from ..modeling.base import HeadlineModel
from ..modeling.metadata import Metadata
from ..writing.interfaces import Article
from .loading import load_model

HEADLINE_TOKENS = 48


def attention_maps(name: str, pairs: Sequence[tuple[str, str]]) -> list[dict[str, Any] | None]:
    """For each raw article and its headline: the words of both, and the weights between them.

    `weights` has "attention" and, where the model copies, "copying": (headline words, article words).
    """
    model, tokenizer = load_model(name, attn_implementation="eager")  # the fused kernels return no weights
    if not Metadata.of(model.config).trained_here:
        return [None] * len(pairs)
    tokens = ArticleTokenizer.for_model(tokenizer, model.config)
    return [_attention_map(model, tokens, *pair) for pair in pairs]


@torch.no_grad()
def _attention_map(model: Any, tokens: ArticleTokenizer, text: str, headline: str) -> dict[str, Any] | None:
    if not (headline and (article := tokens.read_raw(text))):
        return None
    labels = tokens.labels(headline, article, HEADLINE_TOKENS)
    written = [model.generation_config.decoder_start_token_id, *labels[:-1]]
    layers = model(
        input_ids=torch.tensor([article.ids]),
        decoder_input_ids=torch.tensor([written]),
        output_attentions=True,
    ).get("cross_attentions")
    if not layers:
        return None
    layers = layers if isinstance(model, HeadlineModel) else layers[-1:]
    source = article.ids[: layers[0].shape[3]]
    article_words, in_article = _words(source, tokens, article)
    headline_words, in_headline = _words(labels, tokens, article)
    if not (article_words and headline_words):
        return None
    averaging = in_headline / in_headline.sum(1, keepdim=True).clamp_min(1)
    weights = {
        kind: (averaging @ layer[0, :, :, : len(source)].float().mean(0) @ in_article.T).tolist()
        for kind, layer in zip(("attention", "copying"), layers, strict=False)
    }
    return {"article": article_words, "headline": headline_words, "weights": weights}


def _words(ids: list[int], tokens: ArticleTokenizer, article: Article) -> tuple[list[str], Tensor]:
    """The words that `ids` spell, and the tokens of each, (words, tokens). Special ones are in none."""
    words, special = tokens.decode(ids, article).split(), tokens.tokenizer.all_special_ids
    counts = [
        len(tokens.decode(ids[: place + 1], article).split()) * (one not in special)
        for place, one in enumerate(ids)
    ]
    return words, (torch.arange(1, len(words) + 1)[:, None] == torch.tensor(counts)).float()
