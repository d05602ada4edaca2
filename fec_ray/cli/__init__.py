"""The fec command."""
