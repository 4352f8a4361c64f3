"""A finished clustering. It holds nothing of the labels, so editing a label keeps it."""

from dataclasses import dataclass

import numpy as np

from textlab.core import Floats, Ints, Result

NO_CLUSTER = -1


@dataclass(frozen=True, eq=False)
class Scan:
    """k-means with several numbers of clusters, on a sample."""

    ks: Ints
    silhouettes: Floats
    spreads: Floats
    """The share of the variance that is left within the clusters."""
    documents: int
    suggested: int


@dataclass(frozen=True, eq=False)
class Tree:
    """The top of a dendrogram."""

    merges: Floats
    """A SciPy linkage of the branches."""
    branches: Ints
    """Each document's branch."""
    names: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Rounds:
    """LCK-NFC, round by round. Round 0 comes before any feedback."""

    clusters: Ints
    """One row a document and one column a round."""
    silhouettes: Floats
    losses: Floats
    """One for each round of feedback."""
    drawn: Ints
    """The positions of the documents on the map."""
    maps: Floats
    """Round × drawn document × 2."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Clustering(Result):
    assignments: Ints
    """Each document's cluster, or NO_CLUSTER. Cluster 0 is the largest."""
    names: tuple[str, ...]
    terms: tuple[tuple[str, ...], ...]
    """Each cluster's most telling terms."""
    typicality: Floats
    """Each document's cosine with its cluster's centre; for topics, its share of its main topic."""
    silhouettes: Floats
    """Each document's silhouette; NaN for one in no cluster."""
    scan: Scan | None = None
    topic_shares: Floats | None = None
    """One row a document and one column a cluster."""
    tree: Tree | None = None
    rounds: Rounds | None = None

    def sizes(self) -> Ints:
        return np.bincount(self.assignments[self.assignments >= 0], minlength=len(self.names))

    def members(self, cluster: int) -> Ints:
        """The positions of a cluster's documents, the most typical first."""
        positions = np.flatnonzero(self.assignments == cluster)
        return positions[np.argsort(-self.typicality[positions], kind="stable")]

    @property
    def silhouette(self) -> float:
        measured = self.silhouettes[np.isfinite(self.silhouettes)]
        return float(measured.mean()) if len(measured) else np.nan
