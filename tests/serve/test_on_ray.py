"""One `fec serve` process, from its start to its stop. The tests run in this order."""

import ipaddress
import json
import os
import re
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import psutil
import pytest
import requests
from helpers.commands import FEC, fec
from helpers.heads import free_port, kill_tree, wait_until

from fec_ray import Pipeline
from fec_ray.errors import InputError
from fec_ray.formats.rows import correction_row, document_row

TOKEN = "token-of-this-test"
CLAIMS = [
    {"claim": "The Danube flows into the Red Sea.", "evidence": ["The Danube flows into the Black Sea."]},
    {"claim": "Mars has two moons.", "evidence": [["Mars", "Mars has two moons, Phobos and Deimos."]]},
    {"claim": "Penguins live in Peru.", "evidence": ["The violin has four strings."]},
    # The index says Warsaw.
    {"claim": "Marie Curie was born in Paris.", "evidence": ["Marie Curie was born in Lyon."]},
]


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path
    health_while_starting: list

    def post(self, route, body):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        return requests.post(f"{self.url}/v1/{route}", json=body, headers=headers, timeout=120)

    def replicas(self):
        return requests.get(f"{self.url}/healthz", timeout=60).json().get("replicas", 0)

    def processes(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def model_processes(self):
        def holds_models(process):
            with suppress(psutil.NoSuchProcess):
                return "ServeReplica:fec:Models" in " ".join(process.cmdline())

        return list(filter(holds_models, self.processes()))


@pytest.fixture(scope="module")
def index(stored):
    return stored / "index"


@pytest.fixture(scope="module")
def server(index, tmp_path_factory):
    port, log = free_port(), tmp_path_factory.mktemp("serve") / "serve.log"
    command = [FEC, "serve", f"--port={port}", f"--index={index}", "--workers=1:2", "--queue=8"]
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env=os.environ | {"FEC_TOKEN": TOKEN}, stdout=output, stderr=output
        )
    server = Server(f"http://127.0.0.1:{port}", process, log, [])

    def is_ready():
        assert process.poll() is None, log.read_text()
        with suppress(requests.ConnectionError):
            server.health_while_starting.append(requests.get(f"{server.url}/healthz").status_code)
        return server.health_while_starting[-1:] == [200] and "Serving on" in log.read_text()

    try:
        wait_until(is_ready, 600)
        yield server
    finally:
        kill_tree(process)


@pytest.fixture(scope="module")
def library(index):
    return Pipeline(index=index)


@pytest.fixture(scope="module")
def expected(library):
    return [correction_row(correction) for correction in library.correct(CLAIMS)]


def test_health_is_503_until_the_models_are_loaded(server):
    assert 503 in server.health_while_starting
    assert server.post("check", {"claims": CLAIMS[:1]}).json()["results"][0]["prediction"] == "REFUTES"
    assert requests.post(f"{server.url}/v1/check", json={"claims": []}).status_code == 401


def test_http_batch_and_library_agree(shared_ray, server, expected, tmp_path):
    assert server.post("correct", {"claims": CLAIMS}).json()["results"] == expected
    assert [row["status"] for row in expected] == ["corrected", "supported", "needs_review", "corrected"]

    (tmp_path / "claims.json").write_text(json.dumps(CLAIMS))
    fec("correct", tmp_path / "claims.json", "--out", tmp_path / "out.jsonl", "--workers", 1)
    batch = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    # A file's evidence is also kept as its gold evidence.
    assert [{name: row[name] for name in expected[0]} | {"gold_evidence": []} for row in batch] == expected


def test_the_index_serves_only_claims_without_evidence(server, library):
    claims = [CLAIMS[3], CLAIMS[3]["claim"], {"claim": "ꙮ 7 " * 450, "evidence": "Too many tokens."}]
    given, retrieved, unusable = server.post("correct", {"claims": claims}).json()["results"]
    assert given["correction"] == "Marie Curie was born in Lyon."
    assert retrieved["correction"] == "Marie Curie was born in Warsaw."
    assert unusable["status"] == "rejected"
    assert (
        server.post("mask", {"claims": claims[1:2]}).json()["results"][0]["evidence"] == retrieved["evidence"]
    )

    text = "Marie Curie won two Nobel Prizes. She was born in Paris."
    assert server.post("document", {"text": text}).json() == document_row(library.correct_document(text))


def test_every_port_is_on_loopback(server):
    addresses = set()
    for process in [psutil.Process(server.process.pid), *server.processes()]:
        with suppress(psutil.NoSuchProcess):
            addresses |= {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"}
    assert addresses
    assert all(ipaddress.ip_address(each.removeprefix("::ffff:")).is_loopback for each in addresses), (
        addresses
    )


def test_a_config_is_refused_where_serve_listens_widely_with_no_token(shared_ray, monkeypatch):
    from fec_ray.distributed.serve import application

    monkeypatch.setattr(application, "http_host", lambda: "0.0.0.0")
    with pytest.raises(InputError, match="FEC_TOKEN"):
        application.build(application.ServeArguments())


@contextmanager
def under_load(server, expected):
    """Twelve clients, which must get right answers or retryable errors. Gives the statuses so far."""
    statuses, stop = [], threading.Event()

    def client():
        for claim, row in cycle(zip(CLAIMS, expected, strict=True)):
            response = server.post("correct", {"claims": [claim]})
            statuses.append(response.status_code)
            if response.ok:
                assert response.json()["results"] == [row | {"row": 0, "id": "0"}]
            else:
                assert response.status_code in (429, 503), response.text
                assert response.headers["Retry-After"] and "try again" in response.json()["detail"]
                time.sleep(0.5)
            if stop.is_set():
                return

    with ThreadPoolExecutor(12) as pool:
        clients = [pool.submit(client) for _ in range(12)]
        try:
            yield statuses
        finally:
            stop.set()
        for each in clients:
            each.result()


@pytest.mark.slow
@pytest.mark.skipif(psutil.cpu_count() < 2, reason="a second replica needs a second core")
def test_load_is_shed_and_adds_a_replica_and_killed_replicas_come_back(server, expected):
    with under_load(server, expected) as statuses:
        wait_until(lambda: server.replicas() == 2, 300)
        assert {200, 429} == set(statuses)

        first, second = server.model_processes()
        first.kill()
        wait_until(lambda: server.replicas() < 2)
        statuses.clear()
        wait_until(lambda: 200 in statuses)
        second.kill()
        wait_until(lambda: server.replicas() == 2 and len(server.model_processes()) == 2, 300)
        statuses.clear()
        wait_until(lambda: 200 in statuses)


def test_metrics_are_exported_through_ray(server):
    (exporter,) = re.findall(r"http://\S+/metrics", server.log.read_text())
    headers = {"Authorization": f"Bearer {os.environ['RAY_AUTH_TOKEN']}"}
    names = ("ray_fec_claims_total", "ray_fec_queued_claims", "ray_serve_actual_batch_size")
    wait_until(lambda: all(name in requests.get(exporter, headers=headers).text for name in names), 60)


def test_sigterm_stops_it_cleanly(server):
    processes = server.processes()
    server.process.send_signal(signal.SIGTERM)
    assert server.process.wait(120) == 0

    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    wait_until(lambda: all(map(is_gone, processes)), 30)
    assert TOKEN not in server.log.read_text() and "Traceback" not in server.log.read_text()
