"""What a label is. Everything that assumes one label a document goes through this type."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from textlab.core.arrays import Ints, Mask
from textlab.core.digest import digest

UNLABELLED = -1


@dataclass(frozen=True, eq=False)
class Labels:
    codes: Ints
    """Each document's place in `classes`, or UNLABELLED."""
    classes: tuple[str, ...]

    @classmethod
    def from_names(cls, names: Iterable[str | None]) -> "Labels":
        column = pl.Series(names if isinstance(names, pl.Series) else list(names), dtype=pl.String)
        classes = sorted(column.drop_nulls().unique(), key=natural_order)
        codes = column.cast(pl.Enum(classes)).to_physical().cast(pl.Int32).fill_null(UNLABELLED)
        return cls(codes.to_numpy(), tuple(classes))

    @classmethod
    def blank(cls, rows: int) -> "Labels":
        return cls(np.full(rows, UNLABELLED, np.int32), ())

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def digest(self) -> str:
        return digest(self.codes.astype(np.int32), self.classes)

    @property
    def labelled(self) -> Mask:
        return np.asarray(self.codes != UNLABELLED)

    def names(self) -> pl.Series:
        """Each document's class name, or null."""
        return pl.Series("label", [*self.classes, None], dtype=pl.String).gather(self.codes)

    def sizes(self) -> Ints:
        return np.bincount(self.codes[self.labelled], minlength=len(self.classes))

    def take(self, positions: Ints) -> "Labels":
        """These documents' labels, under the same class codes."""
        return Labels(self.codes[positions], self.classes)

    def under_classes(self, classes: tuple[str, ...]) -> "Labels":
        """The same labels, coded by another list of classes; a class not on it becomes unlabelled."""
        places = {name: place for place, name in enumerate(classes)}
        recoded = np.array([*(places.get(name, UNLABELLED) for name in self.classes), UNLABELLED], np.int32)
        return Labels(recoded[self.codes], classes)

    def without_empty_classes(self) -> "Labels":
        return self.under_classes(tuple(name for name, size in zip(self.classes, self.sizes(), strict=True) if size))


def natural_order(name: str) -> tuple[list[str], str]:
    """Sort key under which "2" comes before "10"."""
    pieces = re.split(r"([0-9]+)", name.casefold())
    return [piece.zfill(20) if place % 2 else piece for place, piece in enumerate(pieces)], name
