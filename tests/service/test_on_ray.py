"""One `fec serve` process, from its start to its stop. The tests run in this order."""

import ipaddress
import json
import os
import re
import shutil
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
from helpers.browser import chromium
from helpers.commands import FEC, fec
from helpers.heads import free_port, kill_tree, wait_until
from helpers.review_page import ReviewPage
from prometheus_client.parser import text_string_to_metric_families

from fec_ray import Pipeline
from fec_ray.core import sample
from fec_ray.core.errors import InputError
from fec_ray.files.formats.documents import read_source
from fec_ray.files.formats.rows import correction_row, document_row

TOKEN = "token-of-this-test"
CLAIMS = [
    {"claim": "The Danube flows into the Red Sea.", "evidence": ["The Danube flows into the Black Sea."]},
    {"claim": "Mars has two moons.", "evidence": [["Mars", "Mars has two moons, Phobos and Deimos."]]},
    {"claim": "Penguins live in Peru.", "evidence": ["The violin has four strings."]},
    # The index says Warsaw.
    {"claim": "Marie Curie was born in Paris.", "evidence": ["Marie Curie was born in Lyon."]},
]
TOO_MANY_TOKENS = {"claim": "The code is " + "x7 " * 600, "evidence": "The code is x7."}


@dataclass
class Server:
    url: str
    metrics_port: int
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
def index(stored, tmp_path_factory):
    """In format 1, until a test updates it under the running server."""
    return shutil.copytree(stored / "index", tmp_path_factory.mktemp("served") / "index")


@pytest.fixture(scope="module")
def server(index, tmp_path_factory):
    port, log = free_port(), tmp_path_factory.mktemp("serve") / "serve.log"
    command = [FEC, "serve", f"--port={port}", f"--index={index}", "--workers=1:2", "--queue=8"]
    while (metrics_port := free_port()) == port:
        pass
    command.append(f"--metrics-port={metrics_port}")
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env=os.environ | {"FEC_TOKEN": TOKEN}, stdout=output, stderr=output
        )
    server = Server(f"http://127.0.0.1:{port}", metrics_port, process, log, [])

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
    claims = [CLAIMS[3], CLAIMS[3]["claim"], TOO_MANY_TOKENS]
    given, retrieved, unusable = server.post("correct", {"claims": claims}).json()["results"]
    assert given["correction"] == "Marie Curie was born in Lyon."
    assert retrieved["correction"] == "Marie Curie was born in Warsaw."
    assert unusable["status"] == "rejected"
    (masked,) = server.post("mask", {"claims": claims[1:2]}).json()["results"]
    assert (len(masked["evidence"]), len(retrieved["evidence"])) == (2, 8)
    assert masked["evidence"][0]["text"] == retrieved["evidence"][0]["text"]

    text = "Marie Curie won two Nobel Prizes. She was born in Paris."
    assert server.post("document", {"text": text}).json() == document_row(library.correct_document(text))


def test_it_moves_to_an_updated_index_without_failing_a_request(server, index, tmp_path):
    def evidence():
        response = server.post("check", {"claims": ["The Acme cafe closes at five."]})
        assert response.status_code == 200, response.text
        (row,) = response.json()["results"]
        # The file changes a moment before its index does.
        assert row["verdict"] or row["reason"] == "stale_index", row
        return row["evidence"][0]["text"] if row["verdict"] else ""

    def client():
        while not stop.is_set():
            seen.append(evidence())

    seen, stop = [], threading.Event()
    shutil.copy(sample.CORPUS, tmp_path)
    assert "cafe" not in evidence()
    with ThreadPoolExecutor(1) as pool:
        asking = pool.submit(client)
        try:
            # The third update deletes all that the first wrote.
            for hour in ("six", "seven", "eight"):
                sentence = f"The Acme cafe closes at {hour}."
                (tmp_path / "cafe.txt").write_text(sentence)
                fec("index", tmp_path, "--out", index)
                wait_until(lambda sentence=sentence: asking.done() or sentence in seen)
        finally:
            stop.set()
        asking.result()
    (statement,) = server.post("document", {"text": sentence, "edit": False}).json()["sentences"]
    assert statement["verdict"] == "supported"


