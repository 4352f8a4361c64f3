"""fastText's character n-grams, from which any word gets a vector."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from textlab.core import Floats, Ints
from textlab.embeddings.vectors import places_in


def subwords_of(word: str, shortest: int, longest: int) -> list[str]:
    """The n-grams of "<word>", the shortest first. A lone bracket is none."""
    marked = f"<{word}>"
    found = (marked[start : start + n] for n in range(shortest, longest + 1) for start in range(len(marked) - n + 1))
    return [piece for piece in found if piece not in ("<", ">")]


@dataclass(frozen=True, eq=False)
class Subwords:
    pieces: pl.Series
    """The n-grams of the training words. Any other was never trained, so it is left out rather than hashed."""
    rows: Ints
    """Each piece's row of `vectors`. Pieces with one hash share a row."""
    vectors: Floats
    shortest: int
    longest: int

    def split(self, word: str) -> list[str]:
        return subwords_of(word, self.shortest, self.longest)

    def rows_of(self, pieces: list[str]) -> Ints:
        """-1 for a piece that no training word has."""
        return np.append(self.rows, -1)[places_in(self.pieces, pl.Series(pieces, dtype=pl.String))]

    def compose(self, words: list[str]) -> Floats:
        """Each word as the mean of its known pieces; zeros if it has none."""
        split = [self.split(word) for word in words]
        rows = self.rows_of([piece for pieces in split for piece in pieces])
        owners = np.repeat(np.arange(len(words)), [len(pieces) for pieces in split])[rows >= 0]
        shares = 1 / np.bincount(owners)[owners].astype(np.float32)
        means = sparse.csr_matrix((shares, (owners, rows[rows >= 0])), shape=(len(words), len(self.vectors)))
        return np.asarray(means @ self.vectors)
