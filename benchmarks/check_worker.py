"""One `fec check` worker's documents a second of CPU time, beside those of another checkout.

    FEC_DATA=... python benchmarks/check_worker.py --beside FOLDER [--second-verifier none] [--own-sources]

A worker reads, checks and writes its shards as on a GPU, without Ray. Its networks cost nothing, so only the
host's work is timed. The documents are drawn from grounded/dev, where many share a source; with
`--own-sources` none do. The checkouts take turns, each time on new documents. The first turn warms them up,
and is not counted.
"""

import argparse
import gzip
import hashlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import fields
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np
from lime_worker import module

TURNS = 3
FULL_CALL = 32
FIELDS = ("id", "question", "text", "sources")
LOGITS = np.random.default_rng(0).standard_normal((4_096, 5), np.float32)


class FreeNetworks:
    """A pass's outputs follow from its tokens alone, so they are the same in any batch."""

    def __init__(self) -> None:
        self.batches: list[dict[str, np.ndarray]] = []

    def install(self) -> None:
        from fec_ray.models import encoder, span_encoder

        for kind, run in (span_encoder.SpanEncoder, self._of_tokens), (encoder.Encoder, self._of_pass):
            kind._exported = lambda *_: None
            kind._in_torch = lambda *_, run=run: encoder.Runtime("free", run, on_gpu=True)

    def _of_pass(self, inputs: dict[str, np.ndarray]) -> np.ndarray:
        self.batches.append(inputs)
        return 2 * LOGITS[(inputs["input_ids"] * inputs["attention_mask"]).sum(axis=1) % len(LOGITS), :3]

    def _of_tokens(self, inputs: dict[str, np.ndarray]) -> np.ndarray:
        """With these offsets about half of the statements go to the second reader, as real ones do."""
        outputs = LOGITS[inputs["input_ids"] % len(LOGITS)] - (3.3, 0, 0, 0, 0)
        outputs[:, :, 2:] = self._of_pass(inputs)[:, None] + (2.0, 0, 0)
        return outputs

    def passes(self) -> list[str]:
        """A digest of each, without its padding."""
        return [
            digest([values[row, :length].tolist() for _, values in sorted(inputs.items())])
            for inputs in self.batches
            for row, length in enumerate(inputs["attention_mask"].sum(axis=1))
        ]


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def work(second_verifier: str | None) -> None:
    """Checks each file that standard input names, and prints what `compare` reads."""
    from fec_ray.distributed.batch import pieces, stages, staging, worker

    settings, runs, networks = module("core.settings"), module("files.formats.runs"), FreeNetworks()
    networks.install()
    worker.has_gpu = lambda: True
    has_second = any(each.name == "second_verifier" for each in fields(settings.CorrectionSettings))
    chosen = settings.CorrectionSettings(**({"second_verifier": second_verifier} if has_second else {}))
    stage = stages.document_stage(chosen, None, settings.Pool(), edit=False)
    sizing = {"for_gpu": True} if "for_gpu" in signature(staging.stage_input).parameters else {}
    learnt = {}
    for line in sys.stdin:
        folder = module("files.storage.location").Location.of(tempfile.mkdtemp(dir=Path(line).parent))
        before, after, saves, parts = (runs.ShardFolder(folder / name) for name in "abcd")
        source = staging.ClaimSource(line.strip(), settings.ReadSettings(documents=True))
        # Staging is the driver's work, so it must leave nothing in a worker's caches.
        if (child := os.fork()) == 0:
            staged = staging.stage_input(source, before, needs_evidence=True, **sizing)
            (folder / "sizes").write_bytes(json.dumps(staged["shard_statements"]).encode())
            os._exit(0)
        os.waitpid(child, 0)
        units = pieces.units_of(json.loads((folder / "sizes").read_bytes()))
        check = worker.ClaimWorker(
            stage, units, before, after, stage.schema, saves, parts, folder / "trails", **learnt
        )
        networks.batches.clear()
        started = time.process_time()
        for number in range(len(units)):
            check(number)
        seconds = time.process_time() - started
        # As one worker of a long job, it keeps its models and the size of its step.
        learnt = {name: value for name, value in vars(check).items() if name in ("_process", "_gpu_step")}
        files = [
            parts.file(at) if unit.pieces > 1 else after.file(unit.shard) for at, unit in enumerate(units)
        ]
        rows = [row for file in files for row in runs.Shard.read(file).rows]
        statements = [each for row in rows for each in row["sentences"]]
        report = {
            "seconds": seconds,
            "calls": [len(inputs["input_ids"]) for inputs in networks.batches],
            "read_twice": ["second_wrong" in (each.get("signs") or ()) for each in statements],
            "passes": sorted(networks.passes()),
            "rows": list(map(digest, rows)),
        }
        print(json.dumps(report), flush=True)


