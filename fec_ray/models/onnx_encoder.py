"""An exported encoder on ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnxruntime

from fec_ray.models.devices import cpu_threads
from fec_ray.models.tokenization import Inputs


class OnnxEncoder:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = cpu_threads()
        options.log_severity_level = 4
        # Several models take turns on the same cores, so an idle one must not spin.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # Input shapes rarely repeat, and a plan kept for each would grow without bound.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
        self._names = [entry.name for entry in self._session.get_inputs()]

    def run(self, inputs: Inputs) -> np.ndarray:
        return np.asarray(self._session.run(None, {name: inputs[name] for name in self._names})[0])
