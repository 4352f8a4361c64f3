"""A view of some texts, without their labels: what recipes are fitted on and applied to."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from textlab.core.arrays import Ints
from textlab.core.digest import digest, digest_texts


@dataclass(frozen=True, eq=False)
class Documents:
    """Rows of a source. Views of one source share the work of the steps that learn nothing."""

    source: pl.Series
    source_digest: str
    positions: Ints | None = None
    """The rows in view; None for all."""

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Documents":
        source = pl.Series("text", texts if isinstance(texts, pl.Series) else list(texts), dtype=pl.String)
        source = source.fill_null("")
        return cls(source, digest_texts(source))

    def __len__(self) -> int:
        return len(self.source if self.positions is None else self.positions)

    @cached_property
    def digest(self) -> str:
        return digest(self.source_digest, self.positions)

    @property
    def texts(self) -> pl.Series:
        return self.source if self.positions is None else self.source.gather(self.positions)

    def take(self, positions: Ints) -> "Documents":
        """A narrower view; `positions` count within this one."""
        chosen = np.asarray(positions, np.int64)
        return replace(self, positions=chosen if self.positions is None else self.positions[chosen])
