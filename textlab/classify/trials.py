"""What was tried on inner splits of the training rows, and how it did."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textlab.core import Floats, Ints, Model


@dataclass(frozen=True)
class Trial:
    title: str
    accuracy: float
    """With every class counting equally, if the classes are balanced."""
    share: float
    """Its part in the final model, from 0 to 1."""


def trials_of(model: Model) -> tuple[Trial, ...]:
    """The models that Auto tried, or the values that a search tried; otherwise none."""
    return tuple(getattr(model.estimator, "trials_", ()))


def choice_in_words(trials: Sequence[Trial]) -> str:
    kept = sorted((trial for trial in trials if trial.share), key=lambda trial: -trial.share)
    if len(kept) == 1:
        return f"Of the {len(trials)} tried inside the training rows, it kept: {kept[0].title}."
    shares = "; ".join(f"{trial.title} ({trial.share:.0%})" for trial in kept)
    return f"Of the {len(trials)} tried inside the training rows, it blends {len(kept)}: {shares}."


def accuracy_of(scores: Floats, truth: Ints, weights: Floats) -> float:
    return float(np.average(scores.argmax(axis=1) == truth, weights=weights))


def row_weights(codes: Ints, balance: bool) -> Floats:
    """1 for every row; or, balanced, what gives every class the same total."""
    sizes = np.bincount(codes)
    return len(codes) / (np.count_nonzero(sizes) * sizes[codes]) if balance else np.ones(len(codes))
