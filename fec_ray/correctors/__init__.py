"""Methods that rewrite a claim."""
