"""Whole texts, corrected sentence by sentence."""
