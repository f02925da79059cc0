"""From a recipe and its rows to the model that training starts with. A new architecture is listed here."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from datasets import Dataset

from ..modeling.configuration import HeadlineConfig
from ..modeling.metadata import FORMAT_VERSION, Metadata
from ..writing.known_words import MOST_WORDS, WORD, KnownWords
from .bert2bert import build_bert2bert
from .continuing import load_trained
from .paper_systems import build_recurrent, build_transformer
from .pointers import build_pointer
from .recipe import Recipe
from .warm_pointers import build_warm_pointer

BUILDERS: dict[str, Callable[[Dataset, Recipe], tuple[Any, Any]]] = {
    "pointer": build_pointer,
    "warm-pointer": build_warm_pointer,
    "bert2bert": build_bert2bert,
    "seq2seq": build_recurrent,
    "attention": build_recurrent,
    "copynet": build_recurrent,
    "transformer": build_transformer,
    "trained": load_trained,
}
WORDS_COUNTED = 300  # of each article


def build_model(rows: Dataset, boilerplate: list[str], recipe: Recipe) -> tuple[Any, Any]:
    """Return the model and its tokenizer, with what the pipeline needs to know of the corpus."""
    model, tokenizer = BUILDERS[recipe.model.architecture](rows, recipe)
    config = model.config
    config.format_version = FORMAT_VERSION
    config.boilerplate = sorted({*Metadata.of(config).boilerplate, *boilerplate})
    # A pretrained decoder knows more words than the corpus has, so it is not held to them.
    if not Metadata.of(config).pretrained_decoder:
        config.known_words = _known_words(rows, tokenizer, Metadata.of(config).known_words)
    if isinstance(config, HeadlineConfig):
        config.label_smoothing = recipe.training.label_smoothing_factor
    tokenizer.model_max_length = config.context_length

    beams = recipe.training.generation_num_beams or 1
    vars(model.generation_config).update(
        min_length=3,  # the start token and two more, so that no headline is empty
        max_length=recipe.training.generation_max_length or recipe.data.max_target_length + 1,
        no_repeat_ngram_size=recipe.model.no_repeat_ngram_size,
        num_beams=beams,
        length_penalty=recipe.model.length_penalty if beams > 1 else None,
    )
    return model, tokenizer


def _known_words(rows: Dataset, tokenizer: Any, before: str | None) -> str:
    """Those of the headlines, and those that the articles have twice, as the tokenizer spells them."""
    spaced: Counter[str] = Counter()
    for batch in rows.iter(1000):
        for article, headline in zip(batch["article"], batch["headline"], strict=True):
            spaced.update(article.split(None, WORDS_COUNTED)[:WORDS_COUNTED] + 2 * headline.split())
    normalizer, counts = tokenizer.backend_tokenizer.normalizer, Counter[str]()
    for text, count in spaced.items():
        for word in WORD.findall(text):
            counts[word] += count
    known = KnownWords(before)
    words = (word for word, count in counts.most_common(MOST_WORDS) if count > 1)
    known.update(map(normalizer.normalize_str, words) if normalizer else words)
    return known.saved()
