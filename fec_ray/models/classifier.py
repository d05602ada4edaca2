"""A cross-encoder over pairs of texts."""

from collections.abc import Sequence

import numpy as np

from fec_ray.models.checkpoints import find_checkpoint
from fec_ray.models.encoder import Encoder


class PairClassifier:
    def __init__(self, name: str) -> None:
        self._encoder = Encoder(find_checkpoint(name), "logits")

    def logits(self, groups: Sequence[Sequence[tuple[str, str]]]) -> list[np.ndarray]:
        """Pairs by labels, for each group. A pair past the model's length is truncated."""
        as_text = self._encoder.tokenizer.as_text
        return self._encoder.run(
            [[(as_text(one), as_text(other)) for one, other in group] for group in groups]
        )
