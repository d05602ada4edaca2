"""The grid of runs behind both papers' tables, for jobs/reproduce_papers.py."""
