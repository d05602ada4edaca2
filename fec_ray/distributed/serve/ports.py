"""Keeps Ray Serve's own listening ports off addresses that the user did not ask for."""

from typing import Any

import ray
from ray._common.network_utils import build_address
from ray._common.tls_utils import add_port_to_grpc_server
from ray.serve._private import constants, replica
from ray.serve.context import _get_global_client


def http_host() -> str:
    """Where Serve really listens: a cluster keeps its first options, whatever a later config says."""
    # In these modes, replicas and HAProxy's statistics listen on every address.
    if constants.RAY_SERVE_ENABLE_DIRECT_INGRESS:
        return "0.0.0.0"
    return _get_global_client().http_config.host


def confine_replica_port() -> None:
    """Call this in a deployment's constructor.

    After it, every replica opens a gRPC port on all addresses, with no setting to say otherwise. This moves
    it to the node's own address, which is loopback for a Ray that `fec serve` starts.
    """

    def on_this_node(server: Any, _address: str) -> int:
        return add_port_to_grpc_server(server, build_address(ray.util.get_node_ip_address(), 0))

    replica.add_port_to_grpc_server = on_this_node
