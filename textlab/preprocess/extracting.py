"""Finds a pattern's matches quickly, by running it once on each distinct stretch between spaces."""

import numpy as np
import polars as pl
import pyarrow as pa

from textlab.core import Ints, Tokens
from textlab.core.tokens import offsets_of

_SPACE = 32


def extract_within_chunks(texts: pl.Series, pattern: str) -> Tokens:
    """Equal to extracting from each text, for a pattern that never matches a space or a control character."""
    chunks, chunk_offsets = _chunks(texts)
    encoded = chunks.dictionary_encode()
    distinct = Tokens.from_lists(pl.Series(encoded.dictionary, dtype=pl.String).str.extract_all(pattern))
    ids_of_chunk = pa.LargeListArray.from_arrays(distinct.offsets, distinct.ids)
    expanded = ids_of_chunk.take(encoded.indices)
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
