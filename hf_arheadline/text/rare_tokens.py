"""Take out of a learnt vocabulary what only a few articles have, such as a name under embargo."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from tokenizers import Tokenizer
from transformers import PreTrainedTokenizerFast

from .assembly import BYTE_TOKENS, wrap


def without_rare_tokens(
    tokenizer: PreTrainedTokenizerFast, articles: Iterable[str], fewest: int
) -> PreTrainedTokenizerFast:
    """For BPE or whole words. A piece counts wherever it stands in a word, so its parts stay if it does."""
    backend = tokenizer.backend_tokenizer
    saved = json.loads(backend.to_str())
    model, vocabulary = saved["model"], saved["model"]["vocab"]
    is_of_pieces, longest = "merges" in model, max(map(len, vocabulary))

    @lru_cache(1 << 19)
    def tokens_in(word: str) -> tuple[str, ...]:
        found = [
            unit for unit, _ in backend.pre_tokenizer.pre_tokenize_str(backend.normalizer.normalize_str(word))
        ]
        if is_of_pieces:
            found = [
                unit[i : i + n] for unit in found for i in range(len(unit)) for n in range(1, longest + 1)
            ]
        return tuple(vocabulary.keys() & found)

    counts = Counter(token for text in articles for token in set().union(*map(tokens_in, text.split())))
    always = {*BYTE_TOKENS, *(token["content"] for token in saved["added_tokens"])}
    kept = [
        token
        for token in sorted(vocabulary, key=vocabulary.get)
        if counts[token] >= fewest or token in always or (is_of_pieces and len(token) == 1)
    ]
    model["vocab"] = {token: index for index, token in enumerate(kept)}  # the special ones still come first
    if is_of_pieces:
        model["merges"] = [pair for pair in model["merges"] if "".join(pair) in model["vocab"]]
    return wrap(Tokenizer.from_str(json.dumps(saved)))
