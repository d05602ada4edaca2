#!/usr/bin/env python
"""Retrieve evidence for FEVER's train set and mask it with LIME. Takes the flags of `fec mask`."""

from fec_ray.cli.app import run_job
from fec_ray.cli.job_defaults import with_default_paths
from fec_ray.cli.mask import mask

if __name__ == "__main__":
    run_job(with_default_paths(mask, "train"))
