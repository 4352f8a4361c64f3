"""Tables for people to take away, in which text stays text."""

import codecs
import io

import polars as pl

from textlab.core import InputError, unknown_choice
from textlab.core.literal import for_spreadsheet

EXCEL_MAX_ROWS = 1_048_575
EXCEL_MAX_CHARACTERS = 32_767


def to_csv(table: pl.DataFrame) -> bytes:
    escaped = [for_spreadsheet(column) if column.dtype == pl.String else column for column in table]
    header = for_spreadsheet(pl.Series(table.columns, dtype=pl.String))
    heading = pl.DataFrame([header.to_list()], orient="row").write_csv(include_header=False)
    content = (heading + pl.DataFrame(escaped).write_csv(include_header=False)).encode()
    # Without the mark, Excel reads anything beyond ASCII in the local code page.
    return content if content.isascii() else codecs.BOM_UTF8 + content


def fits_excel(rows: int, longest_text: int) -> bool:
    return rows <= EXCEL_MAX_ROWS and longest_text <= EXCEL_MAX_CHARACTERS


def to_xlsx(table: pl.DataFrame) -> bytes:
    import xlsxwriter

    longest = max(table.select(pl.col(pl.String).str.len_chars().max().fill_null(0), _=0).row(0))
    if not fits_excel(len(table), longest):
        raise InputError("Excel holds at most 1,048,575 rows and 32,767 characters a cell; use CSV or Parquet.")
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True, "nan_inf_to_errors": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        for place, column in enumerate(table):
            sheet.set_column(place, place, 40 if column.dtype == pl.String else 12)
            sheet.write_string(0, place, column.name)
            write = sheet.write_number if column.dtype.is_numeric() else sheet.write_string
            for row, value in enumerate(column if column.dtype.is_numeric() else column.cast(pl.String), start=1):
                if value is not None:
                    write(row, place, value)
    return buffer.getvalue()


def to_parquet(table: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    table.write_parquet(buffer)
    return buffer.getvalue()


WRITERS = {".csv": to_csv, ".xlsx": to_xlsx, ".parquet": to_parquet}


def table_bytes(table: pl.DataFrame, suffix: str) -> bytes:
    if suffix.lower() not in WRITERS:
        raise unknown_choice("output format", suffix, WRITERS)
    return WRITERS[suffix.lower()](table)


def with_new_columns(table: pl.DataFrame, *columns: pl.Series) -> pl.DataFrame:
    """Add columns at the right. One whose name is taken gets a number: nothing is overwritten."""
    for column in columns:
        taken = {name.casefold() for name in table.columns}
        names = (column.name if number == 1 else f"{column.name}_{number}" for number in range(1, len(taken) + 2))
        table = table.with_columns(column.rename(next(name for name in names if name.casefold() not in taken)))
    return table
