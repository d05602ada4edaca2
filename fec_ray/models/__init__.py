"""Checkpoints, devices and the runtimes that execute them."""
