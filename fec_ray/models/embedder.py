"""Texts into unit vectors."""

import re
from collections.abc import Sequence

import numpy as np

from fec_ray.models.checkpoints import find_checkpoint
from fec_ray.models.encoder import Encoder


class Embedder:
    def __init__(self, name: str) -> None:
        checkpoint = find_checkpoint(name)
        pools_first = checkpoint.config("1_Pooling/config.json").get("pooling_mode_cls_token")
        self._encoder = Encoder(checkpoint, "first" if pools_first else "mean")
        # E5 was trained with these prefixes, and its files do not say so.
        is_e5 = re.search(r"\be5\b", name.rpartition("/")[2])
        self._query_prefix, self._passage_prefix = ("query: ", "passage: ") if is_e5 else ("", "")
        self.dimensions: int = self.embed_queries(["text"]).shape[1]

    def embed_passages(self, texts: Sequence[str]) -> np.ndarray:
        return self._embed([[self._passage_prefix + text for text in texts]])

    def embed_queries(self, texts: Sequence[str]) -> np.ndarray:
        """A query's vector does not depend on the others."""
        return self._embed([[self._query_prefix + text] for text in texts])

    def _embed(self, groups: list[list[str]]) -> np.ndarray:
        if not any(groups):
            return np.empty((0, self.dimensions), np.float32)
        as_text = self._encoder.tokenizer.as_text
        vectors = np.concatenate(self._encoder.run([list(map(as_text, group)) for group in groups]))
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.float32)
