"""CSV and its relatives."""

from collections import Counter
from dataclasses import replace

import polars as pl

from textlab.core.errors import InputError
from textlab.corpus import column_names
from textlab.corpus.grid import table_of
from textlab.corpus.inputs import SEPARATORS
from textlab.corpus.quoting import NO_SEPARATOR, first_rows, is_padded, parse
from textlab.corpus.separators import EXCEL_HINT
from textlab.corpus.table import Found, Table, listed, quoted


def read_delimited(text: str, separator: str | None, header: bool | None) -> Table:
    """`separator` is None for a single column."""
    if hint := EXCEL_HINT.match(text):
        text = text[hint.end() :]
    sample = first_rows(text, separator) if separator else []
    if header is not False and _has_row_names(sample, in_quotes=text.startswith('"')):
        text, header = f"row{separator}{text.lstrip()}", True
        sample[0].insert(0, "row")
    grid = parse(text, separator or NO_SEPARATOR)
    table = table_of(grid, Found("Delimited text", "table", separator=separator), header)
    if separator:
        _refuse_overflow(grid, table.found, sample, separator)
        if separator != "\t" and table.found.header and is_padded(text, separator):
            return replace(table, frame=table.frame.select(pl.all().str.strip_chars(" ")))
    return table


def _has_row_names(sample: list[list[str]], in_quotes: bool) -> bool:
    """R numbers its rows, and gives the numbers no cell in the header."""
    if len(sample) < 2 or any(len(row) != len(sample[0]) + 1 for row in sample[1:]):
        return False
    header, *rows = sample
    starts = [row[0] for row in rows]
    numbered = starts == [str(number) for number in range(1, len(rows) + 1)]
    numbered |= in_quotes and len(set(filter(str.isdigit, starts))) == len(rows)  # Those of a subset or a sample.
    # Under "id,text", the numbers are the ids unless a second column of them follows.
    names_them = column_names.rank(header[0], column_names.BOOKKEEPING) is not None and not rows[0][1][-1:].isdigit()
    in_prose = all(row[-1][:1] in ("", " ") for row in rows)
    is_title = len(header) == 1 and not (header[0] == "x" or column_names.is_known(header[0]))
    return numbered and not (in_prose or is_title or names_them)


def _refuse_overflow(grid: pl.DataFrame, found: Found, sample: list[list[str]], separator: str) -> None:
    """A separator inside an unquoted text shifts the cells after it, and so would give a wrong label."""
    widths = [len(row) for row in sample[found.title_rows :]]
    width = widths[0] if found.header else Counter(widths).most_common(1)[0][0]
    if grid.width <= width:
        return
    filled = pl.any_horizontal(pl.all().str.contains(r"\S"))
    rows = grid.filter(filled)[found.title_rows + bool(found.header) :]
    for place in rows[:, width:].select(filled).to_series().arg_true().head(1):
        start = quoted(separator.join(rows.row(place)).rstrip(separator))
        raise InputError(f"row {place + 1:,} has more cells than the table has columns ({start}); {_advice(separator)}")


def check_shifted_labels(frame: pl.DataFrame, label: str, separator: str) -> list[str]:
    """Where the last cells may be left off, a shifted row fits: its class is unique, and a usual one lies beyond it."""
    later = frame[:, frame.columns.index(label) + 1 :]
    if not later.width:
        return []
    counts = frame[label].rename("class").value_counts().filter(pl.col("class") != "")
    unique = counts.filter(pl.col("count") == 1)["class"]
    if unique.is_empty():
        return []
    usual, odd = counts.filter(pl.col("count") > 1)["class"].implode(), frame[label].is_in(unique.implode())
    for column in later:
        holds_class = column.is_in(usual)
        if not holds_class.any() or not odd.filter(holds_class).all():
            continue
        places = holds_class.arg_true().to_list()
        for place in places:
            if frame[label][place].startswith(" "):
                raise InputError(
                    f"Row {place + 1:,} has its label in the column “{column.name}” "
                    f"({quoted(separator.join(frame.row(place)))}); {_advice(separator)}."
                )
        rows = listed([f"row {place + 1:,} ({quoted(separator.join(frame.row(place)))})" for place in places[:4]], 3)
        return [f"The label may have slipped into the column “{column.name}” in {rows}; if so, {_advice(separator)}."]
    return []


def _advice(separator: str) -> str:
    return f"put quotation marks around a text that holds a {SEPARATORS.get(separator, 'separator').lower()}"
