"""Counts word n-grams with array operations on token ids."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from textlab.core import InputError, Ints, Matrix, Tokens
from textlab.core.progress import notice

SHORT_DOCUMENT_TOKENS = 100


@dataclass
class NgramCounter:
    """An n-gram's key is (the place of its first n - 1 words) × vocabulary size + its last word's id."""

    shortest: int
    longest: int | None
    min_documents: int

    def fit_transform(self, tokens: Tokens, y: object = None) -> Matrix:
        self.vocabulary_ = tokens.vocabulary
        self.keys_: list[Ints] = [np.arange(len(self.vocabulary_))]
        places = [tokens.ids]
        for _ in range(1, self._longest_for(tokens)):
            keys = self._keys_after(places[-1], tokens.ids, tokens.offsets)
            known, inverse = np.unique(keys[keys >= 0], return_inverse=True)
            keys[keys >= 0] = inverse
            self.keys_.append(known)
            places.append(keys)
        counts = self._count(places, tokens)
        self.columns_ = np.flatnonzero(np.bincount(counts.indices, minlength=counts.shape[1]) >= self.min_documents)
        if not len(self.columns_):
            raise InputError("No term is left; lower the n-gram length or the least number of documents.")
        return self._kept(counts)

    def transform(self, tokens: Tokens) -> Matrix:
        ids = tokens.ids_in(self.vocabulary_)
        places = [ids]
        for known in self.keys_[1:]:
            places.append(_places_in(known, self._keys_after(places[-1], ids, tokens.offsets)))
        return self._kept(self._count(places, tokens))

    def term_names(self, _before: object) -> pl.Series:
        names = [self.vocabulary_]
        for keys in self.keys_[1:]:
            start, last = np.divmod(keys, len(self.vocabulary_))
            names.append(names[-1].gather(start) + " " + self.vocabulary_.gather(last))
        return pl.concat(names[self.shortest - 1 :]).gather(self.columns_).rename("term")

    def _longest_for(self, tokens: Tokens) -> int:
        if self.longest is None:
            # Pairs help where a document has few words to go on; in long ones they mostly add noise and time.
            longest = max(self.shortest, 2 if np.median(tokens.lengths) <= SHORT_DOCUMENT_TOKENS else 1)
            notice(f"Terms are up to {longest} word{'s' * (longest > 1)} long, to suit the documents' length.")
            return longest
        if self.longest < self.shortest:
            raise InputError("The shortest n-gram is longer than the longest; change one of the two.")
        return self.longest

    def _keys_after(self, places: Ints, ids: Ints, offsets: Ints) -> Ints:
        """The key of the one-longer n-gram that ends at each token, or -1."""
        before = np.roll(places, 1).astype(np.int64)
        before[offsets[offsets < len(ids)]] = -1
        return np.where((before >= 0) & (ids >= 0), before * len(self.vocabulary_) + ids, -1)

    def _count(self, places: list[Ints], tokens: Tokens) -> Matrix:
        blocks = []
        for columns, keys in list(zip(places, self.keys_, strict=True))[self.shortest - 1 :]:
            known = np.flatnonzero(columns >= 0)
            entries = (np.ones(len(known), np.float32), columns[known], np.searchsorted(known, tokens.offsets))
            block = sparse.csr_matrix(entries, shape=(len(tokens), len(keys)))
            block.sum_duplicates()
            blocks.append(block)
        return sparse.hstack(blocks, format="csr")

    def _kept(self, counts: Matrix) -> Matrix:
        return counts if len(self.columns_) == counts.shape[1] else counts[:, self.columns_]


def _places_in(known: Ints, keys: Ints) -> Ints:
    if not len(known):
        return np.full(len(keys), -1)
    places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    return np.where(known[places] == keys, places, -1)
