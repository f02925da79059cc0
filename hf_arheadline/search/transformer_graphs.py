"""A BART or a Marian model as ONNX graphs: to read an article, to advance beams, and to judge headlines."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .graph import Graph, Weights

Config = Mapping[str, Any]  # as in config.json
ACTIVATIONS = {"gelu": "Gelu", "relu": "Relu"}
NARROWEST_QUANTIZED = 256  # a narrower model gains little from int8, and its headlines change more


def is_convertible(config: Config) -> bool:
    is_plain = config.get("tie_word_embeddings", True) and config.get(
        "share_encoder_decoder_embeddings", True
    )
    return (
        config.get("model_type") in ("bart", "marian")
        and is_plain
        and config["activation_function"] in ACTIVATIONS
    )


def convert(config: Config, weights: Weights, judge: Weights | None, quantize: bool = True) -> list[bytes]:
    quantize = quantize and config["d_model"] >= NARROWEST_QUANTIZED
    graphs = [build(Graph(weights, quantize), config) for build in (encoder_graph, step_graph)]
    return [*graphs, judge_graph(config, weights, judge)] if judge else graphs


def encoder_graph(graph: Graph, config: Config) -> bytes:
    """From one article's tokens to its states, and the keys and values of each decoder layer."""
    heads = config["encoder_attention_heads"]
    tokens, places = (
        graph.input("tokens", np.int64, 1, "source"),
        graph.input("places", np.int64, 1, "source"),
    )
    states = embed(graph, config, "encoder", tokens, places)  # (1, source, width)
    for layer in layer_names(config, "encoder"):
        attended = graph.op(
            "MultiHeadAttention", *project(graph, states, layer, by_row=False), num_heads=heads
        )
        states = add_attention(graph, states, attended, f"{layer}.self_attn", by_row=False)
        states = feed_forward(graph, config, states, layer)
    layers = [
        f"{layer}.encoder_attn.{part}_proj" for layer in layer_names(config, "decoder") for part in "kv"
    ]
    return graph.serialize([states, *graph.linears(states, *layers)])


def step_graph(graph: Graph, config: Config) -> bytes:
    """From each beam's last token to its likeliest next ones, the probabilities of all, and the longer cache.

    An article's beams share one cache, which only grows. `ancestors` hides the other beams' entries.
    """
    heads = config["decoder_attention_heads"]
    head_width = config["d_model"] // heads
    tokens = graph.input("tokens", np.int64, "articles", "beams")
    places = graph.input("places", np.int64, 1, "places")  # one for all beams, or one for each
    ancestors = graph.input("ancestors", np.float32, "articles", 1, "beams", "seen")
    padding = graph.input("padding", np.float32, "articles", 1, "beams", "source")
    banned, tried = graph.input("banned", np.int64, "bans"), graph.input("tried", np.int64, 1)
    layers = layer_names(config, "decoder")
    memory, past = (
        [
            [
                graph.input(f"{layer}.{length}.{part}", np.float32, "articles", heads, length, head_width)
                for part in "kv"
            ]
            for layer in layers
        ]
        for length in ("source", "past")
    )
    states, cache = embed(graph, config, "decoder", tokens, places), []  # (articles, beams, width)
    for layer, article, earlier in zip(layers, memory, past, strict=True):
        inputs = (*project(graph, states, layer), "", "", ancestors, *earlier)
        attended, *present = graph.outputs_of("MultiHeadAttention", 3, *inputs, num_heads=heads)
        cache += present
        states = add_attention(graph, states, attended, f"{layer}.self_attn")
        queries = graph.linear(states, f"{layer}.encoder_attn.q_proj")
        attended = graph.op("MultiHeadAttention", queries, *article, "", "", padding, num_heads=heads)
        states = feed_forward(
            graph, config, add_attention(graph, states, attended, f"{layer}.encoder_attn"), layer
        )
    logits = graph.product(states, graph.weight("model.shared.weight"), graph.weight("final_logits_bias")[0])
    probs = graph.op("Softmax", logits)  # (articles, beams, vocabulary)
    zeros = graph.op("ConstantOfShape", graph.op("Shape", banned))
    allowed = graph.op("ScatterElements", graph.op("Reshape", probs, [-1]), banned, zeros)
    probs = graph.op("Reshape", allowed, graph.op("Shape", probs))
    return graph.serialize([*graph.outputs_of("TopK", 2, probs, tried), probs, *cache])


