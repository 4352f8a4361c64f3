"""Guesses what divides a text's lines into cells, if anything does."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from textlab.core.errors import InputError
from textlab.corpus import column_names as names
from textlab.corpus.grid import TOP_ROWS
from textlab.corpus.inputs import LAYOUTS, SEPARATORS
from textlab.corpus.quoting import first_rows

EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)

_R_TABLE = re.compile(r'"[^"\n]*"(?: "[^"\n]*")*\r?\n"\d+" ["\dNTF-]')
_EAST_ASIAN = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]")
_THOUSANDS = re.compile(r"(?<!\d)\d{1,3},\d{3}(?!\d)")
_UNDECIDED = 0.01


def guess_separator(text: str, expected: bool) -> str | None:
    """What divides the rows evenly. A file not `expected` to be a table must be clearer about it."""
    if hint := EXCEL_HINT.match(text):
        return hint[1]
    if _R_TABLE.match(text) and len({len(row) for row in first_rows(text, " ")[1:]}) == 1:
        return " "
    scores = {separator: _evenness(first_rows(text, separator), separator, expected) for separator in SEPARATORS}
    best = max(scores, key=lambda separator: scores[separator])
    if scores[best] == _UNDECIDED and not text.startswith('"'):
        name = SEPARATORS[best].lower()
        raise InputError(
            f"the {name} in each line may divide two columns or be part of the text; "
            f"choose the separator “{best}”, or the layout “{LAYOUTS['lines']}”"
        )
    return best if scores[best] else None


def _evenness(rows: list[list[str]], separator: str, expected: bool) -> float:
    """0 if the separator makes no table of these rows; more, the better the table."""
    for row in rows[:TOP_ROWS]:
        if len(row) > 1 and sum(map(names.is_known, row)) > 1 and any(map(names.names_a_role, row)):
            return 3 + len(row) / 1000
    if not rows:
        return 1  # Nothing but separators: an empty table.
    lone_name = rows[0][0] if len(rows[0]) == 1 else ""
    if names.is_exactly(lone_name, names.TEXT[:1]):
        return 0
    rows = rows[next((place for place, row in enumerate(rows[:5]) if len(row) > 1 and place < len(rows) / 2), 0) :]
    width, even = Counter(len(row) for row in rows).most_common(1)[0]
    table, share = [row for row in rows if len(row) == width], even / len(rows)
    if width == 1 or share < (0.6 if expected or separator == "\t" else 0.9):
        return 0
    if separator == "\t":
        return 2 + share if expected or any(row[0].strip() for row in table) else 0
    columns = list(zip(*table, strict=True))
    labelled = any(map(_are_labels, columns))
    if separator != "|":
        if separator == "," and sum(map(_cuts_numbers, table)) > even / 2:
            return 0
        if names.is_exactly(lone_name, names.TEXT) and not labelled:
            return 0
        if sum(row[-1].startswith(" ") for row in table) > even / 2:  # As in prose.
            return share / 2 if labelled and share == 1 else 0
        # Chinese and Japanese put no space after a comma, and Korean often does not.
        if not labelled and sum(all(map(_EAST_ASIAN.search, row)) for row in table) > even / 2:
            return _clauses_or_cells(columns) if expected and share == 1 else 0
    repeats = any(0 < len({cell.strip() for cell in cells} - {""}) <= 0.7 * even for cells in columns)
    return share + repeats if expected or repeats or (even > 4 and table[0][0].isascii()) else 0


def _are_labels(cells: Sequence[str]) -> bool:
    """Whether there are several values, and most cells share theirs with another. A stock phrase is not enough."""
    counts = Counter(filter(None, map(str.strip, cells)))
    shared = sum(count for count in counts.values() if count > 1)
    return 1 < len(counts) <= 0.7 * len(cells) and shared > counts.total() / 2


def _cuts_numbers(row: list[str]) -> bool:
    """Whether each comma is that of "1,000" or of a clause, and one at least is a number's."""
    in_number = [
        bool(_THOUSANDS.search(f"{left[-4:]},{right[:4]}")) for left, right in pairwise(row) if right[:1] != " "
    ]
    return bool(in_number) and all(in_number)


def _clauses_or_cells(columns: list[tuple[str, ...]]) -> float:
    """Clauses are of like lengths, and have no name above them."""
    sizes = [sum(map(len, cells)) for cells in columns]
    return 1 if min(sizes) < max(sizes) / 2 or any(names.is_known(cells[0]) for cells in columns) else _UNDECIDED
