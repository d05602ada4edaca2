"""The paper's verifier: a three-way classifier of a claim against its evidence."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import pyarrow as pa
import torch

from fec_ray.errors import InputError
from fec_ray.models.checkpoints import find_checkpoint, import_transformers
from fec_ray.models.tokenization import EncoderTokenizer
from fec_ray.records import Claim, Label, Reject
from fec_ray.text.focus import focus, join_excerpts
from fec_ray.training.objective import Example
from fec_ray.training.pretrained import (
    load_config,
    load_pretrained,
    load_tokenizer,
    model_inputs,
    padded,
    save_whole,
    with_lora,
)
from fec_ray.training.selection import has_evidence
from fec_ray.training.settings import TrainingSettings
from fec_ray.verifier.labels import output_labels

# As many as ClassifierVerifier will give the trained model.
_EVIDENCE_TOKENS = 160


@dataclass(frozen=True)
class VerifierObjective:
    settings: TrainingSettings

    varies_by_epoch: ClassVar[bool] = False
    schema: ClassVar[pa.Schema] = pa.schema(
        [
            ("input_ids", pa.list_(pa.int32())),
            ("token_type_ids", pa.list_(pa.int8())),
            ("labels", pa.list_(pa.int8())),
        ]
    )

    def describe(self) -> dict[str, Any]:
        return {"objective": "verifier"}

    def check(self) -> None:
        name = self.settings.model
        config = load_config(name)
        if type(config) not in import_transformers().MODEL_FOR_MASKED_LM_MAPPING or config.is_encoder_decoder:
            raise InputError(f"a verifier starts from a model like BERT, and {name} is a {config.model_type}")

    def skip_reason(self, claim: Claim) -> str | None:
        return None if claim.label in list(Label) else "not one of FEVER's three labels"

    def encode(self, claim: Claim, epoch: int) -> Example:
        tokenizer = _pair_tokenizer(self.settings.model)
        excerpts = focus(
            claim.text,
            claim.evidence,
            _EVIDENCE_TOKENS,
            lambda text: tokenizer.count(tokenizer.as_text(text)),
        )
        [pair] = tokenizer.encode(
            [(tokenizer.as_text(join_excerpts(excerpts)), tokenizer.as_text(claim.text))]
        )
        label = _labels(self.settings.model).index(Label(claim.label or ""))
        return {"input_ids": pair.ids, "token_type_ids": pair.type_ids, "labels": [label]}

    def load_model(self) -> torch.nn.Module:
        name = self.settings.model
        config = load_config(name)
        config.id2label = {index: label.value for index, label in enumerate(_labels(name))}
        config.label2id = {label: index for index, label in config.id2label.items()}
        model = load_pretrained(import_transformers().AutoModelForSequenceClassification, name, config)
        return with_lora(model, "SEQ_CLS") if self.settings.lora else model

    def loss(self, model: torch.nn.Module, examples: Sequence[Example]) -> torch.Tensor:
        logits = self._logits(model, examples)
        labels = torch.tensor([example["labels"][0] for example in examples], device=logits.device)
        return torch.nn.functional.cross_entropy(logits.float(), labels, reduction="sum")

    def validation(self, claims: Sequence[Claim], *, held_out: bool) -> tuple[str, list[Claim]]:
        return "accuracy", [claim for claim in claims if self.skip_reason(claim) is None]

    def score(self, model: torch.nn.Module, claims: Sequence[Claim]) -> list[float]:
        examples = [self.encode(claim, 0) for claim in claims]
        guesses = self._logits(model, examples).argmax(dim=1).tolist()
        return [
            100.0 * ([guess] == example["labels"]) for guess, example in zip(guesses, examples, strict=True)
        ]

    def save(self, model: torch.nn.Module, folder: Path) -> None:
        save_whole(model, self.settings, folder)

    def _logits(self, model: torch.nn.Module, examples: Sequence[Example]) -> torch.Tensor:
        tokenizer = load_tokenizer(self.settings.model)
        inputs = model_inputs([example["input_ids"] for example in examples], tokenizer.pad_token_id, model)
        if "token_type_ids" in tokenizer.model_input_names:
            inputs["token_type_ids"] = padded([example["token_type_ids"] for example in examples], 0, model)
        return model(**inputs).logits


def require_neutral_evidence(rows: Iterable[Claim | Reject | None]) -> None:
    """Without this, FEVER's own files would quietly give a verifier that knows two labels."""
    found = False
    for row in rows:
        if isinstance(row, Claim) and row.label == Label.NOT_ENOUGH_INFO:
            if has_evidence(row):
                return
            found = True
    if found:
        raise InputError(
            "the NOT ENOUGH INFO claims have no evidence. Retrieve some with --index, "
            "or leave them out with --label SUPPORTS --label REFUTES"
        )


@cache
def _pair_tokenizer(name: str) -> EncoderTokenizer:
    return EncoderTokenizer(find_checkpoint(name))


@cache
def _labels(name: str) -> list[Label]:
    """A model that is a three-way verifier already keeps its order, and so what its head has learned."""
    with suppress(InputError):
        if len(labels := output_labels(find_checkpoint(name))) == len(Label):
            return labels
    return list(Label)
