"""CSV and its relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import polars as pl

from textlab.core.errors import InputError
from textlab.corpus import column_names as names
from textlab.corpus import limits
from textlab.corpus.grid import TOP_ROWS, grid_of, table_of
from textlab.corpus.inputs import SEPARATORS
from textlab.corpus.lines import split_lines
from textlab.corpus.table import Found, Table, quoted

_NO_SEPARATOR = "\uffff"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLE_ROWS = 200
_WIDEST_REGULAR = 60
_LITERAL = {"quoting": csv.QUOTE_NONE}

# The setting is process-wide. The limit on a document is checked later, where its row can be named.
csv.field_size_limit(2**31 - 1)


def read_delimited(text: str, separator: str | None, header: bool | None) -> Table:
    """`separator` is None for a single column."""
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    grid = _parse(text, separator or _NO_SEPARATOR)
    table = table_of(grid, Found("Delimited text", "table", separator=separator), header)
    if separator:
        _refuse_overflow(grid, table.found, text, separator)
        if separator != "\t" and table.found.header and _padded(text, separator):
            return replace(table, frame=table.frame.select(pl.all().str.strip_chars(" ")))
    return table


def guess_separator(text: str, expected: bool) -> str | None:
    """What divides the rows evenly, if anything does. A file not `expected` to be a table must be clearer about it."""
    if hint := _EXCEL_HINT.match(text):
        return hint[1]
    scores = {separator: _evenness(_sample(text, separator), separator, expected) for separator in SEPARATORS}
    best = max(scores, key=lambda separator: scores[separator])
    return best if scores[best] else None


def _evenness(rows: list[list[str]], separator: str, expected: bool) -> float:
    """0 if the separator makes no table of these rows; more, the better the table."""
    for row in rows[:TOP_ROWS]:
        if len(row) > 1 and sum(map(names.is_known, row)) > 1 and any(map(names.names_a_role, row)):
            return 3 + len(row) / 1000
    if not rows:
        return 1  # Nothing but separators: an empty table.
    if len(rows[0]) == 1 and names.is_exactly(rows[0][0], names.TEXT[:1]):
        return 0
    rows = rows[next((place for place, row in enumerate(rows[:5]) if len(row) > 1 and place < len(rows) / 2), 0) :]
    width, even = Counter(len(row) for row in rows).most_common(1)[0]
    table = [row for row in rows if len(row) == width]
    if width == 1 or even < (0.6 if expected or separator == "\t" else 0.9) * len(rows):
        return 0
    repeats = any(0 < len({cell.strip() for cell in cells} - {""}) <= 0.7 * even for cells in zip(*table, strict=True))
    if separator == "\t":
        return 2 + even / len(rows) if expected or any(row[0].strip() for row in table) else 0
    spaced = sum(row[-1].startswith(" ") for row in table) > even / 2
    if spaced and separator != "|":  # As in prose, unless a column is plainly one of labels.
        return even / len(rows) / 2 if repeats and even == len(rows) else 0
    return even / len(rows) + repeats if expected or repeats or (even > 4 and table[0][0].isascii()) else 0


def _sample(text: str, separator: str) -> list[list[str]]:
    def first_rows(**dialect: Any) -> list[list[str]]:
        rows = csv.reader(_lines(text), delimiter=separator, **dialect)
        return list(islice((row for row in rows if "".join(row).strip()), _SAMPLE_ROWS))

    for dialect in _dialects(text, separator):
        try:
            return first_rows(**dialect)
        except csv.Error:
            continue
    return first_rows(**_LITERAL)


def _lines(text: str) -> Iterator[str]:
    return chain.from_iterable(split_lines(text))


def _dialects(text: str, separator: str) -> Iterator[dict[str, Any]]:
    """Ways of quoting, the standard one first."""
    padded = {"strict": True, "skipinitialspace": _padded(text, separator)}
    yield padded
    if '\\"' in text:
        yield {**padded, "escapechar": "\\"}


def _padded(text: str, separator: str) -> bool:
    """Whether the file is typed as "text, label", with a space after each separator."""
    first = next(_lines(text.lstrip()[:10_000]), "").split(separator)
    return len(first) > 1 and all(cell.startswith(" ") for cell in first[1:]) and any(map(names.is_known, first))


def _parse_regular(text: str, separator: str) -> pl.DataFrame | None:
    """Polars is several times as fast as the csv module, but can be trusted only with RFC 4180 to the letter."""
    if separator not in SEPARATORS or _padded(text, separator) or text.count("\n") > 2 * limits.ROWS:
        return None
    width = len(next(iter(_sample(text, separator)), []))
    if not 1 < width <= _WIDEST_REGULAR:
        return None
    cell = f'(?:"(?:[^"]|"")*"|[^"\r\n{separator}]*)'
    row = f"{cell}(?:[{separator}]{cell}){{{width - 1}}}"
    if not pl.Series([text]).str.contains(rf"\A(?:{row}\r?\n)*(?:{row})?\z").item():
        return None
    schema = dict.fromkeys(map(str, range(width)), pl.String)
    return pl.read_csv(text.encode(), has_header=False, separator=separator, schema=schema).fill_null("")


def _parse(text: str, separator: str) -> pl.DataFrame:
    grid = _parse_regular(text, separator)
    if grid is not None and not _swallowed_rows(grid, text, separator):
        return grid
    for dialect in _dialects(text, separator):
        try:
            grid = grid_of(csv.reader(_lines(text), delimiter=separator, **dialect))
        except csv.Error:
            continue
        if not _swallowed_rows(grid, text, separator):
            return grid
    return grid_of(_rows_with_stray_quotes(text, separator))


def _swallowed_rows(grid: pl.DataFrame, text: str, separator: str) -> bool:
    """Tab-separated files are often unquoted. Two stray quotes would then make one cell of the rows between them."""
    if separator != "\t" or not any(column.str.contains(r"\n[^\n]*\t[^\n]*\n").any() for column in grid):
        return False
    return all(line.count("\t") == grid.width - 1 for line in _lines(text) if line.strip())


def _rows_with_stray_quotes(text: str, separator: str) -> Iterator[list[str]]:
    """Rows of a file whose quotes do not pair up. A line with a stray quote is taken as it stands."""
    lines = list(_lines(text))
    literal = [line.rstrip("\r\n").split(separator) for line in lines]
    widths = Counter(len(cells) for cells, line in zip(literal, lines, strict=True) if line.strip())
    width = widths.most_common(1)[0][0]
    if len(widths) == 1 and separator in ("\t", _NO_SEPARATOR):
        yield from literal
        return
    place = 0
    while place < len(lines):
        reader = csv.reader(map(lines.__getitem__, range(place, len(lines))), delimiter=separator, strict=True)
        try:
            yield next(reader)
            place += reader.line_num
        except csv.Error:
            if len(literal[place]) != width:
                raise InputError(
                    f"line {place + 1:,} has a quotation mark that is never closed ({quoted(lines[place])}); "
                    "close it, or save the file again from a spreadsheet"
                ) from None
            yield literal[place]
            place += 1


def _refuse_overflow(grid: pl.DataFrame, found: Found, text: str, separator: str) -> None:
    """A separator inside an unquoted text shifts the cells after it, and so would give a wrong label."""
    widths = [len(row) for row in _sample(text, separator)[found.title_rows :]]
    width = widths[0] if found.header else Counter(widths).most_common(1)[0][0]
    if grid.width <= width:
        return
    filled = pl.any_horizontal(pl.all().str.contains(r"\S"))
    rows = grid.filter(filled)[found.title_rows + bool(found.header) :]
    for place in rows[:, width:].select(filled).to_series().arg_true().head(1):
        start = quoted(separator.join(rows.row(place)).rstrip(separator))
        raise InputError(
            f"row {place + 1:,} has more cells than the table has columns ({start}); "
            f"put quotation marks around a text that holds a {SEPARATORS.get(separator, 'separator').lower()}"
        )
