"""How many workers the cluster can hold, now or by growing."""

import json
import logging
import math

import ray
from ray._private.state import state as cluster_state
from ray.experimental import internal_kv

from fec_ray.errors import InputError
from fec_ray.settings import Pool, PoolSize

logger = logging.getLogger(__name__)

_MEMORY_A_WORKER = 1.5 * 2**30


def fit_pool(pool: Pool) -> PoolSize:
    """The size that a pool of one-core workers can really have. Call it inside a Ray session."""
    if pool.gpus_per_worker > 1 and not float(pool.gpus_per_worker).is_integer():
        raise InputError("--gpus-per-worker is a whole number, or a fraction of one GPU")
    present = _workers_in(ray.cluster_resources(), pool)
    possible = max(present, _workers_after_growing(pool))
    if possible < 1:
        needs = f"{pool.gpus_per_worker:g} GPU" if pool.gpus_per_worker else "a CPU"
        raise InputError(
            f"each worker needs {needs}, which this cluster does not have and cannot add"
            + ("; leave out --gpus-per-worker to run on CPUs" if pool.gpus_per_worker else "")
        )
    if present < 1:
        logger.info("Waiting for the autoscaler to add %s workers", "GPU" if pool.gpus_per_worker else "CPU")
    if pool.size is None:
        in_memory = ray.cluster_resources().get("memory", 0) // _MEMORY_A_WORKER
        count = int(max(1, min(present, in_memory)))
        return PoolSize(count, count)
    if pool.size.minimum > possible:
        logger.info("There is room for %d workers, not %d", possible, pool.size.minimum)
    return PoolSize(int(min(pool.size.minimum, possible)), int(min(pool.size.maximum, possible)))


def _workers_in(resources: dict[str, float], pool: Pool) -> float:
    cores = math.floor(resources.get("CPU", 0))
    if not pool.gpus_per_worker:
        return cores
    gpus = resources.get("GPU", 0)
    share = pool.gpus_per_worker
    # A fraction never spans two GPUs.
    return min(cores, gpus // share if share >= 1 else gpus * math.floor(1 / share))


def _workers_after_growing(pool: Pool) -> float:
    """Ray has no public call for this, so it is read from each autoscaler's own record."""
    if limits := cluster_state.get_max_resources_from_cluster_config():
        return _workers_in(limits, pool)
    # The older autoscaler publishes no limits. On a fixed cluster it names each node's type "node_<id>".
    status = json.loads(internal_kv._internal_kv_get("__autoscaling_status") or "{}")
    node_types = (status.get("autoscaler_report") or {}).get("active_nodes", {})
    return math.inf if any(not name.startswith("node_") for name in node_types) else 0
