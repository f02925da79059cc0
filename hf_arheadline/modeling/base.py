"""What every custom model shares: its likelihood, its place in `generate()`, and the tuned search.

A model scores slots and not the vocabulary: first the tokens that it may write freely, then those that
it may copy from this article. One softmax covers both, and a token's probability is the sum of its slots.
"""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from transformers import GenerationConfig, GenerationMixin, PreTrainedModel
from transformers import initialization as init

from ..search.beam_search import TINY
from ..search.options import SearchOptions
from ..search.running import compile_search, run_search
from .configuration import HeadlineConfig
from .outputs import DecoderCache, HeadlineOutput, Memory

IGNORED = -100


class HeadlineModel(PreTrainedModel, GenerationMixin):
    """A subclass has an `encoder` with a `lexicon`, a `decoder`, and a `generator_bias`."""

    config: HeadlineConfig
    encoder: Any
    decoder: Any
    generator_bias: nn.Parameter
    embedding_std: float
    accepts_loss_kwargs = True

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding | nn.EmbeddingBag):
            init.normal_(module.weight, std=self.embedding_std)
            if module.padding_idx is not None:
                padding = torch.tensor(module.padding_idx, device=module.weight.device)
                init.copy_(module.weight, module.weight.index_fill(0, padding, 0))
        elif isinstance(module, nn.Linear | nn.LSTM | nn.LSTMCell):
            inputs = module.in_features if isinstance(module, nn.Linear) else module.hidden_size
            for parameter in module.parameters():
                init.uniform_(parameter, -(inputs**-0.5), inputs**-0.5)
        else:
            super()._init_weights(module)

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        labels: Tensor | None = None,
        encoder_outputs: Memory | None = None,
        cache: Any = None,
        use_cache: bool = False,
        output_attentions: bool | None = None,
        num_items_in_batch: Tensor | int | None = None,
        loss_only: bool = False,
        **_: Any,
    ) -> HeadlineOutput:
        memory = self.encoder(input_ids, attention_mask) if encoder_outputs is None else encoder_outputs
        if decoder_input_ids is None:
            if labels is None:
                raise ValueError("pass `labels` or `decoder_input_ids`")
            decoder_input_ids = self.prepare_decoder_input_ids_from_labels(labels)
        tokens = decoder_input_ids[:, None]  # (rows, one beam, target)
        weights, further_loss = torch.ones_like(tokens[:, 0, 0]), 0
        if self.training:  # the stock trainer keeps the labels to itself when it smooths them
            weights, further_loss = self.condition_on_headlines(
                memory, decoder_input_ids if labels is None else labels
            )
        if not isinstance(cache, DecoderCache):  # `generate()` starts with an empty one of its own kind
            cache = self._first_cache(tokens)
        wants_attention = self.config.output_attentions if output_attentions is None else output_attentions
        attentions: list[Tensor] | None = [] if wants_attention else None
        queries, copy_scores, state = self.decoder(
            memory, tokens, self.encoder.lexicon, cache.state, attentions
        )

        def probs(steps: Any) -> Tensor:
            return self._slot_probs(queries[steps], copy_scores[steps], cache)

        loss = None
        if labels is not None:
            steps = (labels != IGNORED).nonzero(as_tuple=True)  # padding gets no scores
            rows = steps[0]
            losses = self._token_losses(probs(steps), memory.copy_tokens[rows], labels[steps])
            count = len(rows) if num_items_in_batch is None else num_items_in_batch
            loss = ((losses * weights[rows]).sum() + further_loss) / count
        logits = None
        if not loss_only:
            dense = self._over_vocabulary(probs(...), memory.copy_tokens)
            is_generating = encoder_outputs is not None
            logits = _log(dense if is_generating else self._sharing_unknown(dense, memory.copy_tokens))
        if attentions is not None and self.decoder.copies:
            copied = probs(...)[..., len(self.generator_bias) :]  # (rows, target, forms × source)
            attentions.append(copied.unflatten(2, (-1, attentions[0].shape[3])).sum(2)[:, None])
        return HeadlineOutput(
            loss=loss,
            logits=logits,
            cache=DecoderCache(state, cache.generator) if use_cache else None,
            cross_attentions=None if attentions is None else tuple(attentions),
        )

    def log_likelihoods(self, input_ids: Tensor, labels: Tensor) -> Tensor:
        """Of several headlines an article: (articles, headlines, target) gives (articles, headlines)."""
        memory, tokens = self.encoder(input_ids), self.prepare_decoder_input_ids_from_labels(labels)
        cache, flat = self._first_cache(tokens), labels.flatten(1)
        queries, copy_scores, _ = self.decoder(memory, tokens, self.encoder.lexicon, cache.state)
        steps = (flat != IGNORED).nonzero(as_tuple=True)
        probs = self._slot_probs(queries[steps], copy_scores[steps], cache)
        losses = self._token_losses(probs, memory.copy_tokens[steps[0]], flat[steps])
        return -losses.new_zeros(flat.shape).index_put(steps, losses).view_as(labels).sum(2)

    def condition_on_headlines(self, memory: Any, labels: Tensor) -> tuple[Tensor, Any]:
        """In training, add to `memory` what is to be known of the true headlines.

        Return each row's weight in the loss, and a further loss, summed over the rows.
        """
        return torch.ones_like(labels[:, 0]), 0

    def prepare_decoder_input_ids_from_labels(self, labels: Tensor) -> Tensor:
        return shift_right(labels, self.config)

    def _first_cache(self, tokens: Tensor) -> DecoderCache:
        zeros = (self.generator_bias.new_zeros(*tokens.shape[:2], size) for size in self.decoder.state_sizes)
        return DecoderCache(tuple(zeros), self.encoder.lexicon.generator())

    def _slot_probs(self, queries: Tensor, copy_scores: Tensor, cache: DecoderCache) -> Tensor:
        generated = F.linear(queries, cache.generator, self.generator_bias)
        return torch.cat([generated.float(), copy_scores], -1).softmax(-1)  # (*steps, slots)

    def _token_losses(self, probs: Tensor, copy_tokens: Tensor, labels: Tensor) -> Tensor:
        """`probs` is (tokens, slots). A label in no slot is learnt as unknown."""
        generated = self.encoder.lexicon.generated.long()
        slot_of = labels.new_full((self.config.vocab_size,), -1)
        slot_of[generated] = torch.arange(len(generated), device=labels.device)
        slots, hits = slot_of[labels], copy_tokens == labels[:, None]  # (tokens,), (tokens, copied slots)
        # Special tokens have the first slots.
        slots = slots.masked_fill((slots < 0) & ~hits.any(1), self.config.unk_token_id)
        places = torch.cat([slots[:, None], len(generated) + torch.ones_like(copy_tokens).cumsum(1) - 1], 1)
        hits = torch.cat([slots[:, None] >= 0, hits], 1)
        losses = -_log((probs.gather(1, places.clamp_min(0)) * hits).sum(1))
        if smoothing := self.config.label_smoothing * self.training:
            spread = -_log(probs[:, : len(self.generator_bias)]).mean(1)  # masked slots get no share
            losses = (1 - smoothing) * losses + smoothing * spread
        return losses

    def _over_vocabulary(self, probs: Tensor, copy_tokens: Tensor) -> Tensor:
        generated = self.encoder.lexicon.generated.long().expand(len(probs), -1)
        tokens = torch.cat([generated, copy_tokens], 1)[:, None].expand_as(probs)
        dense = probs.new_zeros(*probs.shape[:2], self.config.vocab_size)  # (rows, target, vocabulary)
        return dense.scatter_add_(2, tokens, probs)

    def _sharing_unknown(self, dense: Tensor, copy_tokens: Tensor) -> Tensor:
        """Tokens in no slot are learnt as unknown, so they share its probability equally.

        A loss that is computed from the logits, such as the stock label smoothing, then finds no token
        impossible, and teaches what the model's own loss does.
        """
        unknown = torch.ones_like(dense[:, 0], dtype=torch.bool)  # (rows, vocabulary)
        unknown.scatter_(1, copy_tokens, False)
        unknown[:, self.encoder.lexicon.generated.long()] = False
        unknown[:, self.config.unk_token_id] = True
        share = dense[:, :, [self.config.unk_token_id]] / unknown.sum(1)[:, None, None]
        return torch.where(unknown[:, None], share, dense)

    def resize_token_embeddings(self, new_num_tokens: int | None = None, *_: Any, **__: Any) -> nn.Module:
        if new_num_tokens not in (None, self.config.vocab_size):
            raise NotImplementedError(
                f"the vocabulary of this {self.config.model_type} model is fixed: its tables for copying "
                "were built for its tokenizer. Train a new model, or resize the starter, which is a BART"
            )
        return self.encoder.lexicon.embedding

    def generate(
        self,
        inputs: Tensor | None = None,
        generation_config: GenerationConfig | None = None,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        """The stock `generate()`, by way of the tuned search wherever that covers the settings."""
        settings = dict(kwargs)
        input_ids, attention_mask = settings.pop("input_ids", inputs), settings.pop("attention_mask", None)
        options = self.search_options(generation_config, **settings)
        if options is None or input_ids is None or args or self.training:
            return super().generate(inputs, generation_config, *args, **kwargs)
        if attention_mask is not None:
            input_ids = input_ids.masked_fill(attention_mask == 0, self.config.pad_token_id)
        sequences = [found.tokens for best in run_search(self, input_ids, options) for found in best]
        longest = max(map(len, sequences))
        padded = [sequence + [options.pad_token_id] * (longest - len(sequence)) for sequence in sequences]
        return torch.tensor(padded, device=input_ids.device)

    def search_options(
        self, generation_config: GenerationConfig | None = None, **kwargs: Any
    ) -> SearchOptions | None:
        """The settings of a call to `generate()`, or None where the tuned search does not cover them."""
        given = vars(generation_config) | kwargs if generation_config else kwargs
        return SearchOptions.of(vars(self.generation_config), given)

    def compile_search(self) -> bool:
        """Move the search to ONNX Runtime now, and not once it has had enough work. Say whether it could."""
        return compile_search(self, self.generation_config.num_beams or 1)


def shift_right(labels: Tensor, config: Any) -> Tensor:
    """The decoder's inputs for these labels. `config` is a model's, or its generation config."""
    tokens = F.pad(labels[..., :-1], (1, 0), value=config.decoder_start_token_id)
    return tokens.masked_fill(tokens == IGNORED, config.pad_token_id)


def _log(probs: Tensor) -> Tensor:
    return probs.clamp_min(TINY).log()
