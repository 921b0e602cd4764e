"""A BERT cross-encoder's published weights as an int8 ONNX graph, built in a moment.

This keeps PyTorch out of memory, and needs no ONNX export on the hub. The graph takes the tokens of
one pair of texts, so there is no padding, and a pair's score never depends on its neighbours.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_FUSED = "com.microsoft"
_INT8_LIMIT = 63  # seven bits, so that sums cannot overflow on processors without VNNI


def cross_encoder_graph(config: Mapping[str, Any], weights: Mapping[str, NDArray[Any]]) -> bytes:
    graph = _BertGraph(config, weights)
    states = graph.embeddings()
    layers = config["num_hidden_layers"]
    for layer in range(layers):
        states = graph.layer(f"bert.encoder.layer.{layer}", states, last=layer == layers - 1)
    pooled = graph.node("Tanh", graph.dense("bert.pooler.dense", states))
    return graph.serialised(graph.dense("classifier", pooled))


class _BertGraph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, NDArray[Any]]) -> None:
        self._config = config
        self._weights = weights
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def embeddings(self) -> str:
        word, token_type, position = (
            self.node("Gather", self._weights[f"bert.embeddings.{name}_embeddings.weight"], name)
            for name in ("word", "token_type", "position")
        )
        return self._normalised("bert.embeddings", self.node("Add", word, token_type), position)

    def layer(self, name: str, states: str, *, last: bool) -> str:
        keys, values = (self.dense(f"{name}.attention.self.{n}", states) for n in ("key", "value"))
        if last:  # only the first token's state is read from it
            states = self.node("Gather", states, np.array([0]), axis=1)
        queries = self.dense(f"{name}.attention.self.query", states)
        heads = self._config["num_attention_heads"]
        mixed = self.node(
            "MultiHeadAttention", queries, keys, values, domain=_FUSED, num_heads=heads
        )
        attended = self.dense(f"{name}.attention.output.dense", mixed)
        states = self._normalised(f"{name}.attention.output", attended, states)
        wide = self.node("Gelu", self.dense(f"{name}.intermediate.dense", states), domain=_FUSED)
        return self._normalised(f"{name}.output", self.dense(f"{name}.output.dense", wide), states)

    def dense(self, name: str, states: str) -> str:
        matrix = self._weights[f"{name}.weight"].T
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / np.float32(_INT8_LIMIT)
        rounded = np.round(matrix / scales).astype(np.int8)
        bias = self._weights[f"{name}.bias"]
        return self.node("DynamicQuantizeMatMul", states, rounded, scales, "", bias, domain=_FUSED)

    def serialised(self, output: str) -> bytes:
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
            for name in ("word", "token_type", "position")
        ]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "cross-encoder", inputs, outputs, self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        return bytes(model.SerializeToString())

    def _normalised(self, name: str, states: str, skipped: str) -> str:
        scale, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        total = self.node("Add", states, skipped)
        epsilon = self._config["layer_norm_eps"]
        return self.node("LayerNormalization", total, scale, bias, epsilon=epsilon)

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
