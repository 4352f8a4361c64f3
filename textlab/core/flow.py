"""Data on its way through a recipe: computed only when needed, and cached under a chained key."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from textlab.core.arrays import Ints, Matrix
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.documents import Documents
from textlab.core.tokens import Tokens


@dataclass(frozen=True)
class Flow:
    key: str
    compute: Callable[[], Any]
    positions: Ints | None = None
    """Set while the value still covers the whole source, of which only these rows are wanted."""
    unlearned: bool = True
    """Whether no step so far has learned anything."""

    @classmethod
    def of(cls, documents: Documents) -> "Flow":
        return cls(documents.source_digest, lambda: documents.source, documents.positions)

    def through(self, step_key: str, transform: Callable[[Any], Any], *, learned: bool) -> "Flow":
        """After a step. One that learned nothing runs on the whole source, so that every view shares it."""
        source = self.narrowed() if learned else self
        key = digest(source.key, step_key)
        unlearned = self.unlearned and not learned

        def compute() -> Any:
            return memo(key, transform, given=source.compute, durable=unlearned)

        return Flow(key, cache(compute), source.positions, unlearned)

    def narrowed(self) -> "Flow":
        """Only the wanted rows."""
        if (positions := self.positions) is None:
            return self
        key = digest(self.key, positions)
        return Flow(key, cache(lambda: memo(key, lambda x: take_rows(x, positions), given=self.compute)), None, False)

    def value(self) -> Any:
        return self.narrowed().compute()

    @classmethod
    def joined(cls, branches: Sequence["Flow"]) -> "Flow":
        key = digest([branch.narrowed().key for branch in branches])
        return cls(key, cache(lambda: side_by_side([branch.value() for branch in branches])), None, False)


def take_rows(value: Any, positions: Ints) -> Any:
    if isinstance(value, Tokens):
        return value.take(positions)
    return value.gather(positions) if isinstance(value, pl.Series) else value[positions]


def side_by_side(matrices: Sequence[Matrix]) -> Matrix:
    from scipy import sparse

    if len(matrices) == 1:
        return matrices[0]
    if any(sparse.issparse(matrix) for matrix in matrices):
        return sparse.hstack([sparse.csr_matrix(matrix) for matrix in matrices], format="csr", dtype=np.float32)
    return np.hstack(matrices)
