"""Exact nearest neighbours by cosine, and placing rows on a layout by theirs."""

import numpy as np
from scipy import sparse

from textlab.core import Floats, Ints, Matrix
from textlab.core.progress import report
from textlab.reduce.matrices import products

_SCORES_AT_ONCE = 2_000_000
_BUNDLE = 16
_VOTERS = 7


def nearest(queries: Matrix, among: Matrix, count: int, message: str = "Finding neighbours") -> tuple[Ints, Floats]:
    """For each query, the `count` rows with the highest dot products, best first, and those products."""
    rows, candidates = queries.shape[0], among.shape[0]
    count = min(count, candidates)
    columns = among.T.tocsr() if sparse.issparse(among) else np.ascontiguousarray(among.T)
    places, scores = np.empty((rows, count), np.int32), np.empty((rows, count), np.float32)
    step = max(_SCORES_AT_ONCE // candidates, 1)
    for start in range(0, rows, step):
        report(start / rows, message)
        block = slice(start, start + step)
        places[block], scores[block] = _highest(products(queries[block], columns), count)
    return places, scores


def nearest_others(rows: Matrix, count: int) -> tuple[Ints, Floats]:
    """Each row's neighbours among the other rows."""
    places, scores = nearest(rows, rows, count + 1)
    # A row is not always its own first neighbour: a copy may tie with it.
    others = np.argsort(places == np.arange(len(places))[:, None], axis=1, kind="stable")[:, :-1]
    return np.take_along_axis(places, others, 1), np.take_along_axis(scores, others, 1)


def links_both_ways(places: Ints, strengths: Floats) -> Matrix:
    """Rows × rows, from each row's neighbours. A link that both rows choose counts twice."""
    starts = np.arange(0, places.size + 1, places.shape[1])
    links = sparse.csr_matrix((strengths.ravel(), places.ravel(), starts), (len(places), len(places)))
    return links + links.T


def place_by_neighbours(rows: Matrix, anchors: Matrix, layout: Floats) -> Floats:
    """Puts each row where most of its neighbours lie. Their plain mean could fall in the gap between two groups.

    A row that resembles no anchor goes just outside the layout's lowest corner.
    """
    places, similarities = nearest(rows, anchors, _VOTERS, "Placing documents by their neighbours")
    weights = (similarities > 0) / (1.001 - np.minimum(similarities.astype(np.float64), 1)) ** 2
    spots = layout[places]
    reach = 0.05 * layout.std() + 1e-9
    closeness = np.zeros(weights.shape)
    best = np.full(len(spots), -1.0)
    for voter in range(spots.shape[1]):
        near = weights * np.exp(-np.square((spots - spots[:, voter, None]) / reach).sum(axis=2))
        better = near.sum(axis=1) > best * 1.001
        closeness[better], best[better] = near[better], near[better].sum(axis=1)
    placed = np.einsum("rn,rnd->rd", closeness, spots) / np.maximum(best, 1e-12)[:, None]
    placed[best <= 0] = layout.min(axis=0) - 0.05 * np.ptp(layout, axis=0)
    return np.asarray(placed, np.float32)


def _highest(scores: Floats, count: int) -> tuple[Ints, Floats]:
    """The best scores lie in the bundles of columns with the best maxima, so only those bundles need sorting."""
    rows, width = scores.shape
    bundles = width // _BUNDLE
    if bundles > 2 * count:
        maxima = scores[:, : bundles * _BUNDLE].reshape(rows, _BUNDLE, bundles).max(axis=1)
        best = np.argpartition(maxima, -count, axis=1)[:, -count:]
        members = (best[:, :, None] + bundles * np.arange(_BUNDLE)).reshape(rows, -1)
        columns = np.hstack([members, np.tile(np.arange(bundles * _BUNDLE, width), (rows, 1))])
        scores = np.take_along_axis(scores, columns, 1)
    else:
        columns = np.broadcast_to(np.arange(width), scores.shape)
    top = np.argpartition(scores, -count, axis=1)[:, -count:]
    top = np.take_along_axis(top, np.argsort(-np.take_along_axis(scores, top, 1), axis=1, kind="stable"), 1)
    return np.take_along_axis(columns, top, 1), np.take_along_axis(scores, top, 1)
