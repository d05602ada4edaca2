"""The arithmetic limit of `fec mask` on this CPU: its int8 products alone, at the best rate measured.

FEC_DATA=... python benchmarks/lime_limit.py
"""

import os
import time
from dataclasses import replace

import numpy as np
import onnx
from one_way import settled_claims

from fec_ray.checking.verifiers.classifier import shared_verifier
from fec_ray.core.settings import MaskSettings
from fec_ray.masking import load_masker
from fec_ray.models.checkpoints import find_checkpoint
from fec_ray.models.one_way.folder import SHIPPED, OneWayShape, folder_name
from fec_ray.models.tokenization import Inputs

CLAIMS, EVERY = 200, 100
ROWS, WIDTH = 1_536, 768


def tokens_a_claim() -> float:
    verifier, counts = shared_verifier(SHIPPED), []
    runtime = verifier.encoder.runtime

    def counted(inputs: Inputs) -> np.ndarray:
        counts.append(inputs["row"].size)
        return runtime.run(inputs)

    verifier.encoder.runtime = replace(runtime, run=counted)
    claims = settled_claims("claims/train.jsonl.gz")[: CLAIMS * EVERY : EVERY]
    load_masker(MaskSettings("lime", SHIPPED)).mask(claims)
    return sum(counts) / len(claims)


def products_a_token() -> int:
    """The last layer makes only keys and values for most tokens, and the first shares its projections."""
    shape = OneWayShape.of(find_checkpoint(folder_name(SHIPPED)))
    config = find_checkpoint(shape.base).config()
    width, layers = config["hidden_size"], config["num_hidden_layers"]
    return (layers - 1) * (4 * width + 2 * shape.units) * width - width**2


def best_products_a_second() -> float:
    graph = onnx.parser.parse_graph("g (uint8[r, w] x) => (int32[r, w] y) { y = MatMulInteger(x, weight) }")
    graph.initializer.append(onnx.numpy_helper.from_array(np.ones((WIDTH, WIDTH), np.int8), "weight"))
    model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 17)], ir_version=9)
    # Only after fec_ray.models, which turns its telemetry off.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    rows, times = np.ones((ROWS, WIDTH), np.uint8), []
    for _ in range(500):
        started = time.perf_counter()
        session.run(None, {"x": rows})
        times.append(time.perf_counter() - started)
    return ROWS * WIDTH**2 / min(times)


if __name__ == "__main__":
    rate, tokens, products = best_products_a_second(), tokens_a_claim(), products_a_token()
    print(f"{tokens:.0f} tokens a claim, {products / 1e6:.1f} million multiplications a token")
    print(f"{rate / 1e9:.0f} billion a second, so at most {rate / tokens / products:.1f} claims a second")
