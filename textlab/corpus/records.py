"""JSON, JSON Lines and Parquet: formats that name their own columns."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from textlab.core.errors import InputError
from textlab.corpus import column_names, limits
from textlab.corpus.cells import cell_text
from textlab.corpus.grid import grid_of, table_of
from textlab.corpus.table import Found, Table, counted

_GAP = re.compile(r"[\s,\ufeff]*")
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')


def looks_like_json(text: str) -> bool:
    return bool(_JSON_START.match(text))


def read_json(text: str, header: bool | None) -> Table:
    try:
        values = list(_values(text))
        found = Found("JSON" if len(values) == 1 else "JSON Lines")
        records = _records_in(values[0]) if len(values) == 1 else values
        limits.check_rows(len(records))
        if records and all(isinstance(record, list) for record in records):
            return table_of(grid_of([cell_text(value) for value in record] for record in records), found, header)
        rows = [dict(_fields(record)) if isinstance(record, dict) else {"text": record} for record in records]
        return _table(_frame(rows), found)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno:,}, character {error.colno:,}"
        raise InputError(f"it is not valid JSON at {where}; correct it there, or export it again") from None
    except (RecursionError, ValueError):
        raise InputError("its JSON is no list of records; export it as one object a document") from None


def _values(text: str) -> Iterator[Any]:
    """Each JSON value of a text that holds one or many."""
    decoder = json.JSONDecoder(strict=False)
    end, count = 0, 0
    while (gap := _GAP.match(text, end)) and gap.end() < len(text):
        value, end = decoder.raw_decode(text, gap.end())
        limits.check_rows(count := count + 1)
        yield value


def _records_in(value: Any) -> list[Any]:
    """The records of a list, of a wrapper around one, or of any of the ways that pandas writes a table."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(value["columns"], row, strict=False)) for row in value["data"] if isinstance(row, list)]
    if any(column_names.is_exactly(name, ("text",)) and isinstance(part, str) for name, part in value.items()):
        return [value]
    if lists := [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]:
        if len(lists) == len(parts) > 1:
            group = "split" if set(value) <= set(column_names.SPLIT_VALUES) else "group"
            return [{group: name, **record} for name in value for record in value[name] if isinstance(record, dict)]
        return max(lists, key=len)
    if parts and all(isinstance(part, list) for part in parts):
        if len(set(map(len, parts))) == 1 and any(map(column_names.is_known, value)):
            return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
        return [{"text": text, "label": name} for name, texts in value.items() for text in texts]
    if parts and all(isinstance(part, dict) for part in parts):
        if all(map(str.isdigit, parts[0])):
            return [{name: column.get(row) for name, column in value.items()} for row in parts[0]]
        if len(parts) > 1:
            return [{"id": name, **record} for name, record in value.items()]
    nested = (_records_in(part) for part in parts if isinstance(part, dict))
    return max([[value], *nested], key=len)


def _fields(record: dict[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _frame(rows: list[dict[str, Any]]) -> pl.DataFrame:
    spellings: dict[str, list[str]] = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        spellings.setdefault(column_names.key(name), []).append(name)
    limits.check_columns(len(spellings))
    columns = {}
    for first, *others in spellings.values():
        values = [row.get(first) for row in rows]
        for other in others:
            if any(first in row and other in row for row in rows):
                columns[other] = [row.get(other) for row in rows]
            else:
                values = [row.get(other, value) for row, value in zip(rows, values, strict=True)]
        columns[first] = values
    names = column_names.distinct([cell_text(name) for name in columns])
    return pl.DataFrame([_column(name, values) for name, values in zip(names, columns.values(), strict=True)])


def _column(name: str, values: list[Any]) -> pl.Series:
    return pl.Series(name, [cell_text(value) for value in values], pl.String)


def read_parquet(content: bytes) -> Table:
    import pyarrow as pa
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(content))
        limits.check_rows(file.metadata.num_rows)
        limits.check_columns(file.metadata.num_columns)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.check_unpacked(sum(group.total_byte_size for group in groups))
        names = column_names.distinct(file.schema_arrow.names)
        frame = pl.DataFrame(file.read().rename_columns(names))
    except (pa.ArrowException, OSError, pl.exceptions.PolarsError) as error:
        raise InputError("it is not a whole Parquet file; export it again") from error
    columns = [each if each.dtype == pl.String else _column(each.name, each.to_list()) for each in frame]
    return _table(pl.DataFrame(columns).fill_null(""), Found("Parquet"))


def _table(frame: pl.DataFrame, found: Found) -> Table:
    kept = frame.filter(pl.any_horizontal(pl.all().str.contains(r"\S"))) if frame.width else frame
    if kept.is_empty():
        raise InputError("it is empty; choose a file with at least one document")
    empty = len(frame) - len(kept)
    return Table(kept, found, (f"Left out {counted(empty, 'empty record')}.",) if empty else ())
