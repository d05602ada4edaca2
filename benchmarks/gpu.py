"""Checks the GPU's runtimes against the CPU, and prints their speed and how busy the device was.

    python benchmarks/gpu.py [--small]

It needs only torch and transformers, and downloads nothing: the networks have the defaults' shapes, with
random weights and tokens. So it leaves out choosing evidence and LIME's fit, which lime_worker.py times.
Without a GPU the same code runs on the CPU, for which `--small` is meant. The status is 1 if a check fails.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

# The package need not be installed.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from fec_ray.models.agreement import agrees, relative_error
from fec_ray.models.batching import Batcher
from fec_ray.models.checkpoints import Checkpoint, import_transformers
from fec_ray.models.devices import has_gpu, torch_device
from fec_ray.models.one_way.packing import Question, question_batcher
from fec_ray.models.one_way.reader import OneWayReader
from fec_ray.models.runtime import queued_runtime, torch_runtime
from fec_ray.models.span_reader import SpanReader
from fec_ray.models.tokenization import Inputs, stack_passes
from fec_ray.models.torch_encoder import TorchEncoder, speed_up_deberta
from fec_ray.models.torch_seq2seq import TorchSeq2Seq

transformers = import_transformers()

# Width, layers, and units in a feed-forward layer.
ONE_WAY, BASE, LARGE, MINI, SMALL = (
    (768, 6, 1_024),
    (768, 12, 3_072),
    (1_024, 24, 4_096),
    (384, 6, 1_536),
    (64, 2, 64),
)
# The vocabulary's size costs an encoder only memory, but T5 scores all of it at each step.
VOCABULARY, T5_VOCABULARY = 1_000, 32_128
DEBERTA = {
    "relative_attention": True, "share_att_key": True, "position_buckets": 256,
    "pos_att_type": ["p2c", "c2p"],
    "norm_rel_ebd": "layer_norm", "position_biased_input": False,
}  # fmt: skip
CHECKED, MARKS, TRAINING_BATCH, WRITTEN_TOKENS = 8, 10, 6, 16


@dataclass(frozen=True)
class Outcome:
    runtime: str
    found: np.ndarray
    wanted: np.ndarray
    claims_a_second: float
    busy: float


class Stopwatch:
    """The device counts as busy from the first to the last operation of each watched call."""

    def __init__(self) -> None:
        self._marks: list[Any] = []

    def mark(self, *_: Any) -> None:
        if has_gpu():
            self._marks.append(torch.cuda.Event(enable_timing=True))
            self._marks[-1].record()
        else:
            self._marks.append(time.perf_counter())

    def watching(self, network: torch.nn.Module) -> torch.nn.Module:
        network.register_forward_pre_hook(self.mark)
        # A call that runs out of memory has an end too.
        network.register_forward_hook(self.mark, always_call=True)
        return network

    def time(self, work: Callable[[], Any], claims: int) -> tuple[float, float]:
        """Claims a second and the busy share, in a second run, as the first allocates and picks kernels."""
        for _ in range(2):
            self._marks.clear()
            started = time.perf_counter()
            work()
            if has_gpu():
                torch.cuda.synchronize()
            seconds = time.perf_counter() - started
        spans = zip(self._marks[::2], self._marks[1::2], strict=True)
        busy = sum(start.elapsed_time(end) / 1e3 if has_gpu() else end - start for start, end in spans)
        return claims / seconds, busy / seconds


class Trials:
    def __init__(self, claims: int, *, small: bool) -> None:
        self._claims, self._small = claims, small
        self._chance = np.random.default_rng(0)

    def lime(self) -> Outcome:
        def question(words: int) -> Question:
            claim, shown = self._ids(words + 4), self._chance.random((8 + 3 * words, words + 4)) < 0.7
            evidence = self._ids(self._chance.integers(20, 110)).tolist()
            return Question(evidence, np.where(shown, claim, 4).ravel(), np.full(len(shown), words + 4))

        network = OneWayReader(self._classifier("Roberta", ONE_WAY, type_vocab_size=1), (1, 0))
        questions = list(map(question, self._chance.integers(4, 13, 4 * self._claims)))
        return self._encode(network, question_batcher(512), questions, lambda one: len(one.lengths))

    def span_verifier(self) -> Outcome:
        passes = self._passes(self._claims, 80, 400, marks=True)
        return self._encode(self._span_reader(), _pass_batcher(), passes, lambda one: one["marks"].size)

    def second_reader(self) -> Outcome:
        passes = self._passes(self._claims, 60, 300, marks=True)
        return self._encode(self._span_reader(LARGE), _pass_batcher(), passes, lambda one: one["marks"].size)

    def reranker(self) -> Outcome:
        return self._encode_passes(self._classifier("Bert", MINI), "logits", 30, 120)

    def embedder(self) -> Outcome:
        return self._encode_passes(self._classifier("Bert", MINI), "mean", 10, 80)

    def corrector(self) -> Outcome:
        (width, layers, units), size = (SMALL, VOCABULARY) if self._small else (BASE, T5_VOCABULARY)
        config = transformers.T5Config(
            vocab_size=size, d_model=width, d_ff=units, num_layers=layers, num_heads=width // 64,
            decoder_start_token_id=0,
        )  # fmt: skip
        pieces = ["<pad>", "</s>", "<unk>", *(f"▁{number}" for number in range(3, size))]
        tokenizer = transformers.T5Tokenizer(vocab=[(piece, -1.0) for piece in pieces], extra_ids=0)
        with _stored(transformers.T5ForConditionalGeneration(config), tokenizer) as checkpoint:
            reference, model = TorchSeq2Seq(checkpoint, "cpu"), TorchSeq2Seq(checkpoint, torch_device())
        lengths = self._chance.integers(40, 140, max(self._claims // 4, CHECKED))
        groups, watch = [[" ".join(map(str, self._ids(length)))] for length in lengths], Stopwatch()
        # Rounding may change what random weights write, so the scores of given answers are compared.
        found, wanted = (
            np.ravel([each.log_probabilities(groups[:CHECKED], answer) for answer in ("5 6", "7 8", "9 10")])
            for each in (model, reference)
        )
        for part in (model._model, model._model.encoder):
            watch.watching(part)
        speed = watch.time(lambda: model.generate(groups, 2, [WRITTEN_TOKENS] * len(groups)), len(groups))
        return Outcome(f"{torch_device()} {model._model.dtype}".replace("torch.", ""), found, wanted, *speed)

    def span_training(self) -> Outcome:
        """The gradient of the head, in the precision that training uses, with every weight learning."""
        batch, watch = _stack(self._passes(TRAINING_BATCH, 80, 400, marks=True)), Stopwatch()
        is_mixed = has_gpu() and torch.cuda.is_bf16_supported(including_emulation=False)
        reference, positions = self._span_reader(), {}
        network = deepcopy(reference).to(torch_device())
        speed_up_deberta(network.classifier, positions)

        def gradient(model: SpanReader) -> np.ndarray:
            watch.mark()
            model.zero_grad()
            with torch.autocast(torch_device(), torch.bfloat16, enabled=is_mixed and model is network):
                outputs = model.read(batch).cpu()
            positions.clear()
            outputs.float().square().mean().backward()
            watch.mark()
            return model.head_states.weight.grad.cpu().numpy().ravel()

        steps = max(self._claims // 32, 1)
        speed = watch.time(lambda: [gradient(network).size for _ in range(steps)], steps * TRAINING_BATCH)
        name = f"{torch_device()} {'bfloat16' if is_mixed else 'float32'}"
        return Outcome(name, gradient(network), gradient(reference), *speed)

    def _encode_passes(self, classifier: Any, head: Any, shortest: int, longest: int) -> Outcome:
        with _stored(classifier) as checkpoint:
            network = TorchEncoder(checkpoint, head)
        return self._encode(network, _pass_batcher(), self._passes(self._claims, shortest, longest))

    def _encode(
        self, network: Any, batcher: Batcher, items: list, size: Callable[[Any], int | None] = lambda _: None
    ) -> Outcome:
        """The CPU reads each item alone. `size` says how much of an item's output is not padding."""
        checked, watch = items[:CHECKED], Stopwatch()
        wanted = [network.run(batcher.inputs([item]))[0] for item in checked]

        def load() -> Any:
            return watch.watching(deepcopy(network))

        runtime = (
            torch_runtime("This network", load, lambda: batcher.inputs(checked), exact=False)
            if has_gpu()
            else queued_runtime("cpu float32", load())
        )
        found = [
            rows[: size(item)] for item, rows in zip(checked, batcher.run(runtime, checked), strict=True)
        ]
        join = np.stack if size(checked[0]) is None else np.concatenate
        speed = watch.time(lambda: batcher.run(runtime, items), len(items))
        return Outcome(runtime.name, join(found), join(wanted), *speed)

    def _classifier(self, family: str, shape: tuple[int, int, int], **more: Any) -> Any:
        width, layers, units = SMALL if self._small else shape
        config = getattr(transformers, f"{family}Config")(
            vocab_size=VOCABULARY, hidden_size=width, num_hidden_layers=layers, intermediate_size=units,
            num_attention_heads=12 if width == MINI[0] else width // 64, pooler_hidden_size=width,
            num_labels=3,
            # At the usual spread, random outputs hardly vary, and rounding would outweigh that.
            initializer_range=width**-0.5, **more,
        )  # fmt: skip
        return getattr(transformers, f"{family}ForSequenceClassification")(config).eval()

    def _span_reader(self, shape: Any = BASE) -> SpanReader:
        classifier = self._classifier("DebertaV2", shape, **DEBERTA)
        return SpanReader(classifier, MARKS, classifier.config.num_hidden_layers // 2)

    def _passes(self, count: int, shortest: int, longest: int, *, marks: bool = False) -> list[Inputs]:
        rows = [self._ids(length)[None] for length in self._chance.integers(shortest, longest, count)]
        return [
            {"input_ids": ids, "attention_mask": np.ones_like(ids)}
            | ({"marks": ids % MARKS} if marks else {})
            for ids in rows
        ]

    def _ids(self, count: int) -> np.ndarray:
        return self._chance.integers(5, VOCABULARY, count)


def _stack(passes: Sequence[Inputs]) -> Inputs:
    return stack_passes(passes, pad_id=0)


def _pass_batcher() -> Batcher[Inputs]:
    return Batcher(lambda one: one["input_ids"].shape, _stack)


@contextmanager
def _stored(*parts: Any) -> Iterator[Checkpoint]:
    with tempfile.TemporaryDirectory() as folder:
        for part in parts:
            part.save_pretrained(folder)
        yield Checkpoint("a random network", Path(folder), "")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--small", action="store_true", help="Tiny networks, and few claims.")
    small = parser.parse_args().small
    torch.manual_seed(0)
    trials, failures = Trials(CHECKED if small else 1_024, small=small), 0
    print(
        f"{torch.cuda.get_device_name() if has_gpu() else 'No GPU, so the CPU'}, torch {torch.__version__}\n"
    )
    print("| path | runtime | error, of the outputs' spread | agrees | claims a second | device busy |")
    print("|---" * 6 + "|")
    for name in (
        "lime",
        "span_verifier",
        "second_reader",
        "reranker",
        "embedder",
        "corrector",
        "span_training",
    ):
        outcome = getattr(trials, name)()
        error, is_close = relative_error(outcome.found, outcome.wanted), agrees(outcome.found, outcome.wanted)
        failures += not is_close
        speed = f"{outcome.claims_a_second:,.0f} | {outcome.busy:.0%}"
        cells = f"{error:.1%} | {'yes' if is_close else 'NO'} | {speed}"
        print(f"| {name.replace('_', ' ')} | {outcome.runtime} | {cells} |", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
