"""Probabilities for a classifier that only gives margins."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import clone

from textlab.core import Floats, Ints, Matrix
from textlab.core.progress import report
from textlab.evaluate.splits import stratified_folds

_FOLDS = 5
_ENOUGH_ROWS = 500


@dataclass
class TemperatureScaled:
    """softmax(margins × s), with one s fitted on training rows that the margins' model had not seen.

    One scale for all classes leaves every prediction as it was.
    """

    estimator: Any
    seed: int

    def fit(self, rows: Matrix, codes: Ints) -> "TemperatureScaled":
        folds = stratified_folds(codes, np.arange(len(codes)), _FOLDS, self.seed)
        margins, truth = [], []
        for fold in np.unique(folds[folds >= 0]):
            report(0.1, "Calibrating confidence")
            held = folds == fold
            margins.append(class_margins(clone(self.estimator).fit(rows[~held], codes[~held]), rows[held]))
            truth.append(codes[held])
            if sum(map(len, truth)) >= _ENOUGH_ROWS:
                break
        self.scale_ = best_scale(np.vstack(margins), np.concatenate(truth)) if margins else 1.0
        report(0.5, "Fitting")
        self.estimator_ = clone(self.estimator).fit(rows, codes)
        return self

    def predict_proba(self, rows: Matrix) -> Floats:
        return np.asarray(softmax(self.scale_ * class_margins(self.estimator_, rows), axis=1))


def class_margins(estimator: Any, rows: Matrix) -> Floats:
    """One column a class, also for two classes."""
    margins = np.asarray(estimator.decision_function(rows), np.float64)
    return np.column_stack([-margins, margins]) if margins.ndim == 1 else margins


def best_scale(margins: Floats, truth: Ints) -> float:
    """The scale with the least log loss. As in Platt's method, n rows are never taken as more than (n+1)/(n+2) sure."""
    doubt = 1 / (len(truth) + 2)

    def loss(log_scale: float) -> float:
        logs = log_softmax(np.exp(log_scale) * margins, axis=1)
        return float(-(1 - doubt) * logs[np.arange(len(truth)), truth].mean() - doubt * logs.mean())

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 7), method="bounded").x))
