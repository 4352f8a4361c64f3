"""What the networks share: batches, layers, the training loop, the classifier around them, and augmentation."""
