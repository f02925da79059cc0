"""Train a tokenizer of whole words, with punctuation split off, as the paper has."""

from collections import Counter
from collections.abc import Iterable

from tokenizers import models
from transformers import PreTrainedTokenizerFast

from .assembly import SPECIAL_TOKENS, assemble, unit_splitter

MIN_USES = 2  # so that training meets unknown words too, however small the corpus


def train_words(
    texts: Iterable[str], vocab_size: int, fold_spelling: bool = False
) -> PreTrainedTokenizerFast:
    counts = Counter(unit for text in map(unit_splitter(fold_spelling), texts) for unit in text.split())
    common = counts.most_common(max(0, vocab_size - len(SPECIAL_TOKENS)))
    words = [*SPECIAL_TOKENS.values(), *(word for word, count in common if count >= MIN_USES)]
    vocabulary = {word: index for index, word in enumerate(words)}
    return assemble(models.WordLevel(vocabulary, unk_token="<unk>"), fold_spelling)
