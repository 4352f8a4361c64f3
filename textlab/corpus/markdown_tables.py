"""A table in Markdown, as a wiki or a chat gives it."""

import re

from textlab.core.errors import InputError
from textlab.corpus.grid import grid_of, table_of
from textlab.corpus.table import Found, Table, quoted

# At most a title, the header, and the rule below it.
_HEAD = re.compile(r"\s*+(?:[^|\n]++\n\s*+)?[^\n|]*+\|.*+\n(?P<rule>(?=[^\n|]*+\|)[ |:]*+-[ |:-]*+\r?\n)")
_BAR = re.compile(r"(?<!\\)\|")


def read_markdown_table(text: str, header: bool | None) -> Table | None:
    """None unless the text is one table and no more."""
    if not (head := _HEAD.match(text)):
        return None
    above, below = text[: head.start("rule")].strip().split("\n"), text[head.end() :].strip().split("\n")
    if not all("|" in line for line in below):
        return None
    rows = [_cells(line) for line in (*above, *below)]
    for number, row in enumerate(rows[len(above) :], 1):
        if len(row) > len(rows[len(above) - 1]):
            raise InputError(
                f"row {number:,} has more cells than the table has columns ({quoted(below[number - 1])}); "
                "write a bar inside a text as \\|"
            )
    return table_of(grid_of(rows), Found("Markdown table", "table"), True if header is None else header)


def _cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    return [cell.strip().replace("\\|", "|") for cell in _BAR.split(inner)]
