"""UMAP in plain NumPy. On few rows it ends in seconds, long before umap-learn would have compiled itself.

It follows McInnes, Healy and Melville 2018, except that an epoch's moves are made together, not edge by edge.
"""

from collections.abc import Iterator

import numpy as np
from scipy import optimize, sparse

from textlab.core import Floats, Ints, Matrix

EPOCHS = 300
_NEGATIVE_SAMPLES = 5
_LARGEST_MOVE = 4.0
_LEARNING_RATE = 0.5


def fuzzy_graph(places: Ints, distances: Floats) -> Matrix:
    """Each row's nearest neighbour gets weight 1, and its k weights sum to log2(k + 1); then the fuzzy union."""
    rows, count = places.shape
    beyond = distances - distances[:, :1]
    low, high = np.full((rows, 1), -12.0), np.full((rows, 1), 6.0)
    for _ in range(24):  # Bisects the logarithm of each row's scale.
        middle = (low + high) / 2
        weights = np.exp(-beyond / np.exp(middle))
        too_wide = weights.sum(axis=1, keepdims=True) > np.log2(count + 1)
        low, high = np.where(too_wide, low, middle), np.where(too_wide, middle, high)
    graph = sparse.csr_matrix((weights.ravel(), places.ravel(), np.arange(rows + 1) * count), shape=(rows, rows))
    return (graph + graph.T - graph.multiply(graph.T)).tocoo()


def curve(min_distance: float) -> tuple[float, float]:
    """The a and b for which 1 / (1 + a d^2b) is nearest to 1 up to `min_distance`, and falls exponentially beyond."""
    distances = np.linspace(0, 3, 300)
    wanted = np.exp(-np.maximum(distances - min_distance, 0))
    (a, b), _ = optimize.curve_fit(lambda d, a, b: 1 / (1 + a * d ** (2 * b)), distances, wanted)
    return float(a), float(b)


def epochs(graph: Matrix, start: Floats, min_distance: float, seed: int) -> Iterator[Floats]:
    """The layout after each epoch."""
    a, b = curve(min_distance)
    random = np.random.default_rng(seed)
    axes = np.array(10 * start.T / np.ptp(start), np.float32, order="C")

    def move(heads: Ints, tails: Ints, pulling: bool, rate: float) -> None:
        gaps = axes.take(heads, axis=1) - axes.take(tails, axis=1)
        squared = np.square(gaps).sum(axis=0) + 1e-9
        power = a * squared**b
        force = -2 * b * power / (squared * (1 + power)) if pulling else 2 * b / ((0.001 + squared) * (1 + power))
        for axis, moves in zip(axes, np.clip(force * gaps, -_LARGEST_MOVE, _LARGEST_MOVE), strict=True):
            axis += rate * np.bincount(heads, moves, len(axis))

    for epoch in range(EPOCHS):
        rate = _LEARNING_RATE * (1 - epoch / EPOCHS) ** 2
        due = np.flatnonzero(random.random(graph.nnz) < graph.data)
        heads = np.repeat(graph.row[due], _NEGATIVE_SAMPLES)
        move(heads, random.integers(len(start), size=len(heads)), False, rate)
        # The reference pulls both ends of an edge, and meets each edge from both ends.
        for _ in range(2):
            move(graph.row[due], graph.col[due], True, rate)
        yield axes.T.copy()
