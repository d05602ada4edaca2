"""What decides a trained model, and the defaults for each kind."""

import math
from dataclasses import dataclass, replace

from fec_ray.errors import InputError

LORA_LEARNING_RATE = 1e-3


@dataclass(frozen=True)
class TrainingSettings:
    model: str
    epochs: int
    learning_rate: float
    batch_size: int = 16
    lora: bool = False
    # Drawing its random numbers is slow on a CPU, and a run of an epoch or two does not overfit.
    dropout: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.learning_rate < math.inf:
            raise InputError(f"the learning rate must be a number above 0, not {self.learning_rate}")

    def changed(
        self,
        *,
        model: str | None,
        epochs: int | None,
        learning_rate: float | None,
        batch_size: int | None,
        lora: bool,
        dropout: bool | None,
        seed: int,
    ) -> "TrainingSettings":
        """These settings, but for the values that are given."""
        usual_rate = LORA_LEARNING_RATE if lora else self.learning_rate
        return replace(
            self,
            model=model or self.model,
            epochs=epochs or self.epochs,
            learning_rate=usual_rate if learning_rate is None else learning_rate,
            batch_size=batch_size or self.batch_size,
            lora=lora,
            dropout=self.dropout if dropout is None else dropout,
            seed=seed,
        )


CORRECTOR = TrainingSettings("google-t5/t5-small", epochs=1, learning_rate=4e-4)
PAPER_CORRECTOR = TrainingSettings("google-t5/t5-base", epochs=4, learning_rate=5e-5, dropout=True)
VERIFIER = TrainingSettings("google-bert/bert-base-uncased", epochs=1, learning_rate=5e-5)
