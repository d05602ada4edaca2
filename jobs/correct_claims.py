#!/usr/bin/env python
"""Retrieve evidence for FEVER's dev claims and correct them. Takes the flags of `fec correct`."""

from fec_ray.cli.app import run_job
from fec_ray.cli.correct import correct
from fec_ray.cli.job_defaults import with_default_paths

if __name__ == "__main__":
    run_job(with_default_paths(correct, "paper_dev"))
