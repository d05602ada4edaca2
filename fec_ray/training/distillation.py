"""Teaches an encoder to give, in one pass, the mask and weights that LIME gave."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import pyarrow as pa
import torch
from torch.nn import functional

from fec_ray.maskers.distilled import predicted_mask, read_pair
from fec_ray.metrics.masks import mask_overlap
from fec_ray.models.checkpoints import ROLE_KEY, import_transformers
from fec_ray.records import Claim
from fec_ray.training.objective import Example
from fec_ray.training.pairs import PAIR_FIELDS, load_pair_tokenizer, pair_example, pair_logits, too_long
from fec_ray.training.pretrained import load_config, load_pretrained, require_encoder, save_whole, with_lora
from fec_ray.training.settings import TrainingSettings


@dataclass(frozen=True)
class DistillationObjective:
    settings: TrainingSettings

    varies_by_epoch: ClassVar[bool] = False
    # For each word: its place among the pieces, whether LIME masked it, and its weight.
    schema: ClassVar[pa.Schema] = pa.schema(
        [
            *PAIR_FIELDS,
            ("places", pa.list_(pa.int32())),
            ("labels", pa.list_(pa.bool_())),
            ("weights", pa.list_(pa.float32())),
        ]
    )

    def describe(self) -> dict[str, Any]:
        return {"objective": "distill"}

    def check(self) -> None:
        require_encoder(self.settings.model, "a masker")

    def skip_reason(self, claim: Claim) -> str | None:
        if claim.given_mask is None or claim.given_weights is None:
            return "no LIME weights (give the output of fec mask)"
        return too_long(claim, self.settings.model)

    def encode(self, claim: Claim, epoch: int) -> Example:
        pair, places = read_pair(claim, load_pair_tokenizer(self.settings.model))
        labels = [index in (claim.given_mask or ()) for index in range(len(places))]
        return pair_example(pair) | {"places": places, "labels": labels, "weights": claim.given_weights}

    def load_model(self) -> torch.nn.Module:
        config = load_config(self.settings.model)
        config.id2label, config.label2id = {0: "masked", 1: "weight"}, {"masked": 0, "weight": 1}
        setattr(config, ROLE_KEY, "distill")
        model_class = import_transformers().AutoModelForTokenClassification
        model = load_pretrained(model_class, self.settings.model, config)
        return with_lora(model, "TOKEN_CLS") if self.settings.lora else model

    def loss(self, model: torch.nn.Module, examples: Sequence[Example]) -> torch.Tensor:
        logits, weights = torch.cat(self._outputs(model, examples)).T
        masked, wanted = (
            logits.new_tensor([value for example in examples for value in example[name]])
            for name in ("labels", "weights")
        )
        of_mask = functional.binary_cross_entropy_with_logits(logits, masked, reduction="sum")
        return of_mask + functional.smooth_l1_loss(weights, wanted, reduction="sum", beta=0.5)

    def validation(self, claims: Sequence[Claim], *, held_out: bool) -> tuple[str, list[Claim]]:
        return "overlap_with_lime", [claim for claim in claims if self.skip_reason(claim) is None]

    def score(self, model: torch.nn.Module, claims: Sequence[Claim]) -> list[float]:
        outputs = self._outputs(model, [self.encode(claim, 0) for claim in claims])
        return [
            100 * mask_overlap(predicted_mask(words[:, 0].cpu().numpy()), claim.given_mask or ())
            for claim, words in zip(claims, outputs, strict=True)
        ]

    def save(self, model: torch.nn.Module, folder: Path) -> None:
        save_whole(model, self.settings, folder)

    def _outputs(self, model: torch.nn.Module, examples: Sequence[Example]) -> list[torch.Tensor]:
        logits = pair_logits(model, examples, self.settings.model).float()
        return [row[example["places"]] for row, example in zip(logits, examples, strict=True)]
