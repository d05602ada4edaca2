import os
import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from fec_ray.core.settings import FILLER, MASKING_VERIFIER, RERANKER
from fec_ray.models import onnx_export
from fec_ray.models.agreement import agrees
from fec_ray.models.checkpoints import Checkpoint, find_checkpoint, import_transformers
from fec_ray.models.encoder import Encoder
from fec_ray.models.int8 import mean_activations, quantise_products, quantise_weight
from fec_ray.models.runtime import Runtime
from fec_ray.models.seq2seq import QuantisedSeq2Seq
from fec_ray.models.tokenization import EncoderTokenizer
from fec_ray.models.torch_encoder import speed_up_deberta
from fec_ray.models.torch_seq2seq import TorchSeq2Seq

PAIRS = [
    ("Mars has two moons, Phobos and Deimos.", "Mars has five moons."),
    ("The Nile flows north through Egypt into the Mediterranean Sea, past Cairo.", "The Nile is in Egypt."),
    ("Owls hunt at night.", "Saffron is costly."),
]


@pytest.fixture(scope="module")
def encoder():
    return Encoder(find_checkpoint(MASKING_VERIFIER), "logits")


@given(st.integers(0, 2**32), st.integers(1, 40))
def test_int8_weights_cannot_saturate_sixteen_bits(seed, rows):
    weight = np.random.default_rng(seed).standard_t(2, (rows, 5)).astype(np.float32)
    integers, scale = quantise_weight(weight)
    assert np.all(np.abs(integers * scale - weight) <= scale * 0.501)
    wide = integers.astype(int)
    assert np.all(255 * np.abs(wide[0 : rows - 1 : 2] + wide[1::2]) < 2**15)


def test_int8_is_corrected_for_a_channel_that_is_always_huge():
    chance = np.random.default_rng(0)
    weight = chance.normal(size=(64, 8)).astype(np.float32)
    # Whole numbers with a peak of 127 are exact in int8, so only the weights are rounded.
    states = chance.integers(-2, 3, (2, 1, 30, 64)).astype(np.float32)
    states[..., 0] = 127

    def error(*, corrected):
        graph = onnx.parser.parse_graph("g (float[b, t, 64] x) => (float[b, t, 8] y) { y = MatMul(x, w) }")
        graph.initializer.append(onnx.numpy_helper.from_array(weight, "w"))
        model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 17)], ir_version=9)
        typical = {"x": states[0], "attention_mask": np.ones((1, 30))}
        quantise_products(model, mean_activations(model, typical) if corrected else None)
        (product,) = onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"x": states[1]})
        return np.abs(product - states[1] @ weight).mean()

    assert error(corrected=True) < error(corrected=False) / 4


def test_int8_agrees_with_torch_and_ignores_other_groups(encoder):
    (exact,) = Encoder(find_checkpoint(MASKING_VERIFIER), "logits", exact=True).run([PAIRS])
    together, _, alone = encoder.run([PAIRS, [], PAIRS[:1]])
    assert encoder.runtime.name == "onnx int8"
    assert np.abs(together - exact).max() < 0.5
    assert np.array_equal(alone, encoder.run([PAIRS[:1]])[0])


def test_batches_across_groups_give_each_group_its_rows(encoder, monkeypatch):
    groups = [PAIRS[1:], [], PAIRS[:1]]
    apart = encoder.run(groups)
    monkeypatch.setattr(encoder, "runtime", Runtime("as on a GPU", encoder.runtime.run, on_gpu=True))
    mixed = encoder.run(groups)
    assert list(map(len, mixed)) == [2, 0, 1]
    assert np.allclose(np.concatenate(mixed[::2]), np.concatenate(apart[::2]), atol=0.3)


def test_int8_that_fails_its_check_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "fec_ray.models.int8.quantise_weight",
        lambda weight: quantise_weight(np.ascontiguousarray(weight[::-1])),
    )
    checkpoint = find_checkpoint(RERANKER)
    onnx_export.export_checked(checkpoint, "logits", EncoderTokenizer(checkpoint), tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["fp32.onnx"]


def tiny_deberta(tmp_path):
    transformers = import_transformers()
    config = transformers.DebertaV2Config(
        vocab_size=50, hidden_size=16, num_hidden_layers=2, num_attention_heads=2, intermediate_size=16,
        relative_attention=True, share_att_key=True, position_buckets=256, pos_att_type=["p2c", "c2p"],
        pooler_hidden_size=16, initializer_range=0.5,
    )  # fmt: skip
    torch.manual_seed(0)
    transformers.DebertaV2ForSequenceClassification(config).save_pretrained(tmp_path)
    return onnx_export.TorchEncoder(Checkpoint("random", tmp_path, ""), "logits")


def test_in_training_deberta_never_waits_for_the_device(tmp_path):
    model, ids = tiny_deberta(tmp_path), np.ones((2, 9), int)
    inputs = {"input_ids": ids, "attention_mask": ids}
    before = model.run(inputs)
    speed_up_deberta(model.model, {})
    with torch.profiler.profile() as profile:
        after = model.run(inputs)
    assert "aten::item" not in [event.name for event in profile.events()]
    assert np.allclose(after, before, atol=1e-4)


@pytest.mark.parametrize("length", [5, 300])
def test_skipping_unread_work_leaves_deberta_s_output(tmp_path, length):
    model = tiny_deberta(tmp_path)
    ids = np.random.default_rng(0).integers(1, 50, (3, length))
    inputs = {"input_ids": ids, "attention_mask": (np.arange(length) < [[length], [length - 1], [2]]) * 1}
    before = model.run(inputs)
    model.skip_unread_work()
    assert np.allclose(model.run(inputs), before, atol=1e-4)


def test_both_t5_runtimes_agree():
    checkpoint = find_checkpoint(FILLER)
    groups = [["Mars has two moons. Mars has <extra_id_0> moons."], []]
    results = []
    for runtime in (QuantisedSeq2Seq(checkpoint), TorchSeq2Seq(checkpoint, "cpu")):
        (((beam, _),), none) = runtime.generate(groups, 2, [8, 8], stop="<extra_id_1>")
        (((greedy,),), _) = runtime.generate(groups, 1, [8, 8], stop="<extra_id_1>")
        ((fluent,),) = runtime.log_probabilities([["cola sentence: Mars has two moons."]], "acceptable")
        assert (beam.text, greedy.text, none) == ("<extra_id_0> two", "<extra_id_0> two", [])
        results.append([beam.log_probability, greedy.log_probability, fluent])
    assert np.allclose(*results, atol=0.2)


def test_wrong_logits_are_not_lost_among_states():
    reference = np.random.default_rng(0).standard_normal((12, 5, 3_000))
    outputs = np.concatenate([-reference[..., :3], reference[..., 3:]], axis=-1)
    assert agrees(outputs, reference) and not agrees(outputs, reference, logits=3)


def test_onnx_runtime_is_told_not_to_report_its_use():
    script = (
        "import os, sys\n"
        "def stop(event, arguments):\n"
        "    if event == 'import' and arguments[0] == 'onnxruntime':\n"
        "        print(os.environ.get('ORT_DISABLE_TELEMETRY'), flush=True)\n"
        "        os._exit(0)\n"
        "sys.addaudithook(stop)\n"
        "import fec_ray\n"
        "fec_ray.Pipeline().check_document('Mars has five moons.', ['Mars has two moons.'])\n"
    )
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "1\n"
