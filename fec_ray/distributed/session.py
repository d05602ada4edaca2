"""Connects to a Ray cluster, or runs a private Ray for the length of a command."""

import logging
import os
import secrets
import socket
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest import mock
from urllib.parse import urlsplit

from fec_ray.errors import FecError, InputError

_CONNECT_SECONDS = 5
_EMBEDDED_OBJECT_STORE_BYTES = 512 * 2**20


@contextmanager
def ray_session(address: str | None = None) -> Iterator[None]:
    """Enter this before importing Ray, which reads its settings from the environment on import.

    Inside another session, or a Ray that the caller started, it changes nothing.
    """
    embedded = address in (None, "", "local")
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    # Ray's C++ core prints advice about Ray Data's own internals as errors.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    if embedded:
        # Despite its name, this gives the node a loopback address on Linux too.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    import ray

    if ray.is_initialized():
        yield
        return
    try:
        if embedded:
            _start_embedded(ray)
        else:
            _connect(ray, str(address))
        yield
    finally:
        ray.shutdown()


def _start_embedded(ray: Any) -> None:
    # A new head asks three clouds' metadata addresses where it runs, unless HOME holds this file.
    # The folder outlives the call, as the head may look late.
    home = tempfile.TemporaryDirectory(prefix="fec-ray-home-")
    _homes.append(home)
    Path(home.name, "ray_bootstrap_config.yaml").write_text("{}\n")
    real_home = str(Path.home())
    with mock.patch.dict(os.environ, HOME=home.name):
        ray.init(
            address="local",
            include_dashboard=False,
            object_store_memory=_EMBEDDED_OBJECT_STORE_BYTES,
            runtime_env={"env_vars": {"HOME": real_home}},
            logging_level=logging.ERROR,
            log_to_driver=False,
        )


_homes: list[tempfile.TemporaryDirectory[str]] = []


def _connect(ray: Any, address: str) -> None:
    if address.startswith(("http://", "https://", "ray://")):
        raise InputError(
            f"{address} is a dashboard or client address. Give the head's host:port from a node of the "
            "cluster, or use ray job submit"
        )
    # ray.init retries a dead address for minutes, and "auto" may name a head that was killed.
    try:
        found = (
            ray._private.services.canonicalize_bootstrap_address_or_die(address)
            if address == "auto"
            else address
        )
        head = urlsplit(f"//{found}")
        if head.port is None:
            raise InputError(f"a Ray address is host:port or auto, not {address!r}")
        socket.create_connection((head.hostname, head.port), _CONNECT_SECONDS).close()
        ray.init(address=found, logging_level=logging.ERROR, log_to_driver=False)
    except InputError:
        raise
    except (OSError, ValueError, ray.exceptions.RayError) as error:
        raise FecError(f"cannot reach the Ray cluster at {address}: {error}") from error
