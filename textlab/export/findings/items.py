"""A report and its items. An item is plain data, and keeps what it showed when it was added."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import plotly.graph_objects as go
import polars as pl

from textlab.core import Message, Procedure
from textlab.core.digest import digest
from textlab.core.escaping import shortened
from textlab.core.messages import tr
from textlab.export.web_page import Grid
from textlab.figures.printing.plain import Plain, plain_figure

MOST_ROWS, MOST_COLUMNS = 100, 12
_LABELS = {"figure": Message("Figure"), "table": Message.in_context("before its number", "Table")}
_LONGEST_CELL = 400
_PRINTF = re.compile(r"%%|%([+]?)(,?)(?:\.(\d))?([dif])")


@dataclass(frozen=True)
class Item:
    """A figure, a table, or else paragraphs with any quotes. Its words are in the language of whoever added it."""

    section: str
    """The heading that it stands under."""
    title: str = ""
    caption: str = ""
    figure: str = ""
    """The JSON of `plain_figure`."""
    grid: Grid | None = None
    quotes: tuple[tuple[str, str], ...] = ()
    """Each is a text, and where it is from."""
    finding: str = ""
    """What it adds to the report's summary."""
    procedures: tuple[Procedure, ...] = ()
    versions: dict[str, str] = field(default_factory=dict)
    """Of TextLab and the procedures' libraries, as they were then."""
    is_default: bool = False
    """Whether it is from the default report, and has not been edited."""
    part: str = ""
    """The id of its part of the default report. Unlike `section`, it is the same in every language."""

    def __post_init__(self) -> None:
        """Refuses values of other types, since an item may come from a project file that was altered."""
        texts = [self.section, self.title, self.caption, self.figure, self.finding, self.part, *self.versions.values()]
        texts += [part for text, source in self.quotes for part in (text, source)]
        texts += [name for procedure in self.procedures for name in (*procedure.cites, *procedure.libraries)]
        if grid := self.grid:
            texts += [cell for row in (grid.headings, *grid.rows) for cell in row]  # type: ignore[misc]
            if {len(row) for row in grid.rows} - {len(grid.headings)} or not 0 < len(grid.headings) <= MOST_COLUMNS:
                raise ValueError("rows of different lengths")
            if not all(isinstance(place, int) for place in (*grid.words, *grid.marked)):
                raise ValueError("a place that is not a number")
        if not all(isinstance(text, str) for text in texts) or not isinstance(self.drawing, dict):
            raise ValueError("words that are not text")
        if not all(isinstance(procedure.text, Message) for procedure in self.procedures):
            raise ValueError("a procedure without a message")

    @cached_property
    def drawing(self) -> Plain:
        return json.loads(self.figure or "{}")

    @property
    def key(self) -> str:
        """The same for two items that show the same thing, so that a second click adds nothing."""
        cells = self.grid and [self.grid.headings, self.grid.rows]
        return digest(self.title, self.caption, self.figure, cells, self.quotes)

    @property
    def paragraphs(self) -> list[str]:
        return [line for line in self.caption.splitlines() if line.strip()]


@dataclass(frozen=True)
class Placed:
    item: Item
    heading: str
    """Empty unless a section starts here."""
    label: str
    number: int
    """Together, as in "Figure 3". Paragraphs have no label."""


@dataclass(frozen=True)
class Report:
    title: str
    items: Sequence[Item]
    introduction: str = ""
    language: str = "en"
    """That of the corpus, which decides the font of Korean and Chinese in Word."""
    greyscale: bool = False

    @property
    def summary(self) -> list[str]:
        """The findings of the items that are in the report now, so that none outlasts its evidence."""
        return list(dict.fromkeys(line for item in self.items for line in item.finding.splitlines() if line.strip()))

    @property
    def placed(self) -> list[Placed]:
        counts, placed, section = Counter[str](), [], ""
        for item in self.items:
            kind = "figure" if item.figure else "table" if item.grid else "text"
            counts[kind] += 1
            label = str(_LABELS.get(kind, ""))
            placed.append(Placed(item, "" if item.section == section else item.section, label, counts[kind]))
            section = item.section or section
        return placed


def figure_json(figure: go.Figure) -> str:
    return json.dumps(plain_figure(figure), ensure_ascii=False, separators=(",", ":"))


def grid_of(table: pl.DataFrame, columns: Mapping[str, tuple[object, str]] | None = None) -> Grid:
    """Returns the start of a table as text. `columns` picks some, each with a heading and a printf format or ""."""
    chosen = list((columns or {name: (name, "") for name in table.columns}).items())[:MOST_COLUMNS]
    cells = [_written(table[name].head(MOST_ROWS), pattern) for name, (_, pattern) in chosen]
    words = [place for place, (name, _) in enumerate(chosen) if not table[name].dtype.is_numeric()]
    return Grid([str(heading) for _, (heading, _) in chosen], list(map(list, zip(*cells, strict=True))), words)


def cuts_in(table: pl.DataFrame, grid: Grid, columns: int) -> str:
    """Says what a grid leaves out of a table with so many columns."""
    rows = tr("These are the first {shown:,} of {total:,} rows.", shown=len(grid.rows), total=len(table))
    across = tr("These are the first {shown:,} of {total:,} columns.", shown=len(grid.headings), total=columns)
    return " ".join([rows] * (len(grid.rows) < len(table)) + [across] * (len(grid.headings) < columns))


def _written(column: pl.Series, pattern: str) -> Iterable[str]:
    if pattern == "percent":
        column, pattern = 100 * column, "%.1f%%"
    if column.dtype.is_numeric() and not _PRINTF.search(pattern):
        pattern = "%,d" if column.dtype.is_integer() else "%,.3f"
    return [_cell(value, pattern) for value in column.to_list()]


def _cell(value: Any, pattern: str) -> str:
    def number(found: re.Match[str]) -> str:
        if found[0] == "%%":
            return "%"
        sign, commas, digits, kind = found.groups()
        return format(value, f"{sign}z{commas}.{(digits or 6) if kind == 'f' else 0}f").replace("-", "−")

    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return "–"
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    if isinstance(value, int | float):
        return _PRINTF.sub(number, pattern)
    return shortened(tr(", ").join(map(str, value)) if isinstance(value, list) else str(value), _LONGEST_CELL)
