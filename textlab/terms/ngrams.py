"""Counts word n-grams with array operations on token ids."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from textlab.core import InputError, Ints, Mask, Matrix, Tokens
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
            known, ranks = _ranked(self._keys_after(places[-1], tokens.ids, tokens.offsets))
            self.keys_.append(known)
            places.append(ranks)
        counts = self._count(places, tokens)
        self.columns_ = np.arange(counts.shape[1])
        if self.min_documents > 1:
            self.columns_ = self.columns_[np.bincount(counts.indices, minlength=counts.shape[1]) >= self.min_documents]
        if not len(self.columns_):
            raise InputError("No term is left; lower the n-gram length or the least number of documents.")
        return self._kept(counts)

    def transform(self, tokens: Tokens) -> Matrix:
        ids = tokens.ids_in(self.vocabulary_)
        places = [ids]
        for known in self.keys_[1:]:
            found, ranks = _ranked(self._keys_after(places[-1], ids, tokens.offsets))
            places.append(np.append(_places_in(known, found), -1)[ranks])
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
        keys = np.empty(len(ids), np.int64)
        np.multiply(places[:-1], len(self.vocabulary_), out=keys[1:], dtype=np.int64)
        keys[1:] += ids[1:]
        keys[1:][(places[:-1] < 0) | (ids[1:] < 0)] = -1
        keys[offsets[offsets < len(ids)]] = -1
        return keys

    def _count(self, places: list[Ints], tokens: Tokens) -> Matrix:
        lengths = list(zip(places, self.keys_, strict=True))[self.shortest - 1 :]
        blocks = [_count_columns(columns, tokens.offsets, len(keys)) for columns, keys in lengths]
        return blocks[0] if len(blocks) == 1 else sparse.hstack(blocks, format="csr")

    def _kept(self, counts: Matrix) -> Matrix:
        return counts if len(self.columns_) == counts.shape[1] else counts[:, self.columns_]


def _count_columns(columns: Ints, offsets: Ints, width: int) -> Matrix:
    """How often each column occurs in each document; -1 is no column. One sort of all (row, column) cells does it."""
    rows, bits = len(offsets) - 1, width.bit_length()
    cell_type: Any = np.uint32 if rows.bit_length() + bits <= 32 else np.uint64
    row_starts = np.arange(rows + 1, dtype=cell_type) << bits
    cells = np.repeat(row_starts[:-1], np.diff(offsets))
    np.bitwise_or(cells, columns, out=cells, dtype=cell_type, casting="unsafe")
    # A column of -1 sets every bit, so those cells sort last.
    cells.sort()
    cells = cells[: np.searchsorted(cells, row_starts[-1])]
    firsts = np.flatnonzero(_differs_from_previous(cells))
    counts = np.diff(firsts, append=len(cells)).astype(np.float32)
    cells = cells.take(firsts)
    pointers = np.searchsorted(cells, row_starts)
    cells &= (1 << bits) - 1
    matrix = sparse.csr_matrix((counts, cells.astype(np.int32), pointers), shape=(rows, width))
    matrix.has_canonical_format = True
    return matrix


def _ranked(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's place among them; -1 stays -1. Overwrites `keys`."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits < 64:
        # Sorting keys with their positions packed in is several times as quick as argsort.
        keys <<= bits
        keys |= np.arange(len(keys), dtype=np.uint32)
        keys.sort()
        order = keys & ((1 << bits) - 1)
        keys >>= bits
    else:
        order = np.argsort(keys)
        keys = keys[order]
    is_new = _differs_from_previous(keys)
    is_new[: np.searchsorted(keys, 0)] = False
    ranks = np.empty(len(keys), np.int32)
    ranks[order] = np.cumsum(is_new, dtype=np.int32) - 1
    return keys.compress(is_new), ranks


def _differs_from_previous(values: Ints) -> Mask:
    differs = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs


def _places_in(known: Ints, keys: Ints) -> Ints:
    if not len(known):
        return np.full(len(keys), -1)
    places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    return np.where(known[places] == keys, places, -1)
