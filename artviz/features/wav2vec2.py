"""wav2vec 2.0 as two ONNX graphs, built from its published weights.

Time runs along axis 0 throughout, so that the convolutions are matrix products like the rest.
"""

from collections.abc import Callable, Sequence

import numpy as np

from artviz.base.signals import Array
from artviz.features.graph import Graph

Weights = Callable[[str], Array]
"""Gives a tensor by its name in the checkpoint, without the leading `wav2vec2.`."""

WIDTH = 768
_HEADS = 12
_KERNELS = (3, 3, 3, 2, 2)  # Of the convolutions after the first two. Each has stride 2.


def convolutions(weights: Weights) -> bytes:
    """From `windows` (n, 11) and the first layer's `filters` (11, 512) to frames (n // 64, 768).

    A window is ten samples and a one, which takes the filters' offset.
    """
    g = Graph()

    def kernel(layer: int) -> Array:
        """Shape (outputs, taps, inputs)."""
        return weights(f"feature_extractor.conv_layers.{layer}.conv.weight").transpose(0, 2, 1)

    # GELU(y) is y / 2 plus an even part. The second layer all but cancels the former, which 8 bits
    # are too coarse for; being linear in the windows, it is cheap to take exactly.
    half = g("Mul", "filters", np.float32(0.5))
    even = g("Gemm", "windows", half, g("Gelu", g("MatMul", "windows", "filters")), alpha=-1.0)
    linear = g("Flatten", g("MatMul", half, kernel(1).transpose(1, 2, 0)), axis=2)
    x = g.product(_taps(g, even, 3), kernel(1))
    x = g("Gelu", g("Gemm", _taps(g, "windows", 3), linear, x))
    for layer, taps in enumerate(_KERNELS, 2):
        x = g("Gelu", g.product(_taps(g, x, taps), kernel(layer)))
    x = _normalised(g, weights, x, "feature_projection.layer_norm")
    x = _linear(g, weights, x, "feature_projection.projection")
    return g.serialised(["windows", "filters"], x)


def transformer(weights: Weights, layers: Sequence[int]) -> bytes:
    """From `frames` (n, 768) to the hidden states of `layers`, side by side."""
    g = Graph()
    name = "encoder.pos_conv_embed.conv"
    direction = weights(f"{name}.weight_v")
    kernel = weights(f"{name}.weight_g") * direction / np.linalg.norm(direction, axis=(0, 1))
    x = g("Unsqueeze", g("Transpose", "frames"), [0])
    x = g("Conv", x, kernel, weights(f"{name}.bias"), group=16, pads=[64, 63])
    x = g("Add", g("Gelu", g("Transpose", x, perm=[0, 2, 1])), "frames")
    states = [_normalised(g, weights, x, "encoder.layer_norm")]
    for layer in range(max(layers)):
        states.append(_layer(g, weights, states[-1], f"encoder.layers.{layer}"))
    wanted = g("Concat", *(states[layer] for layer in layers), axis=2)
    return g.serialised(["frames"], g("Squeeze", wanted, [0]))


def _layer(g: Graph, weights: Weights, x: str, name: str) -> str:
    qkv = [_linear(g, weights, x, f"{name}.attention.{each}_proj") for each in "qkv"]
    heard = g("MultiHeadAttention", *qkv, num_heads=_HEADS, domain="com.microsoft")
    x = g("Add", x, _linear(g, weights, heard, f"{name}.attention.out_proj"))
    x = _normalised(g, weights, x, f"{name}.layer_norm")
    inner = g("Gelu", _linear(g, weights, x, f"{name}.feed_forward.intermediate_dense"))
    x = g("Add", x, _linear(g, weights, inner, f"{name}.feed_forward.output_dense"))
    return _normalised(g, weights, x, f"{name}.final_layer_norm")


def _taps(g: Graph, x: str, count: int) -> str:
    """Every second run of `count` rows, as one row."""
    ends = [*range(1 - count, 0), np.iinfo(np.int64).max]
    shifted = [g("Slice", x, [tap], [end], [0], [2]) for tap, end in enumerate(ends)]
    return g("Concat", *shifted, axis=1)


def _linear(g: Graph, weights: Weights, x: str, name: str) -> str:
    return g("Add", g.product(x, weights(f"{name}.weight")), weights(f"{name}.bias"))


def _normalised(g: Graph, weights: Weights, x: str, name: str) -> str:
    return g("LayerNormalization", x, weights(f"{name}.weight"), weights(f"{name}.bias"))
