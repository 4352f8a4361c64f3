"""What every format's reader gives: named columns of strings, and how they were found."""

from dataclasses import dataclass

import polars as pl

from textlab.corpus.inputs import SkippedFile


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


@dataclass(frozen=True, eq=False)
class Table:
    frame: pl.DataFrame
    """Strings, never null."""
    found: Found
    notices: tuple[str, ...] = ()
    skipped: tuple[SkippedFile, ...] = ()
    roles_known: bool = False
    """The format itself says that the columns "text" and, if present, "label" are just that."""


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def shortened(text: str, length: int = 60) -> str:
    line = " ".join(text[: 4 * length].split())
    return line if len(line) <= length else line[: length - 1] + "…"


def listed(items: list[str], most: int = 5) -> str:
    return ", ".join(items[:most]) + (", …" if len(items) > most else "")
