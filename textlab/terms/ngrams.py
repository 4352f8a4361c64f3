"""Counts word n-grams with array operations on token ids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from textlab.core import InputError, Ints, Matrix, Tokens
from textlab.core.progress import notice, report
from textlab.terms.counts import document_frequencies, within_limits
from textlab.terms.keys import count_columns, keys_after, places_in, ranked

SHORT_DOCUMENT_TOKENS = 100


@dataclass
class NgramCounter:
    """Columns run from the shortest n-grams to the longest, each length in the order of its words."""

    shortest: int | None
    longest: int | None
    min_documents: int = 1
    max_share: float = 1.0

    def fit_transform(self, tokens: Tokens, y: object = None) -> Matrix:
        self.shortest_, longest = self._lengths_for(tokens)
        if longest < self.shortest_:
            raise InputError("The shortest n-gram is longer than the longest; change one of the two.")
        self.vocabulary_ = tokens.vocabulary
        self.keys_: list[Ints] = []
        width = len(self.vocabulary_)
        known: Ints = np.arange(width)
        places, blocks = tokens.ids, []
        for length in range(1, longest + 1):
            report((length - 1) / longest, "Counting terms")
            if length > 1:
                known, places = ranked(keys_after(places, tokens.ids, tokens.offsets, width), len(known) * width)
            if length >= self.shortest_:
                blocks.append(count_columns(places, tokens.offsets, len(known)))
                if length > 1 and self.min_documents > 1:
                    # No longer n-gram is in more documents than its start, so rare ones need not be followed.
                    common = document_frequencies(blocks[-1]) >= self.min_documents
                    known, blocks[-1] = known[common], blocks[-1][:, common]
                    places = np.append(np.where(common, np.cumsum(common) - 1, -1), -1).astype(np.int32).take(places)
            self.keys_.append(known)
        counts = _side_by_side(blocks)
        self.columns_ = np.flatnonzero(within_limits(counts, self.min_documents, self.max_share))
        if not len(self.columns_):
            raise InputError("No term is left; shorten the n-grams or widen the frequency limits.")
        return self._kept(counts)

    def transform(self, tokens: Tokens) -> Matrix:
        width = len(self.vocabulary_)
        ids = places = tokens.ids_in(self.vocabulary_)
        blocks = []
        for length, known in enumerate(self.keys_, start=1):
            if length > 1:
                keys = keys_after(places, ids, tokens.offsets, width)
                found, ranks = ranked(keys, len(self.keys_[length - 2]) * width)
                places = np.append(places_in(known, found), -1).astype(np.int32).take(ranks)
            if length >= self.shortest_:
                blocks.append(count_columns(places, tokens.offsets, len(known)))
        return self._kept(_side_by_side(blocks))

    def term_names(self, _before: object) -> pl.Series:
        return self._names(self.vocabulary_, " ")

    def _names(self, words: pl.Series, separator: str) -> pl.Series:
        names = [words]
        for keys in self.keys_[1:]:
            start, last = np.divmod(keys, len(words))
            names.append(names[-1].gather(start) + separator + words.gather(last))
        return pl.concat(names[self.shortest_ - 1 :]).gather(self.columns_).rename("term")

    def _lengths_for(self, tokens: Tokens) -> tuple[int, int]:
        shortest = self.shortest or 1
        if self.longest is not None:
            return shortest, self.longest
        # Pairs help where a document has few words to go on; in long ones they mostly add noise and time.
        longest = max(shortest, 2 if np.median(tokens.lengths) <= SHORT_DOCUMENT_TOKENS else 1)
        terms = "single words" if longest == 1 else f"up to {longest} words long"
        notice(f"Terms are {terms}, to suit the documents' length.")
        return shortest, longest

    def _kept(self, counts: Matrix) -> Matrix:
        return counts if len(self.columns_) == counts.shape[1] else counts[:, self.columns_]


def _side_by_side(blocks: Sequence[Matrix]) -> Matrix:
    return blocks[0] if len(blocks) == 1 else sparse.hstack(blocks, format="csr")
