"""Honest scores: splits, held-out predictions and metrics."""
