"""Checkpoints, devices and the runtimes that execute them."""

import os

# ONNX Runtime otherwise reports its use to Microsoft. It reads this once, when it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
