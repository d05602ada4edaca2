"""Stock LIME beside `fec mask`: the same claims, given evidence, verifier and cores.

FEC_DATA=... python benchmarks/lime_speed.py [--distilled FOLDER]
"""

import argparse
import tempfile
import time
from functools import partial
from itertools import islice
from pathlib import Path

from lime_fidelity import dev_claims
from timing import time_job

from fec_ray.cli.mask import mask
from fec_ray.maskers import load_masker
from fec_ray.maskers.lime import LimeMasker
from fec_ray.settings import MaskSettings


def share_outside_verifier(claims: list) -> float:
    masker, inside = LimeMasker(MaskSettings()), 0.0
    logits = masker.verifier.logits

    def timed(questions: list) -> list:
        nonlocal inside
        started = time.perf_counter()
        answers = logits(questions)
        inside += time.perf_counter() - started
        return answers

    masker.verifier.logits = timed
    started = time.perf_counter()
    masker.mask(claims)
    del masker.verifier.logits
    return 1 - inside / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=12)
    parser.add_argument(
        "--repeats", type=int, default=6, help="The job gets the claims this many times over."
    )
    parser.add_argument("--distilled", help="A folder from fec train masker, to time too.")
    arguments = parser.parse_args()
    claims = list(islice(dev_claims(), arguments.claims))

    outside = share_outside_verifier(claims)
    # Nothing is remembered between claims, so repeats cost the same, and they give the job a steady state.
    runs = {"`lime`": (mask, arguments.repeats)}
    if folder := arguments.distilled:
        runs["distilled"] = partial(mask, masker=folder), 30 * arguments.repeats
        runs["distilled, one worker"] = partial(mask, masker=folder, workers="1"), 30 * arguments.repeats
    jobs = {}
    for name, (command, repeats) in runs.items():
        with tempfile.TemporaryDirectory() as scratch:
            jobs[name] = time_job(command, claims * repeats, Path(scratch, "masks"))
    started = time.perf_counter()
    stock = load_masker(MaskSettings("lime-stock"))
    loaded = time.perf_counter()
    stock.mask(claims)
    stock_seconds = (time.perf_counter() - loaded) / len(claims)

    print("| masker | seconds a claim | times as fast | start-up, seconds |\n|---|---|---|---|")
    print(f"| stock LIME | {stock_seconds:.2f} | 1 | {loaded - started:.0f} |")
    for name, job in jobs.items():
        ratio = stock_seconds / job.seconds_a_claim
        print(f"| {name} | {job.seconds_a_claim:.3g} | {ratio:.1f} | {job.start_up:.0f} |")
    print(f"\n`lime` spends {outside:.1%} of its time outside the verifier")


if __name__ == "__main__":
    main()
