"""Decision trees as plain arrays, which NumPy walks for many documents and trees at once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from textlab.classify.base import log_shares, require
from textlab.core import Floats, Ints, Matrix

LEAF = -1


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of one tree or of many. A document goes `left` if its value of `feature` is at most `threshold`."""

    roots: Ints
    left: Ints
    """LEAF at a leaf."""
    right: Ints
    feature: Ints
    threshold: Floats
    sizes: Ints
    """How many training rows reached each node."""
    values: Matrix
    """Sparse, nodes × classes: what a document that ends at the node adds to each class."""
    width: int
    votes: bool
    """Whether the sums are votes, rather than scores."""

    def __post_init__(self) -> None:
        nodes = self.values.shape[0]
        indices = (self.left, self.right, self.feature)
        require(*(array.shape == (nodes,) for array in (*indices, self.threshold, self.sizes)))
        require(*(array.dtype.kind == "i" and array.ndim == 1 for array in (*indices, self.roots)))
        require(sparse.issparse(self.values), np.isfinite(self.values.data))
        require(len(self.roots), self.roots >= 0, self.roots < nodes)
        forks = np.flatnonzero(self.left != LEAF)
        # Children come after their parent, so every walk ends.
        require(*((child[forks] > forks) & (child[forks] < nodes) for child in (self.left, self.right)))
        require(self.feature[forks] >= 0, self.feature[forks] < self.width)

    @classmethod
    def of(cls, trees: Sequence[Any], values: Iterable[Matrix], votes: bool) -> "Trees":
        """From the `tree_` of scikit-learn's trees, and each one's values. Many trees keep them only at the leaves."""
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])

        def joined(name: str, kind: type) -> Any:
            return np.concatenate([getattr(tree, name) for tree in trees]).astype(kind)

        offsets = np.repeat(roots, [tree.node_count for tree in trees]).astype(np.int32)
        left, right = joined("children_left", np.int32), joined("children_right", np.int32)
        is_leaf = left == LEAF
        stacked = sparse.vstack([sparse.csr_matrix(own, dtype=np.float32) for own in values], format="csr")
        if len(trees) > 1:
            stacked.data[~np.repeat(is_leaf, np.diff(stacked.indptr))] = 0
            stacked.eliminate_zeros()
        return cls(
            roots,
            np.where(is_leaf, LEAF, left + offsets),
            np.where(is_leaf, LEAF, right + offsets),
            joined("feature", np.int32),
            joined("threshold", np.float64),
            joined("n_node_samples", np.int32),
            stacked,
            int(trees[0].n_features),
            votes,
        )

    def leaves(self, rows: Matrix) -> Ints:
        """The node at which each document ends in each tree."""
        used = np.zeros(self.width, bool)
        used[self.feature[self.left != LEAF]] = True
        table = rows[:, used].astype(np.float32)
        table = table.toarray() if sparse.issparse(table) else table
        column_of = np.cumsum(used) - 1
        nodes = np.tile(self.roots, len(table))
        walking = np.flatnonzero(self.left[nodes] != LEAF)
        while len(walking):
            at = nodes[walking]
            goes_left = table[walking // len(self.roots), column_of[self.feature[at]]] <= self.threshold[at]
            nodes[walking] = at = np.where(goes_left, self.left[at], self.right[at])
            walking = walking[self.left[at] != LEAF]
        return nodes.reshape(len(table), -1)

    def scores(self, rows: Matrix) -> Floats:
        leaves = self.leaves(rows)
        starts = np.arange(len(leaves) + 1) * len(self.roots)
        reached = sparse.csr_matrix((np.ones(leaves.size), leaves.ravel(), starts), (len(leaves), len(self.left)))
        sums = (reached @ self.values).toarray()
        return log_shares(sums) if self.votes else np.asarray(sums)
