"""Opens a role model of format 1, which kept its GRUs as plain arrays, as an ONNX network."""

from collections.abc import Mapping

import numpy as np
from onnx import numpy_helper, parser

from core.law.cases.roles.terms import Floats

_GRAPH = """
<ir_version: 8, opset_import: ["": 17]>
ensemble (float[sentences, width] features, int64[1] length) => (float[sentences, labels] mean)
<int64[1] batch = {{1}}, int64[2] flat = {{0, -1}}> {{
    {networks}
    mean = Mean({outputs})
}}"""
_NETWORK = """
    summed{n} = Gemm(features, input{n}, input_bias{n})
    hidden{n} = Relu(summed{n})
    batched{n} = Unsqueeze(hidden{n}, batch)
    states{n} = GRU<direction = "bidirectional", hidden_size = {memory}, linear_before_reset = 1>(
        batched{n}, gates{n}, recurrent{n}, gate_bias{n})
    both{n} = Reshape(states{n}, flat)
    joined{n} = Concat<axis = 1>(hidden{n}, both{n})
    scores{n} = Gemm(joined{n}, output{n}, output_bias{n})
    chances{n} = Softmax(scores{n})"""


def onnx_network(stored: Mapping[str, Floats]) -> bytes:
    weights = {k.removeprefix("network."): stored[k] for k in stored if k.startswith("network.")}
    count, _, memory, _ = weights["recurrent"].shape
    bias = weights["gate_bias"][:, :, 0]
    weights |= {
        "gates": weights["gates"].swapaxes(2, 3),
        "recurrent": weights["recurrent"].swapaxes(2, 3),
        "gate_bias": np.concatenate([bias, np.zeros_like(bias)], axis=2),
    }
    networks = "".join(_NETWORK.format(n=n, memory=memory) for n in range(count))
    outputs = ", ".join(f"chances{n}" for n in range(count))
    model = parser.parse_model(_GRAPH.format(networks=networks, outputs=outputs))
    model.graph.initializer.extend(
        numpy_helper.from_array(array, f"{name}{n}")
        for name, stacked in weights.items()
        for n, array in enumerate(stacked)
    )
    return bytes(model.SerializeToString())
