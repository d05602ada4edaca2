"""Teaches an NLI classifier to mark the words of a text that its sources do not support."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa
import torch

from fec_ray.checking.exact.workings import with_workings
from fec_ray.checking.verifiers.labels import output_labels
from fec_ray.checking.verifiers.span_reading import Mark, Reading, read_run
from fec_ray.checking.verifiers.spans import SpanVerifier
from fec_ray.core.cases import Statement
from fec_ray.core.errors import InputError
from fec_ray.core.records import Claim, Label, Verdict
from fec_ray.models.checkpoints import find_checkpoint
from fec_ray.models.devices import has_gpu
from fec_ray.models.span_folder import ROLE, SpanFolder, SpanShape
from fec_ray.models.span_network import SpanNetwork
from fec_ray.models.tokenization import EncoderTokenizer, Inputs
from fec_ray.models.torch_encoder import encoder_layers, speed_up_deberta
from fec_ray.training.int8_products import multiply_in_int8
from fec_ray.training.learner import has_fast_bfloat16
from fec_ray.training.objective import Example
from fec_ray.training.pretrained import load_config
from fec_ray.training.settings import TrainingSettings
from fec_ray.training.span_calibration import fit_calibration
from fec_ray.training.span_labels import LabelledText, why_unscorable
from fec_ray.training.span_loss import Truth, example_loss

# Of one text in an epoch. A further run teaches less than another text.
_MOST_RUNS = 3
# A text with no spans is learned from whole, and all its passes are in memory at once.
_MOST_RUNS_WITHOUT_SPANS = 6
_TRUTHS = {
    Verdict.CONTRADICTED: Truth.CONTRADICTED,
    Verdict.UNSUPPORTED: Truth.UNSUPPORTED,
    None: Truth.WRONG,
}
_PASS = pa.struct(
    [
        ("input_ids", pa.list_(pa.int32())),
        ("token_type_ids", pa.list_(pa.int8())),
        ("marks", pa.list_(pa.int8())),
        # Which of the example's labels it shares in.
        ("label", pa.int8()),
        # Of the statements' tokens.
        ("positions", pa.list_(pa.int16())),
        ("cases", pa.list_(pa.int16())),
        ("truths", pa.list_(pa.int8())),
    ]
)


class PassReader(torch.nn.Module):
    """Reads a whole batch in one call, as averaging gradients over workers needs."""

    def __init__(self, network: SpanNetwork) -> None:
        super().__init__()
        self.network = network
        self._positions: dict[Any, Any] = {}
        speed_up_deberta(network.classifier, self._positions)

    def forward(self, passes: Sequence[Inputs]) -> list[torch.Tensor]:
        try:
            if self.network.marks.weight.is_cuda:
                # The loss branches on its values, and on a GPU each branch would wait for the device.
                return list(self.network.read(_tokenizer(self.network.shape.base).stack(passes)).cpu())
            # A CPU gains nothing from a batch of long passes, and would pay for the padding.
            return [self.network.read(inputs)[0] for inputs in passes]
        finally:
            self._positions.clear()


@dataclass(frozen=True)
class SpanObjective:
    """`settings.model` is an NLI classifier, or a span model to go on from."""

    settings: TrainingSettings
    # How many of the top layers learn. By default half, or as many as the span model has.
    layers: int | None = None

    # Each epoch draws other runs of a long text.
    varies_by_epoch: ClassVar[bool] = True
    schema: ClassVar[pa.Schema] = pa.schema([("passes", pa.list_(_PASS)), ("labels", pa.list_(pa.int8()))])

    def describe(self) -> dict[str, Any]:
        return {"objective": "spans", "layers": self._shape().layers}

    def check(self) -> None:
        shape = self._shape()
        if len(_labels(shape.base)) != len(Label):
            raise InputError(
                f"a span verifier starts from a three-way NLI model, and {shape.base} has two labels"
            )
        if shape.layers > (depth := load_config(shape.base).num_hidden_layers):
            raise InputError(f"--layers is {shape.layers}, but {shape.base} has {depth}")
        if self.layers and self.layers < shape.layers:
            raise InputError(f"--layers cannot be under the {shape.layers} that {self.settings.model} has")
        # Damaged weights, or layers of another layout, would otherwise surface in a worker.
        self.load_model()

    def skip_reason(self, claim: Claim) -> str | None:
        if reason := why_unscorable(claim):
            return reason
        text = LabelledText.of(claim)
        runs = text.runs()
        if text.errors is None and len(runs) > _MOST_RUNS_WITHOUT_SPANS:
            return "too long to learn from without the errors' places"
        if text.errors and not any(map(text.has_error, runs)):
            return "its errors are all outside its statements"
        return None

    def group(self, claim: Claim) -> str:
        return LabelledText.of(claim).group

    def encode(self, claim: Claim, epoch: int) -> Example:
        text = LabelledText.of(claim)
        runs = text.runs()
        if text.errors is not None:
            random.Random(f"{self.settings.seed} {epoch} {claim.text}").shuffle(runs)
            runs = sorted(runs, key=text.has_error, reverse=True)[:_MOST_RUNS]
        tokenizer = _tokenizer(self._shape().base)
        by_run = [
            [_labelled_pass(each, run, text) for each in read_run(list(map(with_workings, cases)), tokenizer)]
            for run, cases in zip(runs, text.cases(runs), strict=True)
        ]
        if text.errors is None:
            passes = [read | {"label": 0} for own in by_run for read in own]
            return {"passes": passes, "labels": [_TRUTHS[text.kind]]}
        by_run = list(filter(None, by_run))
        passes = [read | {"label": at} for at, own in enumerate(by_run) for read in own]
        return {"passes": passes, "labels": list(map(_truth_of, by_run))}

    def load_model(self) -> torch.nn.Module:
        start = _span_folder(self.settings.model)
        network = SpanNetwork.from_folder(start, self.layers) if start else SpanNetwork(self._shape())
        if not has_gpu() and not has_fast_bfloat16(torch.device("cpu")):
            multiply_in_int8(encoder_layers(network.classifier))
        return PassReader(network)

    def loss(self, model: torch.nn.Module, examples: Sequence[Example]) -> torch.Tensor:
        return torch.stack(self._losses(model, examples)).sum()

    def validation(self, claims: Sequence[Claim], *, held_out: bool) -> tuple[str, list[Claim]]:
        return "likelihood", [claim for claim in claims if held_out or self.skip_reason(claim) is None]

    def score(self, model: torch.nn.Module, claims: Sequence[Claim]) -> list[float]:
        examples = [self.encode(claim, 0) for claim in claims]
        pairs = zip(self._losses(model, examples), examples, strict=True)
        return [100 * math.exp(-loss.item() / len(example["labels"])) for loss, example in pairs]

    def save(self, model: Any, folder: Path) -> None:
        model.network.save(folder)

    def calibrate(self, folder: Path, claims: Sequence[Claim]) -> None:
        fit_calibration(SpanVerifier.from_name(str(folder)), list(map(LabelledText.of, claims))).save(folder)

    def _shape(self) -> SpanShape:
        if start := _span_folder(self.settings.model):
            return start.shape.model_copy(update={"layers": max(self.layers or 0, start.shape.layers)})
        return _first_shape(self.settings.model, self.layers)

    def _losses(self, model: torch.nn.Module, examples: Sequence[Example]) -> list[torch.Tensor]:
        outputs = iter(model([_inputs(read) for example in examples for read in example["passes"]]))
        labels = _labels(self._shape().base)
        return [example_loss([next(outputs) for _ in one["passes"]], one, labels) for one in examples]


def _labelled_pass(reading: Reading, run: Sequence[Statement], text: LabelledText) -> dict[str, Any]:
    errors = [text.error_at(run[token.case], token.start, token.end) for token in reading.tokens]
    otherwise = Truth.UNKNOWN if text.errors is None else Truth.RIGHT
    return {name: row.tolist() for name, (row,) in reading.inputs.items() if name != "attention_mask"} | {
        "positions": [token.position for token in reading.tokens],
        "cases": [token.case for token in reading.tokens],
        "truths": [_TRUTHS[error.kind] if error else otherwise for error in errors],
    }


def _truth_of(passes: Sequence[dict[str, Any]]) -> Truth:
    return min({truth for read in passes for truth in read["truths"]} - {Truth.RIGHT}, default=Truth.RIGHT)


def _inputs(read: dict[str, Any]) -> Inputs:
    names = (name for name in ("input_ids", "token_type_ids", "marks") if read.get(name))
    inputs = {name: np.array([read[name]], np.int64) for name in names}
    return inputs | {"attention_mask": np.ones_like(inputs["input_ids"])}


def _span_folder(name: str) -> SpanFolder | None:
    return SpanFolder.open(name) if find_checkpoint(name).role == ROLE else None


@cache
def _first_shape(base: str, layers: int | None) -> SpanShape:
    depth = load_config(base).num_hidden_layers
    layers = layers or math.ceil(depth / 2)
    return SpanShape(base=base, layers=layers, marked_layer=max(depth - layers, 0), marks=len(Mark))


@cache
def _tokenizer(base: str) -> EncoderTokenizer:
    return EncoderTokenizer(find_checkpoint(base))


@cache
def _labels(base: str) -> list[Label]:
    return output_labels(find_checkpoint(base))
