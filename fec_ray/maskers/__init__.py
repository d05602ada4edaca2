"""Methods that pick the words of a claim to rewrite."""
