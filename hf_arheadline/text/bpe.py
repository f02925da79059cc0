"""Train a BPE tokenizer to which no character is unknown."""

from collections.abc import Iterable, Sequence

from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import PreTrainedTokenizerFast

from .assembly import BYTE_TOKENS, SPECIAL_TOKENS, assemble, unit_splitter
from .normalization import WORD_START

MIN_USES = 4  # a small corpus gets a small vocabulary, so that its words come in pieces as new ones will


def train_bpe(
    texts: Iterable[str], vocab_size: int, fold_spelling: bool = False, control_tokens: Sequence[str] = ()
) -> PreTrainedTokenizerFast:
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>", byte_fallback=True))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    trainer = trainers.BpeTrainer(
        vocab_size=vocab_size,
        min_frequency=MIN_USES,
        # Only so can it reserve the bytes. In its model, which alone is kept, they are plain tokens.
        special_tokens=[*SPECIAL_TOKENS.values(), *control_tokens, *BYTE_TOKENS],
        initial_alphabet=[WORD_START],
        show_progress=False,
    )
    tokenizer.train_from_iterator(map(unit_splitter(fold_spelling), texts), trainer)
    return assemble(tokenizer.model, fold_spelling, control_tokens)