def start_worker(checkout: Path, second_verifier: str | None) -> subprocess.Popen:
    from fec_ray.distributed.environment import worker_environment

    variables = os.environ | worker_environment(uses_gpu=False)["env_vars"] | {"PYTHONPATH": str(checkout)}
    flags = ["--second-verifier", second_verifier] if second_verifier else []
    command = [sys.executable, __file__, "--work", *flags]
    return subprocess.Popen(command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def draw(count: int, *, own_sources: bool) -> list[dict[str, Any]]:
    with gzip.open(Path(os.environ["FEC_DATA"], "grounded/dev.jsonl.gz"), "rt") as lines:
        rows = list(map(json.loads, lines))
    rows = list({row["group"]: row for row in rows}.values()) if own_sources else rows
    random.Random(0).shuffle(rows)
    return [{name: row[name] for name in FIELDS} for row in rows[:count]]


def compare(checkouts: list[Path], documents: list[dict[str, Any]], second_verifier: str | None) -> None:
    workers = [start_worker(checkout, second_verifier) for checkout in checkouts]
    reports: list[list[dict[str, Any]]] = [[] for _ in workers]
    each = len(documents) // (TURNS + 1)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "documents.jsonl")
        for turn in range(TURNS + 1):
            file.write_text("".join(json.dumps(row) + "\n" for row in documents[turn * each :][:each]))
            for own, worker in zip(reports, workers, strict=True):
                print(file, file=worker.stdin, flush=True)
                own.append(json.loads(worker.stdout.readline()))
    seconds = np.array([[report["seconds"] for report in own[1:]] for own in reports])
    for checkout, worker, own, total in zip(checkouts, workers, reports, seconds.sum(axis=1), strict=True):
        worker.communicate()
        calls, twice = (np.concatenate([one[name] for one in own[1:]]) for name in ("calls", "read_twice"))
        print(
            f"{checkout}: {each * TURNS / total:.1f} documents a second, {calls.sum():,} passes at a median "
            f"of {np.median(calls):g} a call, {calls[calls >= FULL_CALL].sum() / calls.sum():.0%} of them in "
            f"calls of {FULL_CALL} or more, and {twice.mean():.0%} of {len(twice):,} statements read twice"
        )
    ratio, ratios = seconds[1].sum() / seconds[0].sum(), seconds[1] / seconds[0]
    print(f"{ratio:.2f} times as many, and {ratios.min():.2f} to {ratios.max():.2f} by turn")
    for name in "passes", "rows":
        is_same = all(one[name] == other[name] for one, other in zip(*reports, strict=True))
        print(f"The {name} {'are the same' if is_same else 'differ'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path, help="The other checkout.")
    parser.add_argument("--documents", type=int, default=1_500)
    parser.add_argument("--second-verifier")
    parser.add_argument("--own-sources", action="store_true")
    parser.add_argument("--work", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.work:
        work(arguments.second_verifier)
    elif arguments.beside:
        checkouts = [Path(__file__).resolve().parents[1], arguments.beside.resolve()]
        documents = draw(arguments.documents // TURNS * (TURNS + 1), own_sources=arguments.own_sources)
        compare(checkouts, documents, arguments.second_verifier)
    else:
        parser.error("--beside is required")


if __name__ == "__main__":
    main()
