"""What the reductions share: keeping wide matrices within bounds, without ever making them dense."""

import numpy as np
from scipy import sparse

from textlab.core import Floats, InputError, Ints, Matrix
from textlab.core.progress import notice

MOST_TERMS = 50_000
MOST_WEIGHTS = 10_000_000
"""In one fitted table of terms × dimensions: 40 MB, which a cache and a model file hold with ease."""


def commonest_columns(matrix: Matrix, dimensions: int, most: int = MOST_TERMS) -> Ints | None:
    """The columns to learn from, or None for all. Rare terms are most of a vocabulary and say little about it."""
    most = min(most, MOST_WEIGHTS // dimensions)
    if not sparse.issparse(matrix) or matrix.shape[1] <= most:
        return None
    documents = np.bincount(matrix.tocsr().indices, minlength=matrix.shape[1])
    notice(f"The reduction reads the {most:,} most widespread of {matrix.shape[1]:,} terms.")
    return np.sort(np.argsort(-documents, kind="stable")[:most]).astype(np.int32)


def with_columns(matrix: Matrix, columns: Ints | None) -> Matrix:
    return (matrix if columns is None else matrix[:, columns]).astype(np.float32, copy=False)


def possible_dimensions(wanted: int, matrix: Matrix) -> int:
    """No more axes than the rows and columns can support."""
    if matrix.shape[0] < 2:
        raise InputError("A reduction needs at least two documents; add more.")
    possible = min(wanted, *matrix.shape)
    if possible < wanted:
        notice(f"So few documents or terms give only {possible} of the {wanted} dimensions.")
    return int(possible)


def squared_lengths(matrix: Matrix) -> Floats:
    if sparse.issparse(matrix):
        return np.asarray(matrix.multiply(matrix).sum(axis=1)).ravel()
    return np.asarray(np.einsum("ij,ij->i", matrix, matrix))


def unit_rows(matrix: Matrix) -> Matrix:
    """A copy whose rows have length 1. Empty rows stay empty."""
    lengths = np.sqrt(squared_lengths(matrix))
    scales = (1 / np.where(lengths > 1e-6, lengths, np.inf)).astype(np.float32)
    if sparse.issparse(matrix):
        return sparse.csr_matrix(sparse.diags(scales) @ matrix, dtype=np.float32)
    return (matrix * scales[:, None]).astype(np.float32, copy=False)


def column_means(matrix: Matrix) -> Floats:
    return np.asarray(matrix.mean(axis=0, dtype=np.float64), np.float32).ravel()


def total_variance(matrix: Matrix) -> float:
    """The mean squared distance of a row from the mean row."""
    means = column_means(matrix).astype(np.float64)
    return max(float(squared_lengths(matrix).mean(dtype=np.float64) - means @ means), 1e-12)


def products(first: Matrix, second: Matrix) -> Floats:
    """`first @ second` as an array, for results known to be small."""
    result = first @ second
    return np.asarray(result.toarray() if sparse.issparse(result) else result, np.float32)


def some_rows(rows: int, most: int, seed: int) -> Ints:
    """All the positions, or a seeded choice of them, ascending."""
    return np.arange(rows) if rows <= most else np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))
