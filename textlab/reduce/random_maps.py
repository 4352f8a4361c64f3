"""Reductions by random weights. The weights are drawn again from the seed when needed, so none are stored."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from textlab.core import Floats, Ints, Matrix
from textlab.core.progress import report
from textlab.reduce.matrices import MOST_WEIGHTS, products, total_variance

_COLUMNS_A_DRAW = 512
_ENTRIES_A_COLUMN = 8


@dataclass
class GaussianProjection:
    dimensions: int
    seed: int

    def fit(self, matrix: Matrix, y: object = None) -> Self:
        return self

    def transform(self, matrix: Matrix) -> Floats:
        return times_gaussian(matrix, self.dimensions, self.seed) / np.float32(np.sqrt(self.dimensions))


@dataclass
class SparseProjection:
    """Each column adds itself, with a random sign, to one output in each of 8 bands (Kane and Nelson 2014).

    scikit-learn's sparser matrix leaves most columns out altogether, and with them most of a short text.
    """

    dimensions: int
    seed: int

    def fit(self, matrix: Matrix, y: object = None) -> Self:
        return self

    def transform(self, matrix: Matrix) -> Floats:
        columns, bands = matrix.shape[1], min(_ENTRIES_A_COLUMN, self.dimensions)
        edges = np.arange(bands + 1) * self.dimensions // bands
        draws = np.random.RandomState(self.seed).randint(0, 2**30, (columns, bands), np.int32)
        targets = edges[:-1] + (draws >> 1) % np.diff(edges)
        signs = ((2 * (draws & 1) - 1) / np.sqrt(bands)).astype(np.float32)
        parts = (signs.ravel(), targets.ravel(), np.arange(columns + 1) * bands)
        return products(matrix, sparse.csr_matrix(parts, shape=(columns, self.dimensions)))


@dataclass
class KitchenSinks:
    """Dot products of the outputs approximate exp(-gamma × squared distance)."""

    dimensions: int
    gamma: float | None
    seed: int

    def fit(self, matrix: Matrix, y: object = None) -> Self:
        self.gamma_ = self.gamma or usual_gamma(matrix)
        return self

    def transform(self, matrix: Matrix) -> Floats:
        waves = times_gaussian(matrix, self.dimensions, self.seed)
        waves *= np.sqrt(2 * self.gamma_)
        waves += np.random.RandomState(self.seed).uniform(0, 2 * np.pi, self.dimensions)
        np.cos(waves, out=waves)
        waves *= np.sqrt(2 / self.dimensions)
        return waves


def usual_gamma(matrix: Matrix) -> float:
    """One over the mean squared distance between two rows."""
    return 1 / (2 * total_variance(matrix))


def times_gaussian(matrix: Matrix, dimensions: int, seed: int) -> Floats:
    """`matrix @ G`, for standard normal G. Each stretch of G has its own seed, and unneeded ones are not drawn."""
    if sparse.issparse(matrix):
        used = np.flatnonzero(np.bincount(matrix.tocsr().indices, minlength=1))
    else:
        used = np.arange(matrix.shape[1])
    output = np.zeros((matrix.shape[0], dimensions), np.float32)
    at_once = MOST_WEIGHTS // dimensions
    for start in range(0, len(used), at_once):
        report(start / len(used), "Projecting")
        columns = used[start : start + at_once]
        output += matrix[:, columns] @ _gaussian_rows(columns, dimensions, seed)
    return output


def _gaussian_rows(columns: Ints, dimensions: int, seed: int) -> Floats:
    stretches, places = np.divmod(columns, _COLUMNS_A_DRAW)
    rows = np.empty((len(columns), dimensions), np.float32)
    for stretch in np.unique(stretches):
        # RandomState's numbers are the same in every NumPy release, which a saved model relies on.
        drawn = np.random.RandomState([seed, stretch]).standard_normal((_COLUMNS_A_DRAW, dimensions))
        rows[stretches == stretch] = drawn[places[stretches == stretch]]
    return rows
