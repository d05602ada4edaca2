"""The objectives that teach a T5 to rewrite a claim."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import pyarrow as pa
import torch

from fec_ray.correctors.prompts import FORMAT_KEY, InputFormat, render_prompt
from fec_ray.errors import InputError
from fec_ray.metrics.sari import sari
from fec_ray.models.checkpoints import import_transformers
from fec_ray.records import Claim, MaskedClaim
from fec_ray.text.spelling import spell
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
from fec_ray.training.settings import TrainingSettings

_PROMPT_TOKENS = 512
_TARGET_TOKENS = 256
_IGNORED = -100


@dataclass(frozen=True)
class CorrectorObjective(ABC):
    settings: TrainingSettings

    input_format: ClassVar[InputFormat]
    schema: ClassVar[pa.Schema] = pa.schema(
        [("input_ids", pa.list_(pa.int32())), ("labels", pa.list_(pa.int32()))]
    )

    @abstractmethod
    def lesson(self, claim: Claim, epoch: int) -> tuple[MaskedClaim, str]:
        """What the model reads, and what it should write."""

    def check(self) -> None:
        name = self.settings.model
        config = load_config(name)
        if not config.is_encoder_decoder:
            raise InputError(f"a corrector starts from a model like T5, and {name} is a {config.model_type}")
        if self.input_format is InputFormat.MASKED and "<extra_id_0>" not in load_tokenizer(name).get_vocab():
            raise InputError(f"masks are written as T5's <extra_id_N> tokens, which {name} lacks")

    def encode(self, claim: Claim, epoch: int) -> Example:
        masked, target = self.lesson(claim, epoch)
        return {
            "input_ids": self._tokens(render_prompt(masked, self.input_format), _PROMPT_TOKENS),
            "labels": self._tokens(spell(target), _TARGET_TOKENS),
        }

    def load_model(self) -> torch.nn.Module:
        config = load_config(self.settings.model)
        setattr(config, FORMAT_KEY, self.input_format.value)
        model = load_pretrained(import_transformers().AutoModelForSeq2SeqLM, self.settings.model, config)
        return with_lora(model, "SEQ_2_SEQ_LM") if self.settings.lora else model

    def loss(self, model: torch.nn.Module, examples: Sequence[Example]) -> torch.Tensor:
        labels = padded([example["labels"] for example in examples], _IGNORED, model)
        inputs = self._inputs([example["input_ids"] for example in examples], model)
        return model(**inputs, labels=labels, use_cache=False).loss * (labels != _IGNORED).sum()

    def rewrite(self, model: Any, claims: Sequence[MaskedClaim]) -> list[str]:
        prompts = [
            self._tokens(render_prompt(masked, self.input_format), _PROMPT_TOKENS) for masked in claims
        ]
        longest = max(len(self._tokens(spell(masked.claim.text), _TARGET_TOKENS)) for masked in claims)
        written = model.generate(
            **self._inputs(prompts, model), max_new_tokens=longest + 16, num_beams=1, do_sample=False
        )
        return load_tokenizer(self.settings.model).batch_decode(written, skip_special_tokens=True)

    def save(self, model: Any, folder: Path) -> None:
        if not self.settings.lora:
            save_whole(model, self.settings, folder)
            return
        adapter = model.peft_config["default"]
        # As loaded, this is the path of one machine's cache.
        adapter.base_model_name_or_path = self.settings.model
        # peft holds a set, whose order changes from run to run.
        adapter.target_modules = sorted(adapter.target_modules)
        model.half().save_pretrained(folder, save_embedding_layers=False)
        # peft's blank model card.
        (folder / "README.md").unlink()

    def _tokens(self, text: str, limit: int) -> list[int]:
        return load_tokenizer(self.settings.model)(text, truncation=True, max_length=limit)["input_ids"]

    def _inputs(self, rows: Sequence[Sequence[int]], model: torch.nn.Module) -> dict[str, torch.Tensor]:
        return model_inputs(rows, load_tokenizer(self.settings.model).pad_token_id, model)


@dataclass(frozen=True)
class SupervisedObjective(CorrectorObjective):
    """Write the reference fix, given the claim as it is."""

    # The share that is learned from of the claims that need no fix.
    keep_true: float = 1.0

    input_format = InputFormat.PLAIN
    varies_by_epoch: ClassVar[bool] = False

    def describe(self) -> dict[str, Any]:
        return {
            "objective": "supervised",
            "input_format": self.input_format.value,
            "keep_true": self.keep_true,
        }

    def skip_reason(self, claim: Claim) -> str | None:
        if not claim.reference:
            return "no reference fix"
        if (
            not needs_fix(claim)
            and random.Random(f"{self.settings.seed} {claim.text}").random() >= self.keep_true
        ):
            return "true, and left out by --keep-true"
        return None

    def lesson(self, claim: Claim, epoch: int) -> tuple[MaskedClaim, str]:
        return MaskedClaim(claim), claim.reference or claim.text

    def validation(self, claims: Sequence[Claim], *, held_out: bool) -> tuple[str, list[Claim]]:
        return "sari", list(filter(needs_fix, claims))

    def score(self, model: torch.nn.Module, claims: Sequence[Claim]) -> list[float]:
        fixes = self.rewrite(model, [MaskedClaim(claim) for claim in claims])
        return [score_fix(claim, fix) for claim, fix in zip(claims, fixes, strict=True)]


def needs_fix(claim: Claim) -> bool:
    return bool(claim.reference) and claim.reference != claim.text


def score_fix(claim: Claim, fix: str) -> float:
    return sari(spell(claim.text), fix, spell(claim.reference or claim.text)).final
