"""The configs of the custom networks."""

from typing import Any, ClassVar

from transformers import PreTrainedConfig

from .metadata import FORMAT_VERSION, Metadata


class HeadlineConfig(PreTrainedConfig):
    """What all custom models share. `Metadata` explains the keys that are this package's own."""

    format_version: int = FORMAT_VERSION
    vocab_size: int = 32000
    context_length: int = 256
    boilerplate: list[str] | None = None
    known_words: str | None = None
    control_tokens: int = 0
    label_smoothing: float = 0.0
    pad_token_id: int = 0
    bos_token_id: int = 1
    eos_token_id: int | list[int] = 2
    unk_token_id: int = 3
    decoder_start_token_id: int = 1
    is_encoder_decoder: bool = True
    num_hidden_layers: ClassVar[int] = 1  # `generate()` asks, for a cache that these models leave empty

    def __post_init__(self, **kwargs: Any) -> None:
        Metadata.of(self).check_format()
        super().__post_init__(**kwargs)


class PointerConfig(HeadlineConfig):
    """The encoder reads `max_source_length` tokens; the rest of the context is only counted."""

    model_type = "arheadline-pointer"

    max_source_length: int = 64
    generator_size: int = 1024
    embedding_rows: int = 10240
    rows_per_token: int = 20
    forms_per_token: int = 4
    hidden_size: int = 192
    intermediate_size: int = 512
    num_attention_heads: int = 4
    encoder_layers: int = 1
    dropout: float = 0.1
    word_dropout: float = 0.15
    salience_weight: float = 0.5
    copy_emphasis: float = 1.0
    copy_share: float = 0.8


class WarmPointerConfig(PointerConfig):
    """`reader` is the config of a pretrained encoder, which reads `reader_length` of its own pieces."""

    model_type = "arheadline-warm-pointer"

    reader: dict[str, Any] | None = None
    reader_length: int = 128
    pieces_per_token: int = 6


class PrefixLMConfig(HeadlineConfig):
    """A headline's positions start at `headline_position`, however long its article is."""

    model_type = "arheadline-prefix-lm"

    context_length: int = 128
    headline_position: int = 128
    max_position_embeddings: int = 512
    hidden_size: int = 768
    intermediate_size: int = 3072
    num_attention_heads: int = 12
    encoder_layers: int = 12
    hidden_act: str = "gelu"
    layer_norm_eps: float = 1e-5
    dropout: float = 0.1
    copy_share: float = 0.7
    mask_token_id: int = 4
    pretrained_decoder: bool = True
    tie_word_embeddings: bool = True


class Seq2SeqConfig(HeadlineConfig):
    """The last `spare_tokens` of the vocabulary stand for an article's own unknown words."""

    model_type = "arheadline-seq2seq"

    context_length: int = 80
    spare_tokens: int = 0
    hidden_size: int = 256
    encoder_layers: int = 2
    decoder_layers: int = 2
    dropout: float = 0.2


class AttentionConfig(Seq2SeqConfig):
    model_type = "arheadline-attention"


class CopyNetConfig(AttentionConfig):
    model_type = "arheadline-copynet"
