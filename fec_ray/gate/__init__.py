"""The verifier's say over corrections: which claims change, and which fix is accepted."""
