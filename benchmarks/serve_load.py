"""The HTTP service against the batch job and the library, under overload, and with a replica killed.

FEC_DATA=... python benchmarks/serve_load.py [--claims 200] [--seconds 30]

Everything runs on loopback, and the clients share the server's cores. A wrong or lost answer exits with 1.
"""

import argparse
import asyncio
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import aiohttp
import numpy as np
import psutil

from fec_ray import Claim, Pipeline
from fec_ray.core.settings import CorrectionSettings, Pool
from fec_ray.distributed.batch.job import run_claims
from fec_ray.distributed.batch.stages import Processor, correction_stage
from fec_ray.distributed.batch.staging import ClaimSource
from fec_ray.files.formats.outputs import read_rows
from fec_ray.files.formats.rows import Row, correction_row

CLIENTS = 16
COMPARED = 100
OVERLOAD = 10
MOST_SECONDS_TO_WAIT = 180
FIELDS = ("claim", "evidence", "correction", "status", "reason", "edits", "citations", "confidence")


def same(one: Row, other: Row) -> bool:
    return all(one[name] == other[name] for name in FIELDS)


def run_batch(claims: int, folder: Path) -> tuple[list[Row], float, int]:
    """The rows, the claims a second from each worker's first claim to its last, and the number of workers."""
    stage = correction_stage(CorrectionSettings(), Pool())

    def load() -> Processor:
        process = stage.load()

        def timed(step: Sequence[Claim]) -> Sequence[Row | None]:
            started, rows = time.time(), process(step)
            with (folder / f"{os.getpid()}.steps").open("a") as steps:
                print(started, time.time(), len(step), file=steps)
            return rows

        return timed

    source = ClaimSource(f"{os.environ['FEC_DATA']}/pairs/dev.jsonl", limit=claims)
    run_claims("correct", source, [replace(stage, load=load)], str(folder / "out.jsonl"))
    workers = [np.loadtxt(file, ndmin=2) for file in folder.glob("*.steps")]
    rate = sum(steps[:, 2].sum() / (steps[-1, 1] - steps[0, 0]) for steps in workers)
    return list(read_rows(str(folder / "out.jsonl"))), rate, len(workers)


def request_for(row: Row) -> Row:
    return {"claim": row["claim"], "evidence": row["evidence"]}


