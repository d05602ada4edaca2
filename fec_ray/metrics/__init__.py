"""Scores for retrieval, masks and corrections."""
