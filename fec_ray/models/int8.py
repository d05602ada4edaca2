"""Rewrites an ONNX graph's weight products in int8, with one activation scale a token.

ONNX Runtime's own dynamic quantisation takes one scale for a whole batch. That runs no faster, lets a few
outlying activations coarsen all the others, and makes a row's result depend on its batch-mates.
"""

import numpy as np
import onnx
from onnx import helper, numpy_helper


def quantise_products(model: onnx.ModelProto) -> None:
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer if len(tensor.dims) == 2}
    constants = {
        "int8.step": np.float32(1 / 127),
        "int8.zero": np.uint8(128),
        "int8.floor": np.float32(1e-12),
    }
    added: dict[str, np.ndarray] = {name: np.asarray(value) for name, value in constants.items()}
    nodes: list[onnx.NodeProto] = []
    quantised: set[str] = set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in weights:
            nodes.append(node)
            continue
        (activation, weight), output = node.input, node.output[0]
        if activation not in quantised:
            quantised.add(activation)
            nodes += _quantise_tokens(activation)
        added[f"{weight}.int8"], added[f"{weight}.scale"] = quantise_weight(
            numpy_helper.to_array(weights[weight])
        )
        operands = [f"{activation}.int8", f"{weight}.int8", "int8.step", f"{weight}.scale", "int8.zero"]
        nodes += [
            helper.make_node("MatMulIntegerToFloat", operands, [f"{output}.unit"], domain="com.microsoft"),
            helper.make_node("Mul", [f"{output}.unit", f"{activation}.peak"], [output]),
        ]
    graph.ClearField("node")
    graph.node.extend(nodes)
    used = {name for node in nodes for name in node.input}
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in used:
            del graph.initializer[index]
    graph.initializer.extend(numpy_helper.from_array(value, name) for name, value in added.items())
    if all(operators.domain != "com.microsoft" for operators in model.opset_import):
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def quantise_weight(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Integers and a scale for each column.

    CPUs without VNNI add neighbouring products in 16 bits, saturating. Keeping the sum of neighbouring
    weights within 128 rules that out, so every CPU gets the same integers.
    """
    even = len(weight) // 2 * 2
    neighbours = weight[0:even:2] + weight[1:even:2]
    peak = np.maximum(np.abs(weight).max(axis=0), np.abs(neighbours).max(axis=0, initial=1e-12))
    scale = (peak / 127).astype(np.float32)
    return np.rint(weight / scale).astype(np.int8), scale


def _quantise_tokens(name: str) -> list[onnx.NodeProto]:
    return [
        helper.make_node("Abs", [name], [f"{name}.size"]),
        helper.make_node("ReduceMax", [f"{name}.size"], [f"{name}.largest"], axes=[-1]),
        helper.make_node("Max", [f"{name}.largest", "int8.floor"], [f"{name}.peak"]),
        helper.make_node("Div", [name, f"{name}.peak"], [f"{name}.scaled"]),
        helper.make_node("QuantizeLinear", [f"{name}.scaled", "int8.step", "int8.zero"], [f"{name}.int8"]),
    ]