@contextmanager
def fec_serve(workers: int) -> Iterator[tuple[str, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("fec"), "serve", f"--port={port}", f"--workers={workers}"]
    environment = {name: value for name, value in os.environ.items() if not name.startswith("FEC_")}
    with subprocess.Popen([*command, "--address=local"], env=environment, stdout=sys.stderr) as process:
        try:
            yield f"http://127.0.0.1:{port}", psutil.Process(process.pid)
        finally:
            process.terminate()


@dataclass(frozen=True)
class Reply:
    number: int
    outcome: str
    seconds: float


@dataclass
class Service:
    session: aiohttp.ClientSession
    process: psutil.Process
    # The batch job's rows: the claims to send, and their right answers.
    rows: list[Row]

    async def ask(self, number: int) -> Reply:
        row, started = self.rows[number % len(self.rows)], time.monotonic()
        try:
            async with self.session.post("/v1/correct", json={"claims": [request_for(row)]}) as response:
                if response.status == 200:
                    outcome = "right" if same((await response.json())["results"][0], row) else "wrong"
                else:
                    retryable = response.status in (429, 503) and "Retry-After" in response.headers
                    outcome = "retryable" if retryable else "failed"
        except (aiohttp.ClientError, TimeoutError):
            outcome = "failed"
        return Reply(number, outcome, time.monotonic() - started)

    async def replicas(self) -> int:
        with suppress(aiohttp.ClientError):
            async with self.session.get("/healthz") as response:
                return (await response.json())["replicas"] if response.status == 200 else 0
        return 0

    async def until_replicas(self, condition: Callable[[int], bool]) -> None:
        async with asyncio.timeout(MOST_SECONDS_TO_WAIT):
            while not condition(await self.replicas()):
                await asyncio.sleep(0.25)

    def members(self) -> Iterator[tuple[psutil.Process, str, int]]:
        for member in [self.process, *self.process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                yield member, " ".join(member.cmdline()), member.memory_info().rss

    @asynccontextmanager
    async def clients(self, numbers: Iterator[int]) -> AsyncIterator[list[Reply]]:
        """Each client sends its next claim once its last is answered. Leaving waits until `numbers` ends."""
        replies: list[Reply] = []

        async def client() -> None:
            for number in numbers:
                replies.append(reply := await self.ask(number))
                await asyncio.sleep(0 if reply.outcome == "right" else 0.5)

        async with asyncio.TaskGroup() as group:
            for _ in range(CLIENTS):
                group.create_task(client())
            yield replies


async def lone_answers(service: Service) -> dict[str, str]:
    """The six-sentence answers about httpx, one at a time, each with the whole manual as its sources."""
    folder = Path(os.environ["FEC_DATA"], "documents/httpx")
    sources = [
        {"source": file.name, "text": file.read_text()} for file in sorted(folder.glob("files/**/*.md"))
    ]
    answers = map(json.loads, (folder / "answers.jsonl").read_text().splitlines())
    asked = [
        {"text": each["text"], "question": each["question"]} for each in answers if len(each["parts"]) == 6
    ]
    figures = {}
    for edit in (False, True):
        replies = []
        for number, answer in enumerate(asked):
            body, started = answer | {"sources": sources, "edit": edit}, time.monotonic()
            async with service.session.post("/v1/document", json=body, raise_for_status=True) as response:
                await response.read()
            replies.append(Reply(number, "answered", time.monotonic() - started))
        name = f"{len(asked)} six-sentence answers, {'corrected' if edit else 'checked'}"
        figures[name] = percentiles(replies, "answered")
    return figures


async def steady_load(service: Service) -> tuple[list[Reply], float]:
    started = time.monotonic()
    async with service.clients(iter(range(len(service.rows)))) as replies:
        pass
    return replies, len(replies) / (time.monotonic() - started)


async def overload(service: Service, rate: float, seconds: int) -> tuple[list[Reply], dict[str, str]]:
    """Requests come at a fixed rate, however many are unanswered."""
    health: list[tuple[bool, float]] = []
    memory: list[float] = []
    started = time.monotonic()

    async def watch() -> None:
        for second in range(1, seconds + 1):
            await asyncio.sleep(started + second - time.monotonic())
            asked = time.monotonic()
            health.append((await service.replicas() > 0, time.monotonic() - asked))
            memory.append(sum(size for _, _, size in service.members()) / 2**20)

    async with asyncio.TaskGroup() as group:
        group.create_task(watch())
        asking = []
        for number in range(int(rate * seconds)):
            await asyncio.sleep(started + number / rate - time.monotonic())
            asking.append(group.create_task(service.ask(number)))
    replies = [each.result() for each in asking]
    thirds = " / ".join(f"{part.max():,.0f}" for part in np.array_split(memory, 3))
    return replies, {
        f"Overload: {rate:.0f} requests a second for {seconds} s": outcomes(replies),
        "Overload: time to an answer": percentiles(replies, "right"),
        "Overload: time to a refusal": percentiles(replies, "retryable"),
        "Overload: `/healthz`": f"{sum(ready for ready, _ in health)} of {len(health)} ready, "
        f"slowest {max(took for _, took in health):.2f} s",
        "Overload: summed resident memory, peak in each third": f"{thirds} MiB",
    }


async def kill_a_replica(service: Service, workers: int) -> tuple[list[Reply], float]:
    recovered = False

    def numbers() -> Iterator[int]:
        counter = count()
        while not recovered:
            yield next(counter)

    async with service.clients(numbers()) as replies:
        await asyncio.sleep(2)
        next(member for member, title, _ in service.members() if "ServeReplica:fec:Models" in title).kill()
        killed = time.monotonic()
        await service.until_replicas(lambda running: running < workers)
        await service.until_replicas(lambda running: running == workers)
        seconds = time.monotonic() - killed
        await asyncio.sleep(2)
        recovered = True
    return replies, seconds


def outcomes(replies: Sequence[Reply]) -> str:
    counts = Counter(reply.outcome for reply in replies)
    return ", ".join(f"{counts[name]:,} {name}" for name in ("right", "retryable", "wrong", "failed"))


def percentiles(replies: Sequence[Reply], outcome: str) -> str:
    if not (seconds := [reply.seconds for reply in replies if reply.outcome == outcome]):
        return "none"
    return "p50 {:.2f} s, p95 {:.2f} s".format(*np.percentile(seconds, [50, 95]))


async def measure(
    rows: list[Row], batch_rate: float, workers: int, seconds: int
) -> tuple[dict[str, str], bool]:
    with fec_serve(workers) as (url, process):
        # While the server starts, as nothing is being timed.
        library = Pipeline().correct(map(request_for, rows[:COMPARED]))
        connector, timeout = aiohttp.TCPConnector(limit=0), aiohttp.ClientTimeout(MOST_SECONDS_TO_WAIT)
        async with aiohttp.ClientSession(url, connector=connector, timeout=timeout) as session:
            service = Service(session, process, rows)
            await service.until_replicas(lambda running: running == workers)
            steady, rate = await steady_load(service)
            lone_figures = await lone_answers(service)
            flooded, overload_figures = await overload(service, OVERLOAD * rate, seconds)
            interrupted, recovery = await kill_a_replica(service, workers)
    right = {reply.number for reply in steady if reply.outcome == "right"}
    agreeing = sum(n in right and same(correction_row(each), rows[n]) for n, each in enumerate(library))
    figures = {
        "Same result over HTTP, in batch and in the library": f"{agreeing} of {len(library)} claims",
        f"Batch job, steady state, {workers} workers": f"{batch_rate:.2f} claims a second",
        f"HTTP, {CLIENTS} clients, a claim a request": f"{rate:.2f} claims a second, "
        f"{rate / batch_rate:.0%} of the batch job",
        "HTTP: outcomes": outcomes(steady),
        "HTTP: latency": percentiles(steady, "right"),
        **lone_figures,
        **overload_figures,
        "A replica killed: outcomes": outcomes(interrupted),
        "A replica killed: time until it is replaced": f"{recovery:.0f} s",
    }
    is_sound = all(reply.outcome in ("right", "retryable") for reply in [*steady, *flooded, *interrupted])
    return figures, is_sound and agreeing == len(library)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=200, help="for the batch job and the steady load")
    parser.add_argument("--seconds", type=int, default=30, help="of overload; at least 3")
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows, batch_rate, workers = run_batch(flags.claims, Path(folder))
    figures, is_sound = asyncio.run(measure(rows, batch_rate, workers, flags.seconds))
    print("| measure | result |\n|---|---|")
    for name, figure in figures.items():
        print(f"| {name} | {figure} |")
    sys.exit(0 if is_sound else 1)


if __name__ == "__main__":
    main()