def test_every_port_is_on_loopback(server):
    addresses = set()
    for process in [psutil.Process(server.process.pid), *server.processes()]:
        with suppress(psutil.NoSuchProcess):
            addresses |= {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"}
    assert addresses
    assert all(ipaddress.ip_address(each.removeprefix("::ffff:")).is_loopback for each in addresses), (
        addresses
    )


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--metrics-port={taken}"], "choose another --metrics-port"),
        (["--metrics-port={port}"], "must differ"),
        (["--metrics-port={port}", "--address=127.0.0.1:{port}"], "--metrics-export-port"),
    ],
)
def test_a_metrics_port_that_cannot_be_had_is_refused(server, flags, cause):
    port = free_port()
    with pytest.raises(InputError, match=cause):
        fec("serve", f"--port={port}", *(flag.format(taken=server.metrics_port, port=port) for flag in flags))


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
    wait_until(lambda: server.log.read_text().count("A replica crashed or was killed") == 2)


def test_the_page_asks_for_the_token_is_refused_under_load_and_then_quotes_the_index(server):
    def queued():
        return requests.get(f"{server.url}/healthz").json()["queued"]

    long_text = {"text": " ".join(f"The Danube is {km} km long." for km in range(256)), "edit": False}
    headers = {"Authorization": f"Bearer {TOKEN}", "Accept": "application/x-ndjson"}
    with chromium() as driver:
        page = ReviewPage(driver).open(server.url)
        page.check("Marie Curie was born in Paris.")
        assert "needs its token" in page.text("#problem")
        page.paste("#token", TOKEN)
        with requests.post(f"{server.url}/v1/document", json=long_text, headers=headers, stream=True):
            page.submit()
            assert "busy with other texts" in page.text("#problem")
        wait_until(lambda: not queued())
        page.submit()
        assert page.texts("#marked ins") == ["Warsaw"]
        assert "Warsaw" in page.text("mark") and page.text("cite")
        page.press("a")
        (row,) = page.exported()
        assert row["correction"] == "Marie Curie was born in Warsaw."
        assert any(passage["text"] in page.texts("mark") for passage in row["sources"])


def test_the_ingress_reads_a_word_file(server, inputs):
    headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/octet-stream"}
    file = inputs.with_name("documents") / "tracked.docx"
    answer = requests.post(f"{server.url}/v1/source/docx", file.read_bytes(), headers=headers)
    assert answer.json() == {"text": read_source(str(file))}


def test_metrics_are_exported_through_ray(server):
    (exporter,) = re.findall(r"http://\S+/metrics", server.log.read_text())
    assert exporter == f"http://127.0.0.1:{server.metrics_port}/metrics"
    headers = {"Authorization": f"Bearer {os.environ['RAY_AUTH_TOKEN']}"}
    names = ("ray_fec_claims_total", "ray_fec_queued_claims", "ray_serve_actual_batch_size")
    wait_until(lambda: all(name in requests.get(exporter, headers=headers).text for name in names), 60)

    def verdicts():
        families = text_string_to_metric_families(requests.get(exporter, headers=headers).text)
        return {
            tuple(each.labels[name] for name in ("task", "verdict", "status")): each.value
            for family in families
            for each in family.samples
            if each.name == "ray_fec_verdicts_total"
        }

    server.post("check", {"claims": [CLAIMS[2], CLAIMS[2], TOO_MANY_TOKENS]})
    wait_until(lambda: verdicts().get(("check", "unsupported", "needs_review"), 0) >= 2, 60)
    wait_until(lambda: ("check", "none", "rejected") in verdicts(), 60)
    server.post("document", {"text": "It rains.", "edit": False, "deadline": 0})
    wait_until(lambda: ("check", "none", "needs_review") in verdicts(), 60)
    counted = verdicts()
    assert counted["check", "none", "rejected"] == 1
    assert counted["correct", "contradicted", "corrected"] >= 1
    assert not any(task in ("mask", "fix") for task, _, _ in counted)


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
