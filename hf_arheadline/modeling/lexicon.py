"""What the pointer model knows about each token: its vector, its stem and its other forms."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .configuration import PointerConfig

AFFIX_CLASSES = 48


class Lexicon(nn.Module):
    """A token's vector is the sum of rows for its character n-grams and, if it is common, for itself.

    So a vocabulary of whole words costs few weights, and forms of one word start out alike.
    The tables are filled from the training corpus and saved with the weights.
    """

    rows: Tensor  # (vocabulary, rows a token): into `embedding`, with 0 for none
    stems: Tensor  # (vocabulary,): equal for the forms of one word
    affixes: Tensor  # (vocabulary, 2): the classes of the prefix and the suffix
    forms: Tensor  # (vocabulary, forms): the token itself, then what headlines turn it into, or padding
    log_counts: Tensor  # (vocabulary,)
    generated: Tensor  # (generator,): the tokens that need not be copied

    def __init__(self, config: PointerConfig) -> None:
        super().__init__()
        self.embedding = nn.EmbeddingBag(config.embedding_rows, config.hidden_size, mode="sum", padding_idx=0)
        # Until they are filled, the tables make a plain model in which every token stands alone.
        tokens = torch.arange(config.vocab_size, dtype=torch.int32)
        own_rows = 1 + tokens[:, None] % (config.embedding_rows - 1)
        self.register_buffer("rows", F.pad(own_rows, (0, config.rows_per_token - 1)))
        self.register_buffer("stems", tokens.clone())
        self.register_buffer("affixes", torch.zeros(config.vocab_size, 2, dtype=torch.int32))
        self.register_buffer("forms", F.pad(tokens[:, None], (0, config.forms_per_token - 1)))
        self.register_buffer("log_counts", torch.zeros(config.vocab_size))
        self.register_buffer("generated", tokens[: config.generator_size].clone())

    def forward(self, tokens: Tensor) -> Tensor:
        """Return the vectors, (*tokens, width)."""
        if torch.jit.is_tracing():  # ONNX has no bags
            return F.embedding(self.rows[tokens], self.embedding.weight).sum(-2)
        if not tokens.is_cpu:  # where finding the distinct tokens would cost more than it saves
            return self.embedding(self.rows[tokens.flatten()]).view(*tokens.shape, -1)
        distinct, places = tokens.unique(return_inverse=True)
        return F.embedding(places, self.embedding(self.rows[distinct]))

    def generator(self) -> Tensor:
        """Return the vectors of the tokens that can be written freely, (generator, width)."""
        return self(self.generated)
