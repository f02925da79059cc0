"""Train pieces with SentencePiece, or take those of a `.model` file. Either becomes a `tokenizer.json`."""

import io
from collections.abc import Iterable

import sentencepiece
from google.protobuf.message import DecodeError
from sentencepiece import sentencepiece_model_pb2
from tokenizers import models
from transformers import PreTrainedTokenizerFast

from ..errors import InputError
from .assembly import BYTE_TOKENS, SPECIAL_TOKENS, assemble
from .normalization import build_normalizer


def train_sentencepiece(
    texts: Iterable[str], vocab_size: int, fold_spelling: bool = False
) -> PreTrainedTokenizerFast:
    model = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=map(build_normalizer(fold_spelling).normalize_str, texts),
            model_writer=model,
            model_type="bpe",
            vocab_size=vocab_size,
            hard_vocab_limit=False,
            byte_fallback=True,
            pad_id=3,
            normalization_rule_name="identity",
            minloglevel=2,
        )
    except RuntimeError as error:
        raise InputError(f"SentencePiece cannot train {vocab_size} pieces on this text: {error}") from error
    return from_sentencepiece(model.getvalue(), fold_spelling)


def from_sentencepiece(saved: bytes, fold_spelling: bool = False) -> PreTrainedTokenizerFast:
    """The pieces and their merges or scores are kept. The ids are not: our special tokens come first."""
    try:
        proto = sentencepiece_model_pb2.ModelProto.FromString(saved)  # type: ignore[attr-defined]
    except DecodeError as error:
        raise InputError("tokenizer_file is not a SentencePiece .model file") from error
    pieces = {piece.piece: piece.score for piece in proto.pieces if piece.type == piece.NORMAL}
    kind, spec = proto.trainer_spec.model_type, proto.trainer_spec
    if not pieces or kind not in (spec.BPE, spec.UNIGRAM):
        raise InputError("tokenizer_file must be a SentencePiece model of the type bpe or unigram")
    scores = dict.fromkeys([*SPECIAL_TOKENS.values(), *BYTE_TOKENS], -1e4) | pieces
    ids = {token: index for index, token in enumerate(scores)}
    if kind == spec.UNIGRAM:
        model = models.Unigram(list(scores.items()), ids["<unk>"], byte_fallback=True)
        return assemble(model, fold_spelling, into_units=False)
    merges = [
        (piece[:cut], piece[cut:])
        for piece in sorted(pieces, key=lambda piece: -pieces[piece])
        for cut in range(1, len(piece))
        if piece[:cut] in pieces and piece[cut:] in pieces
    ]
    return assemble(
        models.BPE(ids, merges, unk_token="<unk>", byte_fallback=True), fold_spelling, into_units=False
    )
