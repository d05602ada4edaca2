"""Methods that find evidence for a claim."""
