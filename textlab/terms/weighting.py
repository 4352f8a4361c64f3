"""Term counts to term weights."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from textlab.core import Matrix


@dataclass
class Weighting:
    """tf × (ln((1 + N) / (1 + df)) + 1), with each document scaled to length 1."""

    tf: str

    def fit(self, counts: Matrix, y: object = None) -> "Weighting":
        frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
        self.idf_ = (np.log((1 + counts.shape[0]) / (1 + frequencies)) + 1).astype(np.float32)
        return self

    def transform(self, counts: Matrix) -> Matrix:
        weights = counts.copy()
        if self.tf == "log":
            weights.data = 1 + np.log(weights.data)
        weights.data *= self.idf_[weights.indices]
        lengths = np.sqrt(np.asarray(weights.power(2).sum(axis=1)).ravel())
        weights.data /= np.repeat(lengths, np.diff(weights.indptr))
        return weights

    def term_names(self, before: pl.Series | None) -> pl.Series | None:
        return before
