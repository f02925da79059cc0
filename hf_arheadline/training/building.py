"""From a recipe and its rows to the model that training starts with."""

from collections import Counter
from pathlib import Path
from typing import Any

from datasets import Dataset

from ..inference.loading import adapter_folder
from ..modeling.configuration import HeadlineConfig
from ..modeling.metadata import FORMAT_VERSION, Metadata
from ..writing.known_words import MOST_WORDS, WORD, KnownWords
from .families.base import Built, Recipe, family_of

WORDS_COUNTED = 300  # of each article


def build_model(rows: Dataset, boilerplate: list[str], recipe: Recipe) -> Built:
    """The family's model and tokenizer, with what the pipeline needs to know of the corpus."""
    model, tokenizer, _ = built = recipe.model.build(rows, recipe)
    config, before = model.config, Metadata.of(model.config)
    config.format_version = FORMAT_VERSION
    config.boilerplate = sorted({*before.boilerplate, *boilerplate})
    # A pretrained decoder knows more words than the corpus has, so it is not held to them.
    if not before.pretrained_decoder:
        config.known_words = _known_words(rows, tokenizer, before.known_words)
    if isinstance(config, HeadlineConfig):
        config.label_smoothing = recipe.training.label_smoothing_factor
    tokenizer.model_max_length = config.context_length

    beams = recipe.training.generation_num_beams or 1
    vars(model.generation_config).update(
        recipe.model.search_settings(model) | ({} if beams > 1 else {"length_penalty": None}),
        num_beams=beams,
        min_length=3,  # the start token and two more, so that no headline is empty
        max_length=recipe.training.generation_max_length or recipe.data.max_target_length + 1,
        min_new_tokens=None,
        max_new_tokens=None,
    )
    return built


def save_first_adapter(built: Built, recipe: Recipe, folder: Path) -> None:
    """Save the adapter that training starts from: a new one, or the one that the recipe names."""
    from peft import LoraConfig  # which is slow to import

    from ..inference.adapters import Adapter, base_name, encoder_weights

    (model, _, pieces), base = built, str(recipe.model.base)
    if earlier := adapter_folder(base):
        adapter = Adapter.open(earlier)
        adapter.model.config, adapter.model.generation_config = model.config, model.generation_config
    else:
        inherited = set(encoder_weights(model, base, pieces) if pieces else model.state_dict())
        settings = family_of(model.config).lora_settings(model, inherited, recipe)
        lora = LoraConfig(base_model_name_or_path=base_name(base), **settings)
        adapter = Adapter(model, lora, pieces, inherited)
    adapter.save(folder)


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
