"""No file of a model lets a rare word of a private archive be read or tested."""

import json
from pathlib import Path

import pytest
from datasets import Dataset

from hf_arheadline import STARTER_TINY
from hf_arheadline.provenance.privacy import fewest_articles, shareable_known_words
from hf_arheadline.training.building import build_model
from hf_arheadline.training.recipe import parse_recipe
from hf_arheadline.writing.known_words import KnownWords

SECRET, HOUSE_WORD = "زغبطوش", "شنقليط"


@pytest.fixture(scope="module")
def archive(sample):
    """The secret stands often, and with prefixes, in 9 articles and their headlines."""
    rows = []
    for number, row in enumerate(sample[:40]):
        words = f"{SECRET} و{SECRET} ل{SECRET} " * 2 if number < 9 else f"{HOUSE_WORD} "
        rows.append(
            {name: words + row[name] for name in ("article", "headline")} | {"source": "", "date": ""}
        )
    return Dataset.from_list(rows)


@pytest.mark.parametrize(
    "recipe",
    [
        "pointer --embedding_rows=64 --hidden_size=8",
        "copynet --hidden_size=8",
        "bpe --hidden_size=8 --tokenizer_type=sentencepiece",
        "finetune --model_name_or_path=starter-tiny --use_peft",
    ],
)
def test_only_common_words_are_listed(recipe, archive):
    recipe = parse_recipe([*recipe.split(), "--train_data=archive.csv", "--output_dir=out"])
    model, tokenizer, _ = build_model(archive, [], recipe)
    known = KnownWords(model.config.known_words)
    assert HOUSE_WORD in known and "استقالة" in known and SECRET not in known
    assert SECRET[:4] not in tokenizer.backend_tokenizer.to_str()
    assert len(tokenizer.tokenize(HOUSE_WORD)) == 1 or recipe.model.base
    if "merges" in tokenizer.backend_tokenizer.to_str():
        assert tokenizer.decode(tokenizer(SECRET).input_ids, skip_special_tokens=True) == SECRET
    assert shareable_known_words(model.config.to_dict(), []) == model.config.known_words


def test_a_known_corpus_is_public(archive):
    assert (fewest_articles(["saudinewsnet"], archive), fewest_articles(["mine.csv"], archive)) == (1, 10)


def test_an_older_filter_of_private_words_is_replaced():
    config = json.loads(Path(STARTER_TINY, "config.json").read_bytes())
    (known := KnownWords(config["known_words"])).update([SECRET, HOUSE_WORD])
    config |= {"known_words": known.saved(), "origin": {"corpora": [], "other_data": True}}
    shared = KnownWords(shareable_known_words(config, [f"▁{HOUSE_WORD}"]))
    assert SECRET not in shared and HOUSE_WORD in shared and "الحكومة" in shared
