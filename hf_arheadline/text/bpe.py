"""Train a BPE tokenizer to which no character is unknown."""

import json
from collections.abc import Iterable
from functools import lru_cache

from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import PreTrainedTokenizerFast

from .normalization import WORD_START, build_decoder, build_normalizer

SPECIAL_TOKENS = {"pad_token": "<pad>", "bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
MIN_USES = 4  # a small corpus gets a small vocabulary, so that its words come in pieces as new ones will
BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]

# No piece joins letters, a number such as 1,094.50, or a sign to one another.
_UNIT = rf"{WORD_START}?(?:\p{{L}}+|\p{{Nd}}+(?:[.,٫٬]\p{{Nd}}+)*|\.+|[^{WORD_START}])"


def train_bpe(texts: Iterable[str], vocab_size: int, fold_spelling: bool = False) -> PreTrainedTokenizerFast:
    normalizer = build_normalizer(fold_spelling)
    pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.WhitespaceSplit(),
            pre_tokenizers.Metaspace(WORD_START),
            pre_tokenizers.Split(Regex(_UNIT), "isolated"),
        ]
    )

    @lru_cache(1 << 19)  # the rules take most of the time, and words repeat
    def units(word: str) -> str:
        return " ".join(unit for unit, _ in pre_tokenizer.pre_tokenize_str(normalizer.normalize_str(word)))

    tokenizer = Tokenizer(models.BPE(unk_token="<unk>", byte_fallback=True))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    trainer = trainers.BpeTrainer(
        vocab_size=vocab_size,
        min_frequency=MIN_USES,
        special_tokens=[*SPECIAL_TOKENS.values(), *BYTE_TOKENS],
        initial_alphabet=[WORD_START],
        show_progress=False,
    )
    tokenizer.train_from_iterator((" ".join(map(units, text.split())) for text in texts), trainer)

    # The trainer can reserve the bytes only as special tokens, which decoding would skip.
    saved = json.loads(tokenizer.to_str())
    saved["added_tokens"] = saved["added_tokens"][: len(SPECIAL_TOKENS)]
    tokenizer = Tokenizer.from_str(json.dumps(saved))
    tokenizer.normalizer, tokenizer.pre_tokenizer, tokenizer.decoder = (
        normalizer,
        pre_tokenizer,
        build_decoder(),
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        single="$A </s>", special_tokens=[("</s>", tokenizer.token_to_id("</s>"))]
    )
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer,
        split_special_tokens=True,  # "</s>" in an article is text
        model_input_names=["input_ids", "attention_mask"],
        **SPECIAL_TOKENS,
    )
