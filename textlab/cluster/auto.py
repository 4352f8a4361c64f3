"""`auto`: k-means on several representations, each refined; the one that best predicts the words is kept."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from textlab.cluster.clusterer import Clusterer, Grouping
from textlab.cluster.geometry import centred, k_means
from textlab.cluster.refining import refine
from textlab.cluster.result import NO_CLUSTER
from textlab.cluster.word_pieces import piece_weights
from textlab.core import Floats, Ints, Mask, Matrix, Tokens
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.progress import collecting_notices, notice, report, span
from textlab.reduce.linear import Lsa
from textlab.reduce.matrices import squared_lengths
from textlab.reduce.neighbours import links_both_ways, nearest_others

DIMENSIONS = 100
NEIGHBOURS = 15
_SCANNED_DIMENSIONS = 30


@dataclass(kw_only=True)
class Auto(Clusterer):
    most_documents: int

    def usable(self, given: Tokens) -> tuple[Matrix, Mask]:
        weights = piece_weights(given)
        present = squared_lengths(weights) > 0
        return weights[present], present

    def group(self, rows: Matrix) -> Grouping:
        sample = self.sample(rows.shape[0], self.most_documents, "joined the cluster that suits their words")
        weights = rows[sample]
        key = digest("auto", weights.data, weights.indices, weights.indptr, weights.shape, self.seed)
        with span(0.0, 0.4):
            lsa, axes, graph = memo(key, lambda: self._axes_and_graph(weights))
            scanned = blended(axes[:, :_SCANNED_DIMENSIONS], graph, 4)
        with span(0.4, 0.5):
            k = self.number_of_clusters(scanned)
        tried = []
        for place, (title, vectors) in enumerate(representations(axes, graph, k)):
            with span(0.5 + 0.1 * place, 0.55 + 0.1 * place, title):
                start = k_means(vectors, k, self.seed, starts=4)
            with span(0.55 + 0.1 * place, 0.6 + 0.1 * place, title):
                tried.append((*refine(weights, start, k, self.seed), title))
        clusters, _, title = max(tried, key=lambda attempt: attempt[1])
        notice(f"Of {len(tried)} representations, this one gave the clusters that best predict the words: {title}.")
        with span(0.9, 1.0):
            clusters = self._with_the_rest(rows, sample, clusters, k)
        # One space whichever won, and an unblended one: blending would flatter the silhouette.
        return Grouping(clusters, centred(lsa.transform(rows)[:, : max(_SCANNED_DIMENSIONS, k)]), scanned)

    def _axes_and_graph(self, weights: Matrix) -> tuple[Lsa, Floats, Matrix]:
        report(0.0, "LSA")
        lsa = Lsa(DIMENSIONS, self.seed, unit_length=False)
        with collecting_notices():
            axes = lsa.fit_transform(weights)
        return lsa, axes, neighbour_graph(weights)

    def _with_the_rest(self, rows: Matrix, sample: Ints, clusters: Ints, k: int) -> Ints:
        if len(sample) == rows.shape[0]:
            return clusters
        every = np.full(rows.shape[0], NO_CLUSTER, np.int32)
        every[sample] = clusters
        return refine(rows, every, k, self.seed)[0]


def representations(axes: Floats, graph: Matrix, k: int) -> list[tuple[str, Floats]]:
    """Few axes suit a few broad themes, and many suit narrow ones. Blending helps short texts most."""
    choices = dict.fromkeys((min(width, axes.shape[1]), steps) for width, steps in _choices(k))
    blending = {0: "", 2: ", blended with near neighbours", 6: ", blended with far neighbours"}
    return [(f"LSA-{width}{blending[steps]}", blended(axes[:, :width], graph, steps)) for width, steps in choices]


def _choices(k: int) -> list[tuple[int, int]]:
    return [(k + 1, 0), (2 * k, 2), (DIMENSIONS, 2), (DIMENSIONS, 6)]


def neighbour_graph(weights: Matrix) -> Matrix:
    """Links each document with itself and its nearest neighbours, both ways. Each row sums to 1."""
    count = weights.shape[0]
    places, cosines = nearest_others(weights, min(NEIGHBOURS, max(count // 10, 1)))
    links = links_both_ways(places, (cosines > 0).astype(np.float32)) + 2 * sparse.identity(count, np.float32)
    return sparse.csr_matrix(sparse.diags(1 / np.asarray(links.sum(axis=1)).ravel()) @ links)


def blended(axes: Floats, graph: Matrix, steps: int) -> Floats:
    """Each step replaces a document by the mean of its neighbourhood, which lends a short text the words it lacks."""
    vectors = centred(axes)
    for _ in range(steps):
        vectors = graph @ vectors
    return centred(vectors)
