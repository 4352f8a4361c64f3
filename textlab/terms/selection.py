"""Keeps the terms that depend most on the class."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from textlab.core import Floats, Ints, Matrix
from textlab.core.progress import notice
from textlab.terms.counts import column_sums, frequencies_by_group, highest


def chi_squared(matrix: Matrix, classes: Ints) -> Floats:
    """Pearson's test of each term's table of (has it, lacks it) by class. Class -1 is left out.

    Unlike scikit-learn's `chi2`, it counts documents, so that no weighting changes it.
    """
    sizes = np.bincount(classes[classes >= 0])
    observed = frequencies_by_group(matrix, classes, len(sizes))
    frequencies = column_sums(observed)
    share = frequencies / sizes.sum()
    observed.data **= 2
    excess = observed.T @ (1 / np.maximum(sizes, 1)) - frequencies * share
    spread = share * (1 - share)
    return np.maximum(np.divide(excess, spread, out=np.zeros_like(spread), where=spread > 0), 0)


@dataclass
class ChiSquaredSelection:
    keep: int

    def fit(self, matrix: Matrix, y: Ints) -> "ChiSquaredSelection":
        self.columns_ = np.sort(highest(chi_squared(matrix, y), self.keep))
        if matrix.shape[1] <= self.keep:
            notice(f"Chi-squared selection kept every term, as there are no more than {self.keep:,}.")
        return self

    def transform(self, matrix: Matrix) -> Matrix:
        return matrix[:, self.columns_]

    def term_names(self, before: pl.Series | None) -> pl.Series | None:
        return None if before is None else before.gather(self.columns_)
