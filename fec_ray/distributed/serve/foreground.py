"""Runs the service until it is told to stop. Import this inside a Ray session."""

import logging
import time

import ray
from ray import serve

from fec_ray.core.errors import FecError, InputError
from fec_ray.distributed.capacity import fit_pool
from fec_ray.distributed.ray_internals import join_address
from fec_ray.distributed.serve.application import build_with_token
from fec_ray.distributed.serve.losses import LostReplicas
from fec_ray.distributed.waiting import watch_for_workers
from fec_ray.service.arguments import ServeArguments

logger = logging.getLogger(__name__)

_APPLICATION = "fec"
_REPLICA = ":Models"
_SECONDS_BETWEEN_LOOKS = 15


def serve_until_stopped(arguments: ServeArguments, host: str, port: int, token: str | None) -> None:
    logging.getLogger("ray.serve").setLevel(logging.ERROR)
    if serve.status().proxies:
        raise InputError(
            "Ray Serve is running on this cluster already: change it with serve deploy, or stop it with "
            "serve shutdown"
        )
    address = join_address(host, port)
    try:
        try:
            serve.start(proxy_location="HeadOnly", http_options={"host": host, "port": port})
        except (ray.exceptions.RayError, TimeoutError) as error:
            raise FecError(f"cannot listen on {address}: {_last_line(error)}") from error
        application = build_with_token(arguments, token)
        logger.info("Loading the models")
        pool = arguments.pool
        each = {"CPU": 1, "GPU": pool.gpus_per_worker}
        losses, fewest = LostReplicas(_REPLICA), fit_pool(pool).minimum
        try:
            with watch_for_workers(_REPLICA, each, pool.wait_limit, fewest, losses.check_the_start):
                serve.run(application, name=_APPLICATION)
        except RuntimeError as error:
            raise FecError(f"the service did not start: {_last_line(error)}") from error
        for node in ray.nodes():
            if node["Alive"]:
                exporter = join_address(node["NodeManagerAddress"], node["MetricsExportPort"])
                logger.info("Ray's metrics: http://%s/metrics", exporter)
        print(f"Serving on http://{address}", flush=True)
        while _APPLICATION in serve.status().applications:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            losses.tell()
        raise FecError("the service was removed from the cluster")
    except KeyboardInterrupt:
        logger.info("Stopping")
    finally:
        serve.shutdown()


def _last_line(error: Exception) -> str:
    """Ray's messages hold a worker's whole traceback, which ends in the cause."""
    return str(error).strip().rpartition("\n")[2]
