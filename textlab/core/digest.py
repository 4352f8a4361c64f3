"""Content digests, from which every cache key is chained."""

import hashlib
import json

import numpy as np
import polars as pl

_LENGTH = 32
_ROWS_AT_ONCE = 50_000


def digest(*parts: object) -> str:
    """Digest of plain JSON values, bytes and arrays."""
    hasher = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            content = f"{part.dtype}{part.shape}".encode() + part.tobytes()
        elif isinstance(part, bytes):
            content = part
        else:
            content = json.dumps(part, sort_keys=True).encode()
        hasher.update(len(content).to_bytes(8, "little"))
        hasher.update(content)
    return hasher.hexdigest()[:_LENGTH]


def digest_texts(texts: pl.Series) -> str:
    """Digest of every character of a string column, and of where each value ends."""
    hasher = hashlib.sha256(texts.str.len_bytes().cast(pl.Int64).fill_null(-1).to_numpy().tobytes())
    for start in range(0, len(texts), _ROWS_AT_ONCE):
        hasher.update(texts.slice(start, _ROWS_AT_ONCE).str.join("").cast(pl.Binary).item())
    return hasher.hexdigest()[:_LENGTH]
