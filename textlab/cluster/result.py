"""A finished clustering. It holds nothing of the labels, so editing a label keeps it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from textlab.core import Floats, Ints, Result

NO_CLUSTER = -1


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
    """Each document's silhouette; NaN for one outside the measured sample or in no cluster."""
    details: dict[str, Any] = field(default_factory=dict)
    """What only some methods give: "tree", "rounds" and "topic_shares"."""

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
