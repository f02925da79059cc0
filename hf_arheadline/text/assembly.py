"""What all our tokenizers share: the special tokens, the splitting into units, and the rules around them."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache

from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors
from transformers import PreTrainedTokenizerFast

from .normalization import WORD_START, build_decoder, build_normalizer

SPECIAL_TOKENS = {"pad_token": "<pad>", "bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]

# No piece joins letters, a number such as 1,094.50, or a sign to one another.
_UNIT = rf"{WORD_START}?(?:\p{{L}}+|\p{{Nd}}+(?:[.,٫٬]\p{{Nd}}+)*|\.+|[^{WORD_START}])"


def build_pre_tokenizer(into_units: bool = True) -> pre_tokenizers.PreTokenizer:
    steps = [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace(WORD_START)]
    return pre_tokenizers.Sequence([*steps, *[pre_tokenizers.Split(Regex(_UNIT), "isolated")] * into_units])


def unit_splitter(fold_spelling: bool) -> Callable[[str], str]:
    """Return a function that normalises a text and puts a space between its units."""
    normalizer, pre_tokenizer = build_normalizer(fold_spelling), build_pre_tokenizer()

    @lru_cache(1 << 19)  # the rules take most of the time, and words repeat
    def units(word: str) -> str:
        return " ".join(unit for unit, _ in pre_tokenizer.pre_tokenize_str(normalizer.normalize_str(word)))

    return lambda text: " ".join(map(units, text.split()))


def assemble(
    model: models.Model, fold_spelling: bool, control_tokens: Sequence[str] = (), into_units: bool = True
) -> PreTrainedTokenizerFast:
    """Wrap a model of `tokenizers` whose vocabulary holds the special and the control tokens."""
    tokenizer = Tokenizer(model)
    tokenizer.add_special_tokens([*SPECIAL_TOKENS.values(), *control_tokens])
    tokenizer.normalizer, tokenizer.decoder = build_normalizer(fold_spelling), build_decoder()
    tokenizer.pre_tokenizer = build_pre_tokenizer(into_units)
    return wrap(tokenizer)


def with_padding_last(tokenizer: PreTrainedTokenizerFast) -> PreTrainedTokenizerFast:
    """Swap the padding token with the last one, which is where Marian models and CTranslate2 have it."""
    saved, last = json.loads(tokenizer.backend_tokenizer.to_str()), len(tokenizer) - 1
    vocabulary, padding = saved["model"]["vocab"], tokenizer.pad_token_id
    if isinstance(vocabulary, list):  # a unigram model
        vocabulary[padding], vocabulary[last] = vocabulary[last], vocabulary[padding]
    else:
        vocabulary |= {tokenizer.convert_ids_to_tokens(last): padding, tokenizer.pad_token: last}
    saved["added_tokens"][padding]["id"] = last
    return wrap(Tokenizer.from_str(json.dumps(saved)))


def wrap(tokenizer: Tokenizer) -> PreTrainedTokenizerFast:
    tokenizer.post_processor = processors.TemplateProcessing(
        single="$A </s>", special_tokens=[("</s>", tokenizer.token_to_id("</s>"))]
    )
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        split_special_tokens=True,  # "</s>" in an article is text
        model_input_names=["input_ids", "attention_mask"],
        **SPECIAL_TOKENS,
    )
