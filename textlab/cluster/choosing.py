"""Help to choose the number of clusters, without labels."""

import numpy as np
from scipy import sparse

from textlab.cluster.geometry import centres, k_means, mean_silhouette
from textlab.cluster.result import Scan
from textlab.core import Floats, Ints, Matrix
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.progress import collecting_notices, span
from textlab.reduce.linear import Lsa
from textlab.reduce.matrices import some_rows, total_variance

TRIED = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40)
_MOST_DOCUMENTS = 2_000
_DOCUMENTS_A_CLUSTER = 4
_DIMENSIONS = 30
_PARSIMONY = 0.2
_ALWAYS_ALLOWED = 5
_CLEARLY_APART = 0.7


def scan(vectors: Matrix, seed: int) -> Scan:
    documents = vectors.shape[0]
    sample = vectors[some_rows(documents, _MOST_DOCUMENTS, seed)]
    if sparse.issparse(sample):
        with collecting_notices():
            sample = Lsa(_DIMENSIONS, seed).fit_transform(sample)
    ks = np.array([k for k in TRIED if k <= max(len(sample) // _DOCUMENTS_A_CLUSTER, 2)])
    silhouettes, spreads = memo(digest("scan", sample, seed), lambda: _try(ks, sample, seed))
    return Scan(ks, silhouettes, spreads, len(sample), best_k(ks, silhouettes, documents))


def best_k(ks: Ints, silhouettes: Floats, documents: int) -> int:
    """The highest silhouette ÷ k^0.2: on text the silhouette creeps up with k, so more clusters must earn a place.

    Just two clusters, or more than √documents ÷ 3, are chosen only if they stand clearly apart.
    """
    allowed = ((ks > 2) & (ks <= max(documents**0.5 / 3, _ALWAYS_ALLOWED))) | (silhouettes > _CLEARLY_APART)
    return int(ks[np.argmax(np.where(allowed, silhouettes / ks**_PARSIMONY, -np.inf))])


def _try(ks: Ints, sample: Floats, seed: int) -> tuple[Floats, Floats]:
    silhouettes, spreads = [], []
    for k in ks:
        with span(0, 0, f"Trying {k} clusters"):
            clusters = k_means(sample, k, seed, starts=3)
        silhouettes.append(mean_silhouette(sample, clusters))
        left = np.square(sample - centres(sample, clusters, k)[clusters]).sum(axis=1).mean()
        spreads.append(min(left / total_variance(sample), 1.0))
    return np.array(silhouettes), np.array(spreads)
