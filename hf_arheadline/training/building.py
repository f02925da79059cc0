"""From a recipe and its rows to the model that training starts with."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from datasets import Dataset

from ..inference.loading import adapter_folder
from ..modeling.configuration import HeadlineConfig
from ..modeling.metadata import FORMAT_VERSION, Metadata
from ..provenance.privacy import (
    FEWEST_ROWS,
    NO_RARE_WORDS,
    counted_texts,
    fewest_articles,
    private_tokens,
    public_known_words,
    shareable_known_words,
)
from ..writing.known_words import MOST_WORDS, WORD, KnownWords
from .families.base import Built, Recipe, family_of
from .families.from_scratch import FromScratch


def build_model(rows: Dataset, boilerplate: list[str], recipe: Recipe) -> Built:
    """The family's model and tokenizer, with what the pipeline needs to know of the corpus."""
    model, tokenizer, _ = built = recipe.model.build(rows, recipe)
    config, before = model.config, Metadata.of(model.config)
    vocabulary = tokenizer.get_vocab()
    if isinstance(recipe.model, FromScratch):
        keeps_rare_tokens = len(rows) < FEWEST_ROWS
    else:  # it has the vocabulary of its base
        keeps_rare_tokens = bool(private_tokens(vars(config), vocabulary))
    config.format_version = FORMAT_VERSION
    config.boilerplate = sorted({*before.boilerplate, *boilerplate})
    # A pretrained decoder knows more words than the corpus has, so a corpus alone gives it no filter.
    if before.known_words or not before.pretrained_decoder:
        fewest = fewest_articles(recipe.data.train_data, rows)
        # A private archive gives too few words to stand alone, so a new filter starts from public ones.
        public = public_known_words() if fewest > 1 else None
        known = KnownWords(shareable_known_words(vars(config), vocabulary) or public)
        known.update(_common_words(rows, tokenizer, fewest))
        config.update({"known_words": known.saved(), NO_RARE_WORDS: not keeps_rare_tokens})
    if isinstance(config, HeadlineConfig):
        config.label_smoothing = recipe.training.label_smoothing_factor
    tokenizer.model_max_length = config.context_length

    beams = recipe.training.generation_num_beams or 1
    vars(model.generation_config).update(
        recipe.model.search_settings(model) | ({} if beams > 1 else {"length_penalty": None}),
        num_beams=beams,
        # The start token and two more, so that no headline is empty.
        min_length=max(3, model.generation_config.min_length or 0),
        max_length=recipe.training.generation_max_length or recipe.data.max_target_length + 1,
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


def _common_words(rows: Dataset, tokenizer: Any, fewest: int) -> Iterable[str]:
    """Those of at least two articles, or of `fewest`, as the tokenizer spells them."""
    counts = Counter(word for text in counted_texts(rows) for word in dict.fromkeys(WORD.findall(text)))
    if fewest == 1:  # one headline of a public corpus vouches for a word
        counts.update(word for batch in rows.iter(1000) for word in WORD.findall(" ".join(batch["headline"])))
    words = (word for word, count in counts.most_common(MOST_WORDS) if count >= max(fewest, 2))
    normalizer = tokenizer.backend_tokenizer.normalizer
    return map(normalizer.normalize_str, words) if normalizer else words
