"""Finds a pattern's matches quickly, by running it once on each distinct stretch between spaces."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import polars as pl
import pyarrow as pa

from textlab.core import Ints, Tokens
from textlab.core.progress import report
from textlab.core.tokens import offsets_of

_SPACE = 32
_THREADS = min(pl.thread_pool_size(), 4)
_LEAST_BLOCK_BYTES = 2**20
_MOST_BLOCK_BYTES = 2**22


def extract_within_chunks(texts: pl.Series, pattern: str) -> Tokens:
    """Equal to extracting from each text, for a pattern that never matches a space or a control character."""
    blocks = _blocks(texts)
    if len(blocks) == 1:
        return _extract(texts, pattern)
    done: list[Tokens] = []
    with ThreadPoolExecutor(_THREADS) as pool:
        for start in range(0, len(blocks), _THREADS):
            report(start / len(blocks), "Finding words")
            done += pool.map(lambda block: _extract(block, pattern), blocks[start : start + _THREADS])
    tokens = Tokens.concatenated(done)
    pa.default_memory_pool().release_unused()  # Arrow would keep several times the corpus's size.
    return tokens


def _blocks(texts: pl.Series) -> list[pl.Series]:
    """Runs of documents of about equal size: one for each thread, and small enough to bound the memory in use."""
    offsets = offsets_of(texts.str.len_bytes().to_numpy())
    size = int(offsets[-1])
    count = max(min(size // _LEAST_BLOCK_BYTES, _THREADS), size // _MOST_BLOCK_BYTES + 1)
    cuts = np.searchsorted(offsets, np.arange(1, count) * size // count).tolist()
    return [texts[start:end] for start, end in pairwise([0, *cuts, len(texts)])]


def _extract(texts: pl.Series, pattern: str) -> Tokens:
    chunks, chunk_offsets = _chunks(texts)
    encoded = chunks.dictionary_encode()
    distinct = Tokens.from_lists(pl.Series(encoded.dictionary, dtype=pl.String).str.extract_all(pattern))
    expanded = pa.LargeListArray.from_arrays(distinct.offsets, distinct.ids).take(encoded.indices)
    return Tokens(expanded.values.to_numpy(), expanded.offsets.to_numpy()[chunk_offsets], distinct.vocabulary)


def _chunks(texts: pl.Series) -> tuple[pa.Array, Ints]:
    """Each run of visible characters with the spaces after it, over the texts' own bytes; and each text's first."""
    offsets = offsets_of(texts.str.len_bytes().to_numpy())
    content = texts.str.join("").cast(pl.Binary).item()
    visible = np.frombuffer(content, np.uint8) > _SPACE
    begins = np.zeros(len(visible) + 1, bool)
    np.greater(visible[1:], visible[:-1], out=begins[1:-1])
    begins[offsets] = True
    bounds = np.flatnonzero(begins).astype(np.int64, copy=False)
    chunks = pa.LargeStringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(content))
    return chunks, np.searchsorted(bounds, offsets)
