"""What every torch model shares: batches, the training loop and weights as plain arrays."""
