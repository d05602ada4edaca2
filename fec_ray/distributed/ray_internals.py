"""Every use of a name that Ray keeps private. test_ray_internals.py checks each against Ray.

Imports are inside the functions: Ray must not load before a session has set its variables, and Serve, Train
and torch each take seconds to load.
"""

import uuid
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any
from unittest import mock

# The resource that only the head node has.
HEAD = "node:__internal_head__"
# A new head asks three clouds' metadata addresses where it runs, unless HOME holds this file.
BOOTSTRAP_CONFIG = "ray_bootstrap_config.yaml"
# The class of Ray Train's actors.
TRAIN_WORKER = "RayTrainWorker"


def metrics_port_option(port: int | None) -> dict[str, int | None]:
    """For `ray.init`."""
    return {"_metrics_export_port": port}


def running_cluster_address() -> str:
    """The host and port that the address "auto" stands for."""
    from ray._private.services import canonicalize_bootstrap_address_or_die

    return str(canonicalize_bootstrap_address_or_die("auto"))


def notices_on_stderr() -> AbstractContextManager[object]:
    """Ray tells of dead nodes and retried tasks on stdout, where a command's results go."""
    from ray._private import worker

    show = worker.print_to_stdstream
    return mock.patch.object(
        worker, "print_to_stdstream", lambda data, ignore_prefix: show(data | {"is_err": True}, ignore_prefix)
    )


def join_address(host: str, port: int) -> str:
    from ray._common.network_utils import build_address

    return str(build_address(host, port))


def free_resources() -> list[dict[str, float]]:
    """What nothing holds now, on each live node."""
    from ray._private.state import available_resources_per_node

    return list(available_resources_per_node().values())


def placed_actors(class_name: str) -> int:
    """How many of this job's actors, with this in the name of their class, have been given a process."""
    import ray
    from ray._private.state import actors

    job = ray.JobID.from_hex(ray.get_runtime_context().get_job_id())
    # An actor is given a node as soon as that node is asked, even if it is full; the port comes with room.
    return sum(
        class_name in actor["ActorClassName"] and actor["Address"]["Port"] > 0
        for state in ("PENDING_CREATION", "ALIVE", "RESTARTING")
        for actor in actors(job_id=job, actor_state_name=state).values()
    )


def lost_actors(class_name: str) -> dict[str, bool]:
    """This job's such actors whose process died unasked, by id, and whether Ray ended it to free memory."""
    import ray
    from ray._private.state import actors

    job = ray.JobID.from_hex(ray.get_runtime_context().get_job_id())
    lost = {}
    for name, actor in actors(job_id=job, actor_state_name="DEAD").items():
        for_memory = actor["DeathCause"].HasField("oom_context")
        death = actor["DeathCause"].actor_died_error_context
        if class_name in actor["ActorClassName"] and (for_memory or death.reason == death.WORKER_DIED):
            lost[name] = for_memory
    return lost


def ask_for_no_spare_node() -> None:
    """Ray Data asks for room for one actor more than a busy pool has, even at the pool's maximum.

    That starts a node that nothing uses, and no setting stops it. Its other requests, which follow
    throughput and respect the maximum, still make a pool grow.
    """
    # A Ray without this module should cost a spare node, not the job.
    with suppress(ImportError):
        from ray.data._internal.cluster_autoscaler import rate_based_cluster_autoscaler

        rate_based_cluster_autoscaler.select_over_utilized_shapes = lambda *_: []


def http_host() -> str:
    """Where Serve really listens: a cluster keeps its first options, whatever a later config says."""
    from ray.serve._private import constants
    from ray.serve.context import _get_global_client

    # In these modes, replicas and HAProxy's statistics listen on every address.
    if constants.RAY_SERVE_ENABLE_DIRECT_INGRESS:
        return "0.0.0.0"
    return str(_get_global_client().http_config.host)


def confine_replica_port() -> None:
    """Call this in a deployment's constructor.

    After it, every replica opens a gRPC port on all addresses, with no setting to say otherwise. This moves
    it to the node's own address, which is loopback for a Ray that `fec serve` starts.
    """
    import ray
    from ray._common.tls_utils import add_port_to_grpc_server
    from ray.serve._private import replica

    def on_this_node(server: Any, _address: str) -> int:
        return int(add_port_to_grpc_server(server, join_address(ray.util.get_node_ip_address(), 0)))

    replica.add_port_to_grpc_server = on_this_node


def torch_backend(
    name: str, check: Callable[[], None] | None, join: Callable[[str, str], None] | None
) -> Any:
    """A TorchConfig whose workers each first run `check`, and then `join` in place of Ray's rendezvous.

    `join` is given the backend's name, and an id that is new at each start of the workers. Ray reads both
    functions' `__name__`, so neither may be a partial.
    """
    from ray.train.torch.config import TorchConfig, _set_torch_distributed_env_vars, _TorchBackend

    class Backend(_TorchBackend):
        def on_start(self, worker_group: Any, backend_config: Any) -> None:
            if check:
                worker_group.execute(check)
            if join:
                worker_group.execute(_set_torch_distributed_env_vars)
                worker_group.execute(join, name, uuid.uuid4().hex)
            else:
                super().on_start(worker_group, backend_config)

    class Config(TorchConfig):
        backend_cls = Backend

    return Config(backend=name)
