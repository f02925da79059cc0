"""What every custom model shares: its likelihood, its place in `generate()`, and the tuned search.

A model scores slots and not the vocabulary: first the tokens that it may write freely, then those that
it may copy from this article. One softmax covers both, and a token's probability is the sum of its slots.
"""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers import GenerationConfig, GenerationMixin, PreTrainedModel

from .configuration import HeadlineConfig
from .outputs import DecoderCache, HeadlineOutput, Memory
from .running import compile_search, run_search
from .search import TINY
from .search_options import SearchOptions

IGNORED = -100


class HeadlineModel(PreTrainedModel, GenerationMixin):
    """A subclass has an `encoder` with a `lexicon`, a `decoder`, and a `generator_bias`."""

    config: HeadlineConfig
    encoder: Any
    decoder: Any
    generator_bias: nn.Parameter
    accepts_loss_kwargs = True

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        labels: Tensor | None = None,
        encoder_outputs: Memory | None = None,
        cache: DecoderCache | None = None,
        use_cache: bool = False,
        num_items_in_batch: Tensor | int | None = None,
        loss_only: bool = False,
        **_: Any,
    ) -> HeadlineOutput:
        memory = self.encoder(input_ids, attention_mask) if encoder_outputs is None else encoder_outputs
        if decoder_input_ids is None:
            if labels is None:
                raise ValueError("pass `labels` or `decoder_input_ids`")
            decoder_input_ids = self.prepare_decoder_input_ids_from_labels(labels)
        lexicon, tokens = self.encoder.lexicon, decoder_input_ids[:, None]  # (rows, one beam, target)
        weights, further_loss = torch.ones_like(tokens[:, 0, 0]), 0
        if self.training and labels is not None:
            weights, further_loss = self.supervise(memory, labels)
        if cache is None:
            zeros = (self.generator_bias.new_zeros(len(tokens), 1, size) for size in self.decoder.state_sizes)
            cache = DecoderCache(tuple(zeros), lexicon(lexicon.generated))
        queries, copy_scores, state = self.decoder(
            memory, tokens, lexicon.stems[tokens], lexicon(tokens), cache.state
        )

        def probs(steps: Any) -> Tensor:
            generated = F.linear(queries[steps], cache.generator, self.generator_bias)
            return torch.cat([generated.float(), copy_scores[steps]], -1).softmax(-1)  # (*steps, slots)

        loss = None
        if labels is not None:
            steps = (labels != IGNORED).nonzero(as_tuple=True)  # padding gets no scores
            rows = steps[0]
            losses = self._token_losses(probs(steps), memory.slot_tokens[rows], labels[steps])
            count = len(rows) if num_items_in_batch is None else num_items_in_batch
            loss = ((losses * weights[rows]).sum() + further_loss) / count
        return HeadlineOutput(
            loss=loss,
            logits=None if loss_only else self._over_vocabulary(probs(...), memory.slot_tokens),
            cache=DecoderCache(state, cache.generator) if use_cache else None,
        )

    def supervise(self, memory: Any, labels: Tensor) -> tuple[Tensor, Any]:
        """Show a training step's memory its labels. Return each row's weight and a further, summed loss."""
        return torch.ones_like(labels[:, 0]), 0

    def prepare_decoder_input_ids_from_labels(self, labels: Tensor) -> Tensor:
        tokens = F.pad(labels[:, :-1], (1, 0), value=self.config.decoder_start_token_id)
        return tokens.masked_fill(tokens == IGNORED, self.config.pad_token_id)

    def _token_losses(self, probs: Tensor, slot_tokens: Tensor, labels: Tensor) -> Tensor:
        """`probs` and `slot_tokens` are (tokens, slots). A label in no slot is learnt as unknown."""
        hits = slot_tokens == labels[:, None]
        hits[:, self.config.unk_token_id] |= ~hits.any(1)  # special tokens have the first slots
        losses = -_log((probs * hits).sum(1))
        if smoothing := self.config.label_smoothing * self.training:
            spread = -_log(probs[:, : len(self.generator_bias)]).mean(1)  # masked slots get no share
            losses = (1 - smoothing) * losses + smoothing * spread
        return losses

    def _over_vocabulary(self, probs: Tensor, slot_tokens: Tensor) -> Tensor:
        dense = probs.new_zeros(*probs.shape[:2], self.config.vocab_size)  # (rows, target, vocabulary)
        return _log(dense.scatter_add_(2, slot_tokens[:, None].expand_as(probs), probs))

    @classmethod
    def _supports_default_dynamic_cache(cls) -> bool:
        return False

    def generate(
        self,
        inputs: Tensor | None = None,
        generation_config: GenerationConfig | None = None,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        """The stock `generate()`, by way of the tuned search wherever that covers the settings."""
        given = vars(generation_config) | kwargs if generation_config else kwargs
        given = {name: value for name, value in given.items() if value is not None}
        settings = vars(self.generation_config) | given
        input_ids, attention_mask = settings.pop("input_ids", inputs), settings.pop("attention_mask", None)
        options = SearchOptions.covering(settings)
        if options is None or input_ids is None or args or self.training:
            return super().generate(inputs, generation_config, *args, **kwargs)
        if attention_mask is not None:
            input_ids = input_ids.masked_fill(attention_mask == 0, self.config.pad_token_id)
        sequences = [sequence for best in run_search(self, input_ids, options) for sequence in best]
        longest = max(map(len, sequences))
        padded = [sequence + [options.pad_token_id] * (longest - len(sequence)) for sequence in sequences]
        return torch.tensor(padded, device=input_ids.device)

    def compile_search(self) -> bool:
        """Move the search to ONNX Runtime now, and not once it has had enough work. Say whether it could."""
        return compile_search(self, self.generation_config.num_beams or 1)


def _log(probs: Tensor) -> Tensor:
    return probs.clamp_min(TINY).log()
