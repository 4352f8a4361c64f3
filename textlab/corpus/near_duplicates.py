"""Finds texts that are nearly the same, without comparing every pair (Broder's MinHash, in bands)."""

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from textlab.core.arrays import Ints
from textlab.core.progress import report

SIMILARITY = 0.8
"""The least Jaccard similarity between two texts' sets of neighbouring word pairs."""

# Two texts of similarity 0.8 agree in at least one band with probability 1 - (1 - 0.8^4)^10 = 0.995.
_BANDS, _HASHES_A_BAND = 10, 4
_WORD = r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{L}\p{M}\p{N}&&[^\p{Han}\p{Hiragana}\p{Katakana}]]+"
_MIX = np.uint64(0x9E3779B97F4A7C15)
_ROWS_AT_ONCE = 2_000


def near_duplicate_groups(texts: pl.Series) -> Ints:
    """A number for each text; those that are nearly the same, directly or through others, share theirs."""
    pairs, offsets = _word_pairs(texts)
    worded = np.flatnonzero(np.diff(offsets))
    random = np.random.default_rng(0)
    candidates = [np.empty((0, 2), np.int64)]
    for band in range(_BANDS if len(worded) else 0):
        report(0.5 + 0.4 * band / _BANDS, "Looking for near duplicates")
        key = np.zeros(len(worded), np.uint64)
        for multiplier in random.integers(2**63, size=_HASHES_A_BAND, dtype=np.uint64) * 2 + 1:
            key = key * _MIX + np.minimum.reduceat(pairs * multiplier, offsets[worded])
        order = np.argsort(key, kind="stable")
        same = key[order][1:] == key[order][:-1]
        candidates.append(worded[np.column_stack([order[:-1][same], order[1:][same]])])

    def similar(first: int, second: int) -> bool:
        one, other = (set(pairs[offsets[text] : offsets[text + 1]].tolist()) for text in (first, second))
        return len(one & other) >= SIMILARITY * len(one | other)

    unique = np.unique(np.concatenate(candidates), axis=0)
    links = unique[np.array([similar(first, second) for first, second in unique.tolist()], bool)]
    graph = coo_array((np.ones(len(links)), (links[:, 0], links[:, 1])), shape=(len(texts), len(texts)))
    return np.asarray(connected_components(graph, directed=False)[1])


def _word_pairs(texts: pl.Series) -> tuple[Ints, Ints]:
    """A hash of each word with the one before it, and where each text's hashes start."""
    hashes, lengths = [np.empty(0, np.uint64)], [np.zeros(1, np.int64)]
    for start in range(0, len(texts), _ROWS_AT_ONCE):
        report(0.5 * start / len(texts), "Looking for near duplicates")
        words = texts.slice(start, _ROWS_AT_ONCE).str.to_lowercase().str.extract_all(_WORD)
        counts = words.list.len().to_numpy().astype(np.int64)
        own = words.filter(counts > 0).explode().hash(0).to_numpy()
        before = np.roll(own, 1)
        before[(np.cumsum(counts) - counts)[counts > 0]] = 0
        hashes.append(before * _MIX + own)
        lengths.append(counts)
    return np.concatenate(hashes), np.cumsum(np.concatenate(lengths))
