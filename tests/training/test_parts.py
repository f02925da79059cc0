import numpy as np
import torch

from hf_arheadline.training.examples import SimilarLengths
from hf_arheadline.training.muon import orthogonalize


def test_orthogonalizing_keeps_the_singular_vectors_and_levels_the_values():
    torch.manual_seed(0)
    matrix = torch.randn(40, 16) * torch.logspace(0, 1.5, 16)
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    values = left.T @ orthogonalize(matrix[None])[0] @ right.T
    torch.testing.assert_close(values, values.diag().diag(), atol=1e-3, rtol=0)
    assert values.diag().min() > 0.6 and values.diag().max() < 1.25


def test_each_epoch_holds_every_row_once_in_its_own_order_with_little_padding():
    lengths = np.random.default_rng(0).integers(3, 30, 1003)
    sampler = SimilarLengths(lengths, 10, seed=1)
    first = list(sampler)
    assert sorted(first) == list(range(1003)) and list(sampler) == first
    assert lengths[first[:1000]].reshape(-1, 10).max(1).mean() < 1.25 * lengths.mean()
    sampler.set_epoch(1)
    assert list(sampler) != first
