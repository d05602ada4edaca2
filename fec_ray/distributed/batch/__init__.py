"""Resumable jobs over files, on Ray Data."""
