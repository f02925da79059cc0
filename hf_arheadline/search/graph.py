"""Write an ONNX graph of Transformer layers straight from their weights, in int8 or in float32."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any

import numpy as np

Weights = Mapping[str, np.ndarray]
LARGEST_WEIGHT = 63  # 7 bits, because AVX2 adds pairs of 8-bit products in 16 bits, where they could overflow
_MICROSOFT = {"DynamicQuantizeMatMul", "MatMulIntegerToFloat", "MultiHeadAttention"}


class Graph:
    """Values are named by strings. Each method adds nodes and returns the name of the result."""

    def __init__(self, weights: Weights, quantize: bool) -> None:
        self.onnx: Any = import_module("onnx")  # transformers would demand what a statement imports
        self.weights, self.quantize = weights, quantize
        self.nodes: list[Any] = []
        self.inputs: list[Any] = []
        self.constants: list[Any] = []

    def input(self, name: str, dtype: type, *shape: int | str) -> str:
        helper = self.onnx.helper
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self.inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def constant(self, value: Any) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(self.onnx.numpy_helper.from_array(np.asarray(value), name))
        return name

    def outputs_of(self, operator: str, count: int, *inputs: Any, **attributes: Any) -> list[str]:
        """An input that is not a name becomes a constant."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        outputs = [f"{operator}{len(self.nodes)}.{place}" for place in range(count)]
        domain = "com.microsoft" if operator in _MICROSOFT else ""
        self.nodes.append(self.onnx.helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def op(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self.outputs_of(operator, 1, *inputs, **attributes)[0]

    def weight(self, name: str) -> np.ndarray:
        return self.weights[name].astype(np.float32)

    def linears(self, states: str, *layers: str, by_row: bool = True) -> list[str]:
        """Several layers of one size on the same input, as one product."""
        weight, bias = (
            np.concatenate([self.weight(f"{layer}.{part}") for layer in layers])
            for part in ("weight", "bias")
        )
        product = self.product(states, weight, bias, by_row)
        if len(layers) == 1:
            return [product]
        return self.outputs_of("Split", len(layers), product, axis=-1, num_outputs=len(layers))

    def linear(self, states: str, layer: str, by_row: bool = True) -> str:
        return self.linears(states, layer, by_row=by_row)[0]

    def product(self, states: str, weight: np.ndarray, bias: np.ndarray, by_row: bool = True) -> str:
        """`weight` is (outputs, inputs), and gets one scale for each output.

        Each row of `states` gets its own scale too, so that no result depends on the rest of the batch.
        One scale for all is faster, and will do where all rows are of one article and have no outliers.
        """
        if not self.quantize:
            return self.op("Add", self.op("MatMul", states, weight.T), bias)
        scales = np.maximum(np.abs(weight).max(1), 1e-8) / LARGEST_WEIGHT
        integers = np.rint(weight / scales[:, None]).astype(np.int8).T
        if not by_row:
            return self.op("DynamicQuantizeMatMul", states, integers, scales, "", bias)
        largest = self.op("ReduceMax", self.op("Abs", states), [-1])  # (*rows, 1)
        largest = self.op("Add", largest, np.float32(1e-8))
        step, zero = np.float32(1 / 127), np.uint8(128)
        rows = self.op("QuantizeLinear", self.op("Mul", states, self.op("Reciprocal", largest)), step, zero)
        product = self.op("MatMulIntegerToFloat", rows, integers, step, scales, zero)
        return self.op("Add", self.op("Mul", product, largest), bias)

    def add_and_norm(self, states: str, change: str, norm: str) -> str:
        scale, bias = self.weight(f"{norm}.weight"), self.weight(f"{norm}.bias")
        return self.op("LayerNormalization", self.op("Add", states, change), scale, bias)

    def serialize(self, outputs: Sequence[str]) -> bytes:
        helper = self.onnx.helper
        results = list(map(helper.make_empty_tensor_value_info, outputs))
        graph = helper.make_graph(self.nodes, "arheadline", self.inputs, results, self.constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=10).SerializeToString()
