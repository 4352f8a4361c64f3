"""Non-negative matrix factorisation."""

import warnings
from dataclasses import dataclass

import numpy as np

from textlab.core import Floats, InputError, Matrix
from textlab.reduce.matrices import commonest_columns, possible_dimensions, squared_lengths, with_columns

_MOST_TERMS = 20_000
_SWEEPS = 50


@dataclass
class Nmf:
    """input[:, columns_] ≈ output @ parts_, where each part has length 1 and the largest comes first."""

    dimensions: int
    seed: int

    def fit_transform(self, matrix: Matrix, y: object = None) -> Floats:
        from sklearn.decomposition import NMF
        from sklearn.exceptions import ConvergenceWarning

        if matrix.min() < 0:
            raise InputError("NMF cannot take negative weights; choose another weighting, or LSA.")
        self.columns_ = commonest_columns(matrix, self.dimensions, _MOST_TERMS)
        kept = with_columns(matrix, self.columns_)
        dimensions = possible_dimensions(self.dimensions, kept)
        nmf = NMF(dimensions, init="nndsvda", tol=1e-3, max_iter=100, random_state=self.seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            amounts = nmf.fit_transform(kept)
        lengths = np.linalg.norm(nmf.components_, axis=1)
        order = np.argsort(-amounts.sum(axis=0) * lengths, kind="stable")
        self.parts_ = (nmf.components_ / np.maximum(lengths, 1e-12)[:, None])[order].astype(np.float32)
        output = self.transform(matrix)
        # |X - WH|² = |X|² - 2 tr(WᵀXHᵀ) + tr(WᵀW HHᵀ), which needs no dense X.
        whole = float(squared_lengths(matrix).sum(dtype=np.float64))
        explained = (output * (2 * (kept @ self.parts_.T) - output @ (self.parts_ @ self.parts_.T))).sum(dtype=float)
        self.error_ = float(max(whole - explained, 0) / max(whole, 1e-12))
        return output

    def transform(self, matrix: Matrix) -> Floats:
        """Coordinate descent with a fixed number of sweeps: scikit-learn's stopping rule depends on the batch."""
        overlaps = self.parts_ @ self.parts_.T
        targets = np.ascontiguousarray((with_columns(matrix, self.columns_) @ self.parts_.T).T)
        amounts = np.zeros_like(targets)
        for _ in range(_SWEEPS):
            for part in range(len(amounts)):
                amounts[part] = np.maximum(amounts[part] + targets[part] - overlaps[part] @ amounts, 0)
        return np.ascontiguousarray(amounts.T)