def judge_graph(config: Config, weights: Weights, judge: Weights) -> bytes:
    """The judge is laid out as the model's decoder, whose word vectors it shares, and sees both ways."""
    graph = Graph({**judge, "model.shared.weight": weights["model.shared.weight"]}, quantize=True)
    tokens, places, copied = (
        graph.input(name, np.int64, 1, "length") for name in ("tokens", "places", "copied")
    )
    others = graph.input("others", np.float32, 1, 1, "length", "length")
    article = graph.input("article", np.float32, 1, "source", config["d_model"])
    heads, marks = (
        config["decoder_attention_heads"],
        graph.op("Gather", graph.weight("copied.weight"), copied),
    )
    states = embed(graph, config, "decoder", tokens, places, marks)  # (1, length, width)
    for layer in (layer for layer in layer_names(config, "decoder") if f"{layer}.fc1.bias" in judge):
        attended = graph.op(
            "MultiHeadAttention", *project(graph, states, layer), "", "", others, num_heads=heads
        )
        states = add_attention(graph, states, attended, f"{layer}.self_attn")
        queries = graph.linear(states, f"{layer}.encoder_attn.q_proj")
        memory = graph.linears(article, *(f"{layer}.encoder_attn.{part}_proj" for part in "kv"))
        attended = graph.op("MultiHeadAttention", queries, *memory, num_heads=heads)
        states = add_attention(graph, states, attended, f"{layer}.encoder_attn")
        states = feed_forward(graph, config, states, layer)
    return graph.serialize([graph.linear(states, "head")])


def layer_names(config: Config, side: str) -> list[str]:
    return [f"model.{side}.layers.{index}" for index in range(config[f"{side}_layers"])]


def embed(graph: Graph, config: Config, side: str, tokens: str, places: str, *more: str) -> str:
    width = config["d_model"]
    vectors = graph.op("Gather", graph.weight("model.shared.weight"), tokens)
    scale = np.float32(width**0.5 if config["scale_embedding"] else 1)
    vectors = graph.op("Sum", graph.op("Mul", vectors, scale), *more)
    if config["model_type"] == "marian":
        angles = np.arange(config["max_position_embeddings"])[:, None] / 10000 ** (
            np.arange(0, width, 2) / width
        )
        sinusoids = np.hstack([np.sin(angles), np.cos(angles)]).astype(np.float32)
        return graph.op("Add", vectors, graph.op("Gather", sinusoids, places))
    positions = graph.weight(f"model.{side}.embed_positions.weight")[2:]  # BART leaves two rows unused
    return graph.add_and_norm(
        vectors, graph.op("Gather", positions, places), f"model.{side}.layernorm_embedding"
    )


def project(graph: Graph, states: str, layer: str, by_row: bool = True) -> list[str]:
    """The queries, keys and values of self-attention."""
    return graph.linears(states, *(f"{layer}.self_attn.{part}_proj" for part in "qkv"), by_row=by_row)


def add_attention(graph: Graph, states: str, attended: str, attention: str, by_row: bool = True) -> str:
    return graph.add_and_norm(
        states, graph.linear(attended, f"{attention}.out_proj", by_row), f"{attention}_layer_norm"
    )


def feed_forward(graph: Graph, config: Config, states: str, layer: str) -> str:
    hidden = graph.op(ACTIVATIONS[config["activation_function"]], graph.linear(states, f"{layer}.fc1"))
    return graph.add_and_norm(states, graph.linear(hidden, f"{layer}.fc2"), f"{layer}.final_layer_norm")
