#!/usr/bin/env python
"""Run the grid behind both papers' tables. docs/papers.md describes it."""

from fec_ray.cli.app import run_job
from fec_ray.cli.reproduce.command import reproduce

if __name__ == "__main__":
    run_job(reproduce)
