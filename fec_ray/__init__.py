"""Evidence-based factual error correction."""
