"""A model, its optimiser and how far they have come: one worker's state, and what a checkpoint holds."""

import math
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import torch
from pydantic import BaseModel
from safetensors.torch import load_file, save_file

from fec_ray.core.records import Claim
from fec_ray.training.batches import split_into_passes
from fec_ray.training.objective import Example, Objective
from fec_ray.training.settings import TrainingSettings

WEIGHTS = "weights.safetensors"
_OPTIMISER = "optimiser.safetensors"
_POSITION = "position.json"

_WARM_UP_SHARE = 0.06
_GRADIENT_NORM = 1.0
_POINTS_IN_HISTORY = 200
_VALIDATION_BATCH = 32
# A CPU worker keeps the memory of its largest pass, which would otherwise be a batch of the longest rows.
_CPU_PASS_TOKENS = 2_048


class Position(BaseModel):
    step: int = 0
    # The losses since the last point of `history`.
    recent: list[float] = []
    history: list[dict[str, Any]] = []
    validation: list[dict[str, Any]] = []


class Learner:
    def __init__(
        self, objective: Objective, settings: TrainingSettings, steps: int, device: torch.device
    ) -> None:
        self._objective, self._settings, self._steps, self._device = objective, settings, steps, device
        self.position = Position()
        self.model = initial_model(objective, settings).to(device)
        # Autocast has no bfloat16 for an LSTM on a GPU.
        self._precision = partial(mixed_precision, device) if settings.pretrained else nullcontext
        if settings.pretrained and has_fast_bfloat16(device):
            _narrow_frozen_layers(self.model)
        self._weights = {
            name: weight for name, weight in self.model.named_parameters() if weight.requires_grad
        }
        self._optimiser = torch.optim.AdamW(self._weights.values(), weight_decay=0.0, fused=True)

    def learn(
        self,
        batch: Sequence[Example],
        rank: int = 0,
        workers: int = 1,
        parallel_model: torch.nn.Module | None = None,
    ) -> float:
        """Take one step on this worker's share of `batch`. The workers' results add up to the batch's loss.

        `parallel_model` wraps the model, and averages gradients over the workers.
        """
        # Seeding each step lets a resumed run drop the same units.
        torch.manual_seed(hash((self._settings.seed, self.position.step, rank)))
        self.model.train(self._settings.dropout)
        share = batch[rank::workers]
        # A worker with no share must still join in the averaging.
        weight = 1 / sum(len(example["labels"]) for example in batch) if share else 0.0
        model, share = parallel_model or self.model, share or batch[:1]
        passes = split_into_passes(share, _CPU_PASS_TOKENS) if self._device.type == "cpu" else [share]
        # Workers may differ in their number of passes, so only each one's last joins in the averaging.
        alone = getattr(model, "no_sync", nullcontext)
        losses = []
        for examples in passes:
            with nullcontext() if examples is passes[-1] else alone():
                with self._precision():
                    loss = self._objective.loss(model, examples) * weight
                (loss * workers).backward()
            losses.append(loss.detach())
        torch.nn.utils.clip_grad_norm_(self._weights.values(), _GRADIENT_NORM)
        rate = self._settings.learning_rate * rate_factor(self.position.step, self._steps)
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()
        self._optimiser.zero_grad()
        self.position.step += 1
        return torch.stack(losses).sum().item()

    def record_loss(self, loss: float) -> None:
        position = self.position
        position.recent.append(loss)
        if len(position.recent) * _POINTS_IN_HISTORY >= self._steps or position.step == self._steps:
            mean = math.fsum(position.recent) / len(position.recent)
            position.history.append({"step": position.step, "loss": round(mean, 4)})
            position.recent = []

    def total_score(self, claims: Sequence[Claim]) -> float:
        self.model.eval()
        ordered = sorted(claims, key=lambda claim: len(claim.text))
        with torch.no_grad(), self._precision():
            return math.fsum(
                score
                for start in range(0, len(ordered), _VALIDATION_BATCH)
                for score in self._objective.score(self.model, ordered[start : start + _VALIDATION_BATCH])
            )

    def save(self, folder: Path) -> None:
        moments = {
            f"{name}/{key}": value
            for name, weight in self._weights.items()
            for key, value in self._optimiser.state.get(weight, {}).items()
        }
        save_file({name: weight.detach() for name, weight in self._weights.items()}, folder / WEIGHTS)
        save_file(moments, folder / _OPTIMISER)
        (folder / _POSITION).write_text(self.position.model_dump_json())

    def restore(self, folder: Path) -> None:
        restore_weights(self.model, folder)
        for name_and_key, value in load_file(folder / _OPTIMISER).items():
            name, _, key = name_and_key.rpartition("/")
            self._optimiser.state[self._weights[name]][key] = value.to(self._device, copy=True)
        self.position = Position.model_validate_json((folder / _POSITION).read_bytes())


def initial_model(objective: Objective, settings: TrainingSettings) -> torch.nn.Module:
    """The same in every process, as a checkpoint lacks frozen layers, even those that start at random."""
    torch.manual_seed(settings.seed)
    return objective.load_model()


def restore_weights(model: torch.nn.Module, checkpoint: Path) -> None:
    with torch.no_grad():
        for name, value in load_file(checkpoint / WEIGHTS).items():
            model.get_parameter(name).copy_(value)


def rate_factor(step: int, steps: int) -> float:
    """A linear rise to 1, then a linear fall that stops short of 0."""
    warm_up = math.ceil(steps * _WARM_UP_SHARE)
    return min((step + 1) / warm_up, (steps - step) / (steps - warm_up + 1))


def mixed_precision(device: torch.device) -> AbstractContextManager[None]:
    return torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bfloat16(device))


def has_fast_bfloat16(device: torch.device) -> bool:
    # float16 is no alternative: T5's activations overflow it.
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def _narrow_frozen_layers(model: torch.nn.Module) -> None:
    """Cast once what autocast would cast at every step. An output layer tied to the embeddings stays."""
    embeddings = {id(layer.weight) for layer in model.modules() if isinstance(layer, torch.nn.Embedding)}
    for layer in model.modules():
        is_frozen = isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad
        if is_frozen and id(layer.weight) not in embeddings:
            layer.to(torch.bfloat16)
