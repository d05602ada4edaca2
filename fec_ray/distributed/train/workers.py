"""How many training workers there are, what each holds, and how they find each other."""

import ipaddress
import math
import os
import socket
import tempfile
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ray
import torch.distributed
from ray.train import ScalingConfig
from ray.train.torch import TorchConfig
from ray.train.torch.config import _set_torch_distributed_env_vars, _TorchBackend

from fec_ray.distributed.capacity import fit_pool
from fec_ray.settings import Pool, PoolSize
from fec_ray.training.settings import TrainingSettings

# A smaller share of a batch leaves matrix products too thin to be efficient.
_EXAMPLES_A_WORKER = 8
# What a CPU worker grows to with LoRA on t5-base.
_MEMORY_A_WORKER = 5 * 2**30


def plan_workers(pool: Pool, settings: TrainingSettings) -> ScalingConfig:
    # NCCL refuses two workers on one GPU, and a worker uses only one.
    gpus = 1 if pool.gpus_per_worker else 0
    size = fit_pool(Pool(pool.size, gpus))
    node_cores = [int(node["Resources"].get("CPU", 0)) for node in ray.nodes() if node["Alive"]]
    if pool.size is None:
        count = min(size.maximum, math.ceil(settings.batch_size / _EXAMPLES_A_WORKER))
        if not gpus and settings.lora:
            count = min(count, max(int(ray.cluster_resources().get("memory", 0) // _MEMORY_A_WORKER), 1))
        elif not gpus:
            # Every worker exchanges and updates all the weights, so on one machine threads are faster.
            count = min(count, max(sum(map(bool, node_cores)), 1))
        size = PoolSize(min(size.minimum, count), count)
    return ScalingConfig(
        num_workers=size.minimum if size.minimum == size.maximum else (size.minimum, size.maximum),
        use_gpu=bool(gpus),
        resources_per_worker={"CPU": 1, "GPU": 1} if gpus else {"CPU": cores_each(node_cores, size.maximum)},
    )


def cores_each(node_cores: list[int], workers: int) -> int:
    """The most cores that each of `workers` can hold, as none spans two nodes."""
    sizes = range(1, max(node_cores) + 1)
    return max((size for size in sizes if sum(cores // size for cores in node_cores) >= workers), default=1)


class _LoopbackBackend(_TorchBackend):
    def on_start(self, worker_group: Any, backend_config: TorchConfig) -> None:
        meeting_place = Path(tempfile.gettempdir(), f"fec-workers-{uuid.uuid4().hex}")
        worker_group.execute(_join_group, meeting_place.as_uri(), backend_config.backend)


@dataclass
class _LoopbackConfig(TorchConfig):
    @property
    def backend_cls(self) -> type[_TorchBackend]:
        return _LoopbackBackend


def torch_config(scaling: ScalingConfig) -> TorchConfig:
    """torch's usual rendezvous listens on every interface, so under a Ray on loopback, workers use a file."""
    is_private = ipaddress.ip_address(ray.util.get_node_ip_address()).is_loopback
    return (_LoopbackConfig if is_private else TorchConfig)(backend="nccl" if scaling.use_gpu else "gloo")


def _join_group(meeting_place: str, backend: str) -> None:
    loopback = socket.if_indextoname(1)
    os.environ.update(GLOO_SOCKET_IFNAME=loopback, NCCL_SOCKET_IFNAME=loopback)
    _set_torch_distributed_env_vars()
    torch.distributed.init_process_group(
        backend, meeting_place, rank=int(os.environ["RANK"]), world_size=int(os.environ["WORLD_SIZE"])
    )
