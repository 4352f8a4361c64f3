"""What was tried on inner splits of the training rows, and how it did."""

from dataclasses import dataclass

import numpy as np

from textlab.core import Floats, Ints


@dataclass(frozen=True)
class Trial:
    title: str
    accuracy: float
    """With every class counting equally, if the classes are balanced."""
    share: float
    """Its part in the final model, from 0 to 1."""


def accuracy_of(scores: Floats, truth: Ints, weights: Floats) -> float:
    return float(np.average(scores.argmax(axis=1) == truth, weights=weights))


def row_weights(codes: Ints, balance: bool) -> Floats:
    """1 for every row; or, balanced, what gives every class the same total."""
    sizes = np.bincount(codes)
    return len(codes) / (np.count_nonzero(sizes) * sizes[codes]) if balance else np.ones(len(codes))
