"""Training objectives: model, examples and loss."""
