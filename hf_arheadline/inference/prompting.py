"""Ask an instruction-tuned, decoder-only model for headlines, so that it can be scored beside ours."""

from collections.abc import Sequence

import torch
import transformers
from tqdm import tqdm

from ..errors import InputError
from ..writing.cleaning import clean_article
from .checkpoints import NO_HUB_KERNELS, loading_quietly

ARTICLE_WORDS = 150
NEW_TOKENS = 128  # a tokenizer that was made for English spends one or more on every Arabic letter
_LABELS = ("العنوان", "عنوان", "العنوان المقترح", "headline", "title")
_QUOTES = ('""', "«»", "“”")


def prompted_headlines(model: str, articles: Sequence[str], prompt: str, device: str | None) -> list[str]:
    """`prompt` holds `{article}`. The search is greedy, and no guard applies."""
    device = device or ("cuda" if torch.cuda.is_available() else "cpu")
    dtype = "float32" if device == "cpu" else "auto"  # most CPUs are slow in 16 bits
    with loading_quietly(model):
        generator = transformers.pipeline(
            "text-generation",
            model,
            device=device,
            dtype=dtype,
            trust_remote_code=False,
            model_kwargs=dict(NO_HUB_KERNELS),
        )
    if not generator.tokenizer.chat_template:
        raise InputError(f"{model} has no chat template; name a headline model or an instruction-tuned one")
    headlines = []
    for article in tqdm(articles, "Writing", unit=" articles", leave=False, delay=2, disable=None):
        lead = " ".join(clean_article(article).split()[:ARTICLE_WORDS])
        chat = [{"role": "user", "content": prompt.replace("{article}", lead)}]
        (answer,) = generator(chat, return_full_text=False, do_sample=False, max_new_tokens=NEW_TOKENS)
        headlines.append(headline_in(answer["generated_text"]))
    return headlines


def headline_in(answer: str) -> str:
    """The first line that is no introduction, without a label, Markdown marks or enclosing quotes."""
    lines = (line.replace("**", "").strip("# \t") for line in answer.rpartition("</think>")[2].splitlines())
    headline = next((line for line in lines if line and not line.endswith(":")), "")
    label, _, rest = headline.partition(":")
    if label.strip().lower() in _LABELS:
        headline = rest.strip()
    is_quoted = headline[:1] + headline[-1:] in _QUOTES and headline[-1] not in headline[1:-1]
    return headline[1:-1] if is_quoted else headline
