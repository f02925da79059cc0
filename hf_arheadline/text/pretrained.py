"""Fit a pretrained encoder's tokenizer to Arabic headlines. Every change is inside `tokenizer.json`."""

import json
import re
from typing import Any

import numpy as np
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, processors
from transformers import PreTrainedTokenizerFast

from .normalization import WORD_START, build_decoder, build_normalizer

_ROLES = ("pad_token", "unk_token", "cls_token", "sep_token", "mask_token")
# What a piece may spell. With single characters, and with bytes, any name or number can still be written.
_NEEDED = re.compile(
    r"[ء-غف-ي]+|[A-Za-z]{2}|[0-9]{2}|(19|20)[0-9]{2}|\.\.|.*\ufffd.*|[\x00-\u017f\u0600-\u06ff\u2000-\u20cf]?"
)
ALIGNMENT = 8  # a GPU multiplies faster with a vocabulary whose size is a multiple of this
# WordPiece splits at every sign, and forgets whether a space stood beside it.
_REJOINING = [
    (r"(?<=\p{Nd}) (?=[.,٫٬/-] \p{Nd})", ""),
    (r"(?<=\p{Nd}[.,٫٬/-]) (?=\p{Nd})", ""),  # 1,094.50 and 2-1
    (r"\b\p{Nd}{1,2}\K : (?=\p{Nd}{2}\b)", ":"),  # 10:30, but not 2024: 30
    (r"(?<=[A-Za-z]) - (?=[A-Za-z\p{Nd}])", "-"),  # F-16
    (r"(?<=[A-Za-z]) ' (?=[a-z])", "'"),
]


def keep_spelling(tokenizer: Any, may_strip: bool = False) -> None:
    """A config that says nothing lower-cases, which also turns «مسؤول» into «مسوول».

    So the vocabulary decides: text is folded only where it has no piece for the unfolded letter.
    """
    normalizer = tokenizer.backend_tokenizer.normalizer
    if isinstance(normalizer, normalizers.BertNormalizer):
        letters = set("".join(piece for piece in tokenizer.get_vocab() if not piece.startswith("[")))
        strips = normalizer.lowercase if normalizer.strip_accents is None else normalizer.strip_accents
        normalizer.strip_accents = may_strip and strips and "أ" not in letters
        normalizer.lowercase = normalizer.lowercase and "A" not in letters


def for_headlines(tokenizer: Any) -> PreTrainedTokenizerFast:
    """A copy that drops diacritics and kashida, and spaces its output as a newspaper does."""
    backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    backend.normalizer = normalizers.Sequence([build_normalizer(), *filter(None, [backend.normalizer])])
    steps = [backend.decoder, decoders.Fuse()]
    if isinstance(backend.decoder, decoders.WordPiece):
        backend.decoder.cleanup = False  # its rules are for English
        steps += [decoders.Replace(Regex(pattern), text) for pattern, text in _REJOINING]
    backend.decoder = decoders.Sequence([*steps, build_decoder()])
    return _wrap(backend, tokenizer)


def trim(tokenizer: Any) -> tuple[PreTrainedTokenizerFast, list[int]]:
    """Keep the pieces that Arabic news needs. Also return the old ids that were kept.

    No corpus has a say, so a teacher and a student with one vocabulary keep the same pieces of it.
    """
    backend, vocabulary = tokenizer.backend_tokenizer, tokenizer.get_vocab()
    saved = json.loads(backend.to_str())
    model = saved["model"]
    spell = decoders.ByteLevel().decode if '"ByteLevel"' in json.dumps(saved["decoder"]) else "".join
    texts = {piece: spell([piece]).removeprefix("##").lstrip(f" {WORD_START}") for piece in vocabulary}
    pieces = {piece for piece, text in texts.items() if _NEEDED.fullmatch(text)}
    pieces |= {token["content"] for token in saved["added_tokens"]}
    if "merges" in model:
        for left, right in reversed(model["merges"]):
            pieces |= {left, right} if left + right in pieces else set()
        model["merges"] = [pair for pair in model["merges"] if {*pair, "".join(pair)} <= pieces]
    # RoBERTa counts positions from the padding's id, so that stays as it is.
    kept = sorted(i for piece, i in vocabulary.items() if piece in pieces or i < tokenizer.pad_token_id)
    new_ids = {old: new for new, old in enumerate(kept)}
    if isinstance(model["vocab"], list):  # a unigram model
        model["vocab"] = [entry for old, entry in enumerate(model["vocab"]) if old in new_ids]
        model["unk_id"] = new_ids[model["unk_id"]]
    else:
        model["vocab"] = {piece: new_ids[old] for piece, old in model["vocab"].items() if old in new_ids}
    for token in saved["added_tokens"]:
        token["id"] = new_ids[token["id"]]
    return _wrap(Tokenizer.from_str(json.dumps(saved)), tokenizer), kept


def add_tokens(tokenizer: Any, tokens: list[str]) -> None:
    """Append these as special tokens, and then unused ones up to a multiple of `ALIGNMENT`."""
    unused = [f"<unused_{number}>" for number in range(-(len(tokenizer) + len(tokens)) % ALIGNMENT)]
    tokenizer.add_tokens([*tokens, *unused], special_tokens=True)


def word_starts(tokenizer: Any) -> np.ndarray:
    """For each token, whether it begins a word. WordPiece marks the others, and the rest mark these."""
    pieces = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    if isinstance(tokenizer.backend_tokenizer.model, models.WordPiece):
        return np.array([not piece.startswith("##") for piece in pieces])
    return np.array([piece[0] in (WORD_START, "Ġ") for piece in pieces])


def _wrap(backend: Tokenizer, original: Any) -> PreTrainedTokenizerFast:
    """The generic class, because a model's own rebuilds its rules on loading and would forget ours."""
    first, last = original.cls_token, original.sep_token
    backend.no_truncation()
    backend.no_padding()
    backend.post_processor = processors.TemplateProcessing(
        single=[first, "$A", last], special_tokens=[(end, backend.token_to_id(end)) for end in (first, last)]
    )
    return PreTrainedTokenizerFast(
        tokenizer_object=backend,
        bos_token=first,
        eos_token=last,
        split_special_tokens=True,  # "[SEP]" in an article is text
        model_input_names=["input_ids", "attention_mask"],
        **{role: getattr(original, role) for role in _ROLES},
    )
