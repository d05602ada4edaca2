"""Runs a span model on the fastest runtime that keeps its results."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from fec_ray.models.batching import PassBatcher
from fec_ray.models.devices import has_gpu
from fec_ray.models.runtime import Runtime, onnx_runtime, torch_runtime
from fec_ray.models.span_folder import SpanFolder
from fec_ray.models.tokenization import EncoderTokenizer, Inputs

Probes = Callable[[EncoderTokenizer], Sequence[Inputs]]


class SpanEncoder:
    def __init__(self, folder: SpanFolder, probes: Probes, *, exact: bool = False) -> None:
        """A faster runtime is used only if it agrees with full precision on the passes from `probes`."""
        self._folder, self._probes = folder, probes
        self.tokenizer = EncoderTokenizer(folder.base)
        exported = None if exact or has_gpu() else self._exported()
        self.runtime = exported or self._in_torch(exact)
        self._batcher = PassBatcher(self.tokenizer.stack)

    def run(self, passes: Sequence[Inputs]) -> list[np.ndarray]:
        """Tokens by outputs, for each pass."""
        return self._batcher.run(self.runtime, passes)

    def _exported(self) -> Runtime | None:
        def export(target: Path) -> None:
            from fec_ray.models.onnx_export import export_model
            from fec_ray.models.span_network import SpanNetwork

            probes = self._probes(self.tokenizer)
            export_model(
                self._folder.checkpoint.name,
                lambda: SpanNetwork.from_folder(self._folder).merged(),
                self.tokenizer.stack([probes[0], probes[-1]]),
                self.tokenizer.stack(probes),
                target,
                is_typical=True,
            )

        return self._folder.base.load_derived(f"spans 3 {self._folder.digest}", export, onnx_runtime)

    def _in_torch(self, exact: bool) -> Runtime:
        from fec_ray.models.span_network import SpanNetwork

        return torch_runtime(
            self._folder.checkpoint.name,
            lambda: SpanNetwork.from_folder(self._folder).merged(),
            lambda: self.tokenizer.stack(self._probes(self.tokenizer)),
            exact=exact,
        )
