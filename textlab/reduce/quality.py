"""How much of the documents' likeness a map keeps."""

import numpy as np
from scipy.spatial import KDTree

from textlab.core import UNLABELLED, Floats, Ints, Matrix
from textlab.reduce.matrices import products, some_rows

NEIGHBOURS = 10
_PROBES = 600
_PROBES_AT_ONCE = 100


def neighbour_count(rows: int) -> int:
    """Ten, or fewer where ten would be most of the corpus and any map would score well."""
    return min(NEIGHBOURS, max(rows // 4, 1))


def neighbours_kept(vectors: Matrix, points: Floats, seed: int) -> float:
    """The share of a document's nearest neighbours by cosine that are also its nearest on the map.

    A document that ties with the last true neighbour counts as one; one with nothing in common never does.
    """
    count = neighbour_count(len(points))
    probes = some_rows(len(points), _PROBES, seed)
    on_map = neighbours_on_map(points, probes, count)
    kept = possible = 0
    for start in range(0, len(probes), _PROBES_AT_ONCE):
        block = slice(start, start + _PROBES_AT_ONCE)
        similarities = np.ascontiguousarray(products(vectors, vectors[probes[block]].T).T)
        similarities[np.arange(len(similarities)), probes[block]] = -np.inf
        best = np.partition(similarities, -count, axis=1)[:, -count:]
        least = np.maximum(best.min(axis=1, keepdims=True) - 1e-6, 1e-6)
        kept += int((np.take_along_axis(similarities, on_map[block], 1) >= least).sum())
        possible += int((best >= least).sum())
    return kept / possible if possible else np.nan


def label_accuracy(points: Floats, codes: Ints) -> float:
    """How often the commonest label among a point's neighbours on the map is its own."""
    points, codes = points[codes != UNLABELLED], codes[codes != UNLABELLED]
    if len(np.unique(codes)) < 2:
        return np.nan
    votes = codes[neighbours_on_map(points, np.arange(len(points)), neighbour_count(len(points)))]
    # A tie goes to the nearer neighbour's label.
    winners = (votes[:, :, None] == votes[:, None, :]).sum(axis=2).argmax(axis=1)
    return float((votes[np.arange(len(votes)), winners] == codes).mean())


def neighbours_on_map(points: Floats, probes: Ints, count: int) -> Ints:
    # Rows in one spot would otherwise come in the file's order, which is often the labels'.
    order = np.random.default_rng(0).permutation(len(points))
    places = order[KDTree(points[order]).query(points[probes], count + 1)[1]]
    return np.take_along_axis(places, np.argsort(places == probes[:, None], axis=1, kind="stable")[:, :count], 1)
