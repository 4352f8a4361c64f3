"""What every format's reader gives: named columns of strings, and how they were found."""

import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from textlab.core.arrays import Mask
from textlab.core.literal import shortened
from textlab.corpus.decoding import encoding_title
from textlab.corpus.inputs import LAYOUTS, SEPARATORS, SkippedFile


@dataclass(frozen=True)
class Found:
    """How the input was read. What does not apply to its format is None."""

    format: str
    layout: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    title_rows: int = 0
    sheet: str | None = None
    sheets: tuple[str, ...] = ()

    def in_words(self) -> list[str]:
        separator = SEPARATORS.get(self.separator or "", f"“{self.separator}”")
        words = [
            self.format,
            self.sheet and f"sheet “{self.sheet}”",
            self.encoding and encoding_title(self.encoding),
            self.separator and f"separator: {separator.lower()}",
            self.layout in ("lines", "files") and LAYOUTS[self.layout].lower(),
            self.header is not None and ("header row" if self.header else "no header row"),
        ]
        return [word for word in words if isinstance(word, str)]


@dataclass(frozen=True, eq=False)
class Table:
    frame: pl.DataFrame
    """Strings, never null."""
    found: Found
    notices: tuple[str, ...] = ()
    skipped: tuple[SkippedFile, ...] = ()
    roles_known: bool = False
    """The format itself says that the columns "text" and, if present, "label" are just that."""
    filled: Mask | None = None
    """One entry a row as the file has them: False for an empty one, which `frame` leaves out."""

    def with_empty_rows(self) -> "Table":
        if self.filled is None or self.filled.all():
            return self
        places = pl.Series(np.cumsum(self.filled) - 1).set(pl.Series(~self.filled), None)
        notices = tuple(notice for notice in self.notices if not re.search(r"Left out [\d,]+ empty \w+\.$", notice))
        return replace(
            self, frame=self.frame.select(pl.all().gather(places)).fill_null(""), notices=notices, filled=None
        )


def quoted(text: str) -> str:
    return f"“{shortened(text, 60)}”"


def listed(items: list[str], most: int = 5) -> str:
    return ", ".join(items[:most]) + (", …" if len(items) > most else "")
