"""Jobs on a cluster whose cores other work holds."""

import gc
import logging
import os
import signal
import sys
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest
import ray
from helpers.commands import fec
from helpers.heads import wait_until
from helpers.tiny_training import birthplace_claims, make_bert, write_claims

from fec_ray.core import sample
from fec_ray.core.errors import FecError
from fec_ray.core.settings import Pool, PoolSize
from fec_ray.distributed import capacity, waiting
from fec_ray.distributed.pool import run_shards
from fec_ray.distributed.serve.losses import LostReplicas


@pytest.fixture
def notices(shared_ray, monkeypatch, caplog):
    monkeypatch.setattr(waiting, "_SECONDS_BETWEEN_LOOKS", 0.1)
    monkeypatch.setattr(waiting, "_SECONDS_BETWEEN_NOTICES", 0.5)
    monkeypatch.setattr(waiting, "logger", logging.getLogger("waiting"))
    caplog.set_level(logging.INFO, "waiting")
    return lambda: [record.message for record in caplog.records if record.name == "waiting"]


@contextmanager
def other_work(cores_left):
    cores = ray.cluster_resources()["CPU"]
    held = ray.util.placement_group([{"CPU": cores - cores_left}])
    assert held.wait(120)
    try:
        yield
    finally:
        ray.util.remove_placement_group(held)

    def all_are_free():
        # A command's actors end with its process. Here they end when the interrupted job is collected.
        gc.collect()
        return ray.available_resources().get("CPU") == cores

    wait_until(all_are_free)


def test_a_job_says_again_what_it_waits_for_gives_up_and_resumes(notices, tmp_path):
    arguments = ["mask", sample.CLAIMS, "--masker=random", "--out", tmp_path / "out"]
    with other_work(cores_left=0), pytest.raises(FecError, match=r"--wait-limit .* a worker with 1 CPU"):
        fec(*arguments, "--wait-limit=0.05")
    assert len(notices()) > 1
    assert notices()[-1].startswith("Waiting for a worker with 1 CPU (0:00:0")
    assert f"0 of {ray.cluster_resources()['CPU']:g} CPUs are free" in notices()[-1]
    assert "16 out" in fec(*arguments, "--wait-limit=3").stdout


def test_slow_work_is_not_a_wait(notices, tmp_path):
    def work(shard):
        started = time.time()
        time.sleep(2)
        (tmp_path / "times").write_text(f"{started} {time.time()}")
        return 1

    times = []
    waiting.logger.addFilter(stamp := lambda record: times.append(record.created))
    try:
        run_shards(lambda: work, [0], Pool(PoolSize(1, 1)), label="Working", total=1)
    finally:
        waiting.logger.removeFilter(stamp)
    start, end = map(float, (tmp_path / "times").read_text().split())
    assert not [when for when in times if start + 0.5 < when < end]


@pytest.mark.slow
def test_training_takes_what_is_free_and_waits_only_for_what_was_asked(notices, tmp_path, monkeypatch):
    from fec_ray.distributed.train import fit

    if ray.cluster_resources()["CPU"] < 2:
        pytest.skip("needs two cores")
    encode = fit.encode_claims
    # A busy machine may take longer than this test's limit to start an encoding worker.
    monkeypatch.setattr(
        fit, "encode_claims", lambda *given: encode(*given[:2], replace(given[2], wait_limit=0))
    )
    monkeypatch.setattr(capacity, "_SECONDS_TO_BE_FREED", 1)
    monkeypatch.setenv("RAY_TRAIN_HEALTH_CHECK_INTERVAL_S", "0.2")
    claims, model = write_claims(tmp_path / "claims.jsonl", birthplace_claims()), make_bert(tmp_path / "bert")
    arguments = ["train", "verifier", claims, "--model", model, "--epochs=1", "--out", tmp_path / "out"]
    with other_work(cores_left=1):
        with pytest.raises(FecError, match=r"--wait-limit while waiting for 2 workers, each with 1 CPU"):
            fec(*arguments, "--workers=2", "--wait-limit=0.1")
        assert "Model: " in fec(*arguments, "--wait-limit=3").stdout


@pytest.mark.parametrize("exits_on_interrupt", [False, True])
def test_the_limit_ends_a_wait_that_begins_when_the_workers_are_lost(monkeypatch, exits_on_interrupt):
    placed = iter([1] * 20)
    monkeypatch.setattr(waiting, "_SECONDS_BETWEEN_LOOKS", 0.01)
    monkeypatch.setattr(waiting, "placed_actors", lambda _: next(placed, 0))
    monkeypatch.setattr(waiting, "live_nodes", list)
    monkeypatch.setattr(waiting, "free_resources", list)
    before = signal.getsignal(signal.SIGINT)
    with pytest.raises(FecError, match="room for none"), waiting.watch_for_workers("Any", {"CPU": 1}, 0.002):
        if exits_on_interrupt:
            # As Ray Train does.
            signal.signal(signal.SIGINT, lambda *_: sys.exit(1))
        time.sleep(60)
    assert not list(placed)
    assert signal.getsignal(signal.SIGINT) == before


def test_a_start_is_given_up_when_replicas_keep_dying_but_not_for_those_that_are_stopped(notices):
    @ray.remote(num_cpus=0)
    class Mayfly:
        def process(self):
            return os.getpid()

    stopped, *killed = actors = [Mayfly.remote() for _ in range(4)]
    _, *processes, last = ray.get([actor.process.remote() for actor in actors])
    losses = LostReplicas("Mayfly")
    ray.kill(stopped)
    for process in processes:
        os.kill(process, signal.SIGKILL)
    wait_until(lambda: waiting.placed_actors("Mayfly") == 1)
    losses.check_the_start()
    with (
        pytest.raises(FecError, match=f"{len(killed)} replicas died"),
        waiting.watch_for_workers("Mayfly", {"CPU": 1}, None, check=losses.check_the_start),
    ):
        os.kill(last, signal.SIGKILL)
        time.sleep(60)


@pytest.mark.parametrize(
    ("nodes", "free", "reason"),
    [
        ([{"memory": 1}], [{"memory": 1}], "have room for none, and no other has come"),
        ([{"CPU": 8, "GPU": 1}], [{"CPU": 7}], "7 of 8 CPUs and 0 of 1 GPUs are free"),
    ],
)
def test_a_machine_that_has_not_come_is_told_from_one_that_is_full(nodes, free, reason):
    assert reason in waiting.why_waiting({"CPU": 1, "GPU": 0.25}, 1, nodes, free)
