"""Kernel PCA, on a bounded number of documents, since its cost grows with their square."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from textlab.core import Floats, Matrix
from textlab.core.progress import notice, report
from textlab.reduce.matrices import possible_dimensions, products, some_rows, squared_lengths
from textlab.reduce.random_maps import usual_gamma

MOST_LANDMARKS = 2_500
_ROWS_AT_ONCE = 2_000


@dataclass
class KernelPca:
    """Keeps arrays rather than scikit-learn's estimator, so that many rows can pass through in batches."""

    dimensions: int
    kernel: str
    gamma: float | None
    seed: int

    def fit(self, matrix: Matrix, y: object = None) -> Self:
        from sklearn.decomposition import KernelPCA

        rows = some_rows(matrix.shape[0], MOST_LANDMARKS, self.seed)
        if len(rows) < matrix.shape[0]:
            notice(f"Kernel PCA learned from {len(rows):,} of {matrix.shape[0]:,} documents; its cost is quadratic.")
        self.landmarks_ = matrix[rows]
        self.gamma_ = self.gamma or usual_gamma(self.landmarks_)
        kernel = self._kernel_with_landmarks(self.landmarks_).astype(np.float64)
        self.means_ = kernel.mean(axis=0)
        variance = max(np.trace(kernel) - self.means_.sum(), 1e-12)
        pca = KernelPCA(possible_dimensions(self.dimensions, kernel), kernel="precomputed", random_state=self.seed)
        # The constant keeps rounding errors from making an eigenvalue negative, which scikit-learn refuses.
        ridge = 1e-4 * kernel.diagonal().mean()
        values = np.maximum(pca.fit(kernel + ridge * np.eye(len(kernel))).eigenvalues_ - ridge, 0)
        values *= values > ridge
        self.coefficients_ = pca.eigenvectors_ / np.sqrt(np.where(values > 0, values, np.inf))
        self.explained_ = values / variance
        return self

    def transform(self, matrix: Matrix) -> Floats:
        output = np.empty((matrix.shape[0], self.coefficients_.shape[1]), np.float32)
        for start in range(0, matrix.shape[0], _ROWS_AT_ONCE):
            report(start / matrix.shape[0], "Projecting")
            block = slice(start, start + _ROWS_AT_ONCE)
            output[block] = (self._kernel_with_landmarks(matrix[block]) - self.means_) @ self.coefficients_
        return output

    def _kernel_with_landmarks(self, matrix: Matrix) -> Floats:
        dots = products(matrix, self.landmarks_.T)
        if self.kernel == "polynomial":
            return (self.gamma_ * dots + 1) ** 3
        distances = squared_lengths(matrix)[:, None] + squared_lengths(self.landmarks_) - 2 * dots
        return np.asarray(np.exp(-self.gamma_ * np.maximum(distances, 0)))
