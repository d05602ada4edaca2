"""The private Ray that a command starts when it is given no address."""

import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from helpers.heads import descendants, kill_tree, listening_addresses, wait_until

from fec_ray.distributed.pool import run_shards
from fec_ray.errors import InputError
from fec_ray.formats.storage import Location
from fec_ray.settings import Pool, PoolSize

DRIVER = """
import pathlib, time
from fec_ray.cli.app import run_job
from fec_ray.distributed.session import ray_session
from fec_ray.settings import Pool

def work(shard, busy=pathlib.Path("busy").absolute()):
    busy.touch()
    time.sleep(600)

def command():
    with ray_session():
        from fec_ray.distributed.pool import run_shards
        run_shards(lambda: work, [0], Pool(), label="Waiting", total=1)

run_job(command)
"""


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def busy_driver(folder):
    """A driver with an actor at work. Afterwards none of the processes that it started may be left."""
    with (folder / "output").open("w") as output:
        driver = subprocess.Popen([sys.executable, "-c", DRIVER], cwd=folder, stdout=output, stderr=output)
    started = []
    try:
        wait_until(lambda: driver.poll() is not None or (folder / "busy").exists(), 300)
        assert driver.poll() is None, (folder / "output").read_text()
        started = descendants(driver)
        assert "raylet" in [process.name() for process in started]
        yield driver
        wait_until(lambda: not any(map(is_alive, started)))
    finally:
        kill_tree(driver)
        for process in filter(is_alive, started):
            process.kill()


def test_it_listens_on_loopback_prints_nothing_and_dies_with_a_killed_driver(tmp_path):
    with busy_driver(tmp_path) as driver:
        assert listening_addresses(driver) == {"127.0.0.1"}
        assert (tmp_path / "output").read_text() == ""
        driver.kill()


def test_sigterm_ends_a_command_like_ctrl_c(tmp_path):
    with busy_driver(tmp_path) as driver:
        driver.terminate()
        assert driver.wait(300) == 130
    assert (tmp_path / "output").read_text().strip() == ""


def test_a_worker_that_cannot_see_the_output_names_shared_storage(shared_ray, tmp_path):
    with pytest.raises(InputError, match=r"cannot see .*unshared.* shared storage"):
        folder = Location.of(tmp_path / "unshared")
        run_shards(lambda: abs, [0], Pool(PoolSize(1, 1)), label="Working", total=1, folder=folder)
