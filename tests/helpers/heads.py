"""A `ray start --head` of a test's own, on loopback, that contacts nothing else."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs
import psutil
from huggingface_hub.constants import HF_HOME

RAY = str(Path(sys.executable).with_name("ray"))


@dataclass
class Head:
    address: str
    dashboard: str
    environment: dict
    process: subprocess.Popen


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"not within {seconds} s"
        time.sleep(0.25)
    return found


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def descendants(process):
    return psutil.Process(process.pid).children(recursive=True)


def kill_tree(process):
    """End a process that a test started, and its descendants, by their ids."""
    with suppress(psutil.NoSuchProcess):
        for member in [psutil.Process(process.pid), *descendants(process)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


def listening_addresses(process):
    """Where a process and its descendants accept connections."""
    found = set()
    for member in [psutil.Process(process.pid), *descendants(process)]:
        with suppress(psutil.NoSuchProcess):
            sockets = member.net_connections("tcp")
            found |= {each.laddr.ip.removeprefix("::ffff:") for each in sockets if each.status == "LISTEN"}
    return found


@contextmanager
def local_head(*flags, cwd=None, autoscaling=None, **variables):
    """`autoscaling` is a cluster config whose provider makes nodes on this machine."""
    port, dashboard_port = free_port(), free_port()
    # A short path, as Ray puts its sockets there.
    with tempfile.TemporaryDirectory(prefix="ray-", ignore_cleanup_errors=True) as home:
        # Without this file in HOME, a head queries cloud metadata addresses.
        config = Path(home, "ray_bootstrap_config.yaml")
        config.write_text("{}\n")
        if autoscaling:
            provider = autoscaling["provider"] | {"gcs_address": f"127.0.0.1:{port}"}
            config.write_text(json.dumps(autoscaling | {"provider": provider}))
            flags = (*flags, "--autoscaling-config=~/ray_bootstrap_config.yaml")
        environment = {
            **os.environ,
            "HOME": home,
            "HF_HOME": HF_HOME,
            "XDG_CACHE_HOME": platformdirs.user_cache_dir(),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "RAY_TMPDIR": home,
            "PYTHONUNBUFFERED": "1",
            "RAY_USAGE_STATS_ENABLED": "0",
            # Such a head would otherwise report that its statistics are off.
            "RAY_USAGE_STATS_REPORT_URL": "",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            **variables,
        }
        command = [
            *(RAY, "start", "--head", "--block", "--node-ip-address=127.0.0.1", f"--port={port}"),
            *(f"--dashboard-port={dashboard_port}", f"--dashboard-agent-listen-port={free_port()}"),
            *(f"--ray-client-server-port={free_port()}", "--min-worker-port=0", "--max-worker-port=0"),
            *(f"--object-store-memory={256 * 2**20}", *flags),
        ]
        log = Path(home, "head.log")
        with log.open("w") as output:
            process = subprocess.Popen(command, env=environment, cwd=cwd, stdout=output, stderr=output)
        try:
            wait_until(lambda: process.poll() is not None or "--block" in log.read_text())
            assert process.poll() is None, log.read_text()
            dashboard = f"http://127.0.0.1:{dashboard_port}"
            client_environment = environment | {"RAY_API_SERVER_ADDRESS": dashboard}
            yield Head(f"127.0.0.1:{port}", dashboard, client_environment, process)
        finally:
            kill_tree(process)
