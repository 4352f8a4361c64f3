"""Shapes on a map: what a lasso holds, where a group is thickest, and how a map divides into regions."""

import numpy as np
from scipy.spatial import KDTree

from textlab.core import Floats, Ints, Mask
from textlab.reduce.matrices import some_rows

MOST_REGIONS = 16


def inside(points: Floats, polygon: Floats) -> Mask:
    """By the even-odd rule, as Plotly's lasso is."""
    held = np.zeros(len(points), bool)
    near = np.flatnonzero(((points >= polygon.min(axis=0)) & (points <= polygon.max(axis=0))).all(axis=1))
    x, y = np.array(points[near].T, np.float64, order="C")
    crossings = np.zeros(len(near), bool)
    for (x1, y1), (x2, y2) in zip(polygon, np.roll(polygon, 1, axis=0), strict=True):
        if y1 != y2:
            crossings ^= ((y1 > y) != (y2 > y)) & (x < x1 + (y - y1) * (x2 - x1) / (y2 - y1))
    held[near] = crossings
    return held


def thickest_spot(points: Floats) -> Floats:
    """Where a name belongs. The mean of a group in two halves would lie in neither."""
    points = points[some_rows(len(points), 300, 0)]
    distances, places = KDTree(points).query(points, list(range(1, max(len(points) // 3, 1) + 1)))
    return np.asarray(points[places[distances[:, -1].argmin()]].mean(axis=0))


def regions_of(points: Floats, drawn: Ints, seed: int) -> Ints:
    """Each point's region, by k-means on the drawn ones. Region 0 is the largest."""
    from sklearn.cluster import KMeans

    sample = points[drawn[some_rows(len(drawn), 5_000, seed)]]
    count = min(round(np.sqrt(len(drawn)) / 2.2), MOST_REGIONS, len(np.unique(sample.round(4), axis=0)))
    centres = KMeans(max(count, 1), n_init=2, random_state=seed).fit(sample).cluster_centers_
    nearest = KDTree(centres).query(points)[1]
    return np.argsort(np.argsort(-np.bincount(nearest[drawn], minlength=len(centres)), kind="stable"))[nearest]
