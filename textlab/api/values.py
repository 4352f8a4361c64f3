"""What Python users hand over: paths, and columns of values."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from textlab.corpus.cells import cell_text

PathLike = str | os.PathLike[str]


def as_path(path: PathLike) -> Path:
    return Path(path).expanduser()


def as_strings(values: Iterable[object], what: str) -> list[str]:
    """A missing value becomes "", and a number what a file would show."""
    # Each of these can be looped over, and would give letters or column names.
    if isinstance(values, str | bytes | Mapping) or len(getattr(values, "shape", [0])) != 1:
        raise TypeError(f"Give the {what} as a list or as one column, not as a {type(values).__name__}.")
    listed = list(values)
    if all(isinstance(value, str) for value in listed):
        return [cell_text(value) for value in listed]
    import pandas as pd

    missing = pd.Series(listed, dtype=object).isna()
    return ["" if absent else cell_text(value) for value, absent in zip(listed, missing, strict=True)]
