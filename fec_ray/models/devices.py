"""What this process computes on."""

import os
from functools import cache


@cache
def has_gpu() -> bool:
    # Actors that were given no GPU hide them all, and so never import torch.
    if os.environ.get("CUDA_VISIBLE_DEVICES") == "":
        return False
    import torch

    return bool(torch.cuda.is_available())


def cpu_threads() -> int:
    """The cores that this process may use, or 0 to let a runtime take all. Ray sets this for an actor."""
    threads = os.environ.get("OMP_NUM_THREADS", "")
    return int(threads) if threads.isdecimal() else 0


def torch_device() -> str:
    return "cuda" if has_gpu() else "cpu"
