"""The classifier that weighs a claim against evidence."""
