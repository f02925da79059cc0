import numpy as np
import torch
from datasets import Dataset

from hf_arheadline.training.arguments import HeadlineTrainingArguments
from hf_arheadline.training.examples import SimilarLengths, without_least_copied
from hf_arheadline.training.muon import MuonAdamW, orthogonalize


def test_orthogonalizing_keeps_the_singular_vectors_and_levels_the_values():
    torch.manual_seed(0)
    matrix = torch.randn(40, 16) * torch.logspace(0, 1.5, 16)
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    values = left.T @ orthogonalize(matrix[None])[0] @ right.T
    torch.testing.assert_close(values, values.diag().diag(), atol=1e-3, rtol=0)
    assert values.diag().min() > 0.6 and values.diag().max() < 1.25


def test_muon_skips_an_overflow_of_fp16_and_unscales_the_next_step():
    def steps(scaler, *inputs):
        torch.manual_seed(0)
        layer, args = torch.nn.Linear(16, 16), HeadlineTrainingArguments(learning_rate=0.1, bf16=False)
        args.fp16 = scaler.is_enabled()
        optimizer = MuonAdamW(layer, args, set())
        for rows in inputs:
            scaler.scale(layer(rows).square().sum()).backward()
            scaler.step(optimizer)
            scaler.update()
            optimizer.zero_grad()
        return layer.state_dict()

    rows, scaling, plain = torch.eye(16), torch.amp.GradScaler("cpu"), torch.amp.GradScaler(enabled=False)
    torch.testing.assert_close(steps(scaling, rows, rows / 0, rows), steps(plain, rows, rows))


def test_the_rows_that_copy_least_are_left_out():
    labels = [[1, 2, 3], [7, 8, 9], [3, 2, 1], [1, 8, 9]]  # they copy 5, 0, 3 and 1 of 5 tokens and pairs
    rows = Dataset.from_dict({"input_ids": [[1, 2, 3]] * 4, "labels": labels})
    assert without_least_copied(rows, 0.5)["labels"] == [[1, 2, 3], [3, 2, 1]]


def test_each_epoch_holds_every_row_once_in_its_own_order_with_little_padding():
    lengths = np.random.default_rng(0).integers(3, 30, 1003)
    sampler = SimilarLengths(lengths, 10, seed=1)
    first = list(sampler)
    assert sorted(first) == list(range(1003)) and list(sampler) == first
    assert lengths[first[:1000]].reshape(-1, 10).max(1).mean() < 1.25 * lengths.mean()
    sampler.set_epoch(1)
    assert list(sampler) != first
