"""Stock LIME beside `fec mask`: the same claims, given evidence, verifier and cores.

FEC_DATA=... python benchmarks/lime_speed.py
"""

import argparse
import tempfile
import time
from itertools import islice
from pathlib import Path

from lime_fidelity import train_claims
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
    parser.add_argument("--claims", type=int, default=16)
    parser.add_argument(
        "--repeats", type=int, default=6, help="The job gets the claims this many times over."
    )
    arguments = parser.parse_args()
    claims = list(islice(train_claims(), arguments.claims))

    outside = share_outside_verifier(claims)
    # Nothing is remembered between claims, so repeats cost the same, and they give the job a steady state.
    with tempfile.TemporaryDirectory() as folder:
        job = time_job(mask, claims * arguments.repeats, Path(folder, "masks"))
    started = time.perf_counter()
    stock = load_masker(MaskSettings("lime-stock"))
    loaded = time.perf_counter()
    stock.mask(claims)
    stock_seconds = (time.perf_counter() - loaded) / len(claims)

    print("| | seconds a claim | start-up, seconds |\n|---|---|---|")
    print(f"| stock LIME | {stock_seconds:.2f} | {loaded - started:.0f} |")
    print(f"| `fec mask` | {job.seconds_a_claim:.3f} | {job.start_up:.0f} |")
    print(
        f"\n{stock_seconds / job.seconds_a_claim:.1f} times as fast; {outside:.1%} of it outside the verifier"
    )


if __name__ == "__main__":
    main()
