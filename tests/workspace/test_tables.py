import csv
import io

import polars as pl
from python_calamine import CalamineWorkbook

from textlab.workspace.tables import to_csv, to_xlsx, with_new_columns

CELLS = ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1", "-5", "+1.5", "배송", "a=b", "http://example.com"]


def test_csv_escapes_formulas_but_not_numbers_and_marks_korean_as_utf8():
    content = to_csv(pl.DataFrame({"=name": CELLS}))
    assert content.startswith(b"\xef\xbb\xbf")
    read = [row[0] for row in csv.reader(io.StringIO(content.decode("utf-8-sig")))]
    assert read == ["'=name", "'=1+1", "'+cmd", "'-2+3", "'@SUM(A1)", "'\t=1", *CELLS[5:]]
    assert to_csv(pl.DataFrame({"row": [1], "x": [-0.5]})) == b"row,x\n1,-0.5\n"


def test_excel_keeps_every_text_exactly():
    content = to_xlsx(pl.DataFrame({"text": CELLS, "number": range(len(CELLS))}))
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert rows == [["text", "number"], *([cell, number] for number, cell in enumerate(CELLS))]


def test_a_new_column_never_overwrites_an_old_one():
    table = pl.DataFrame({"Prediction": ["mine"], "prediction_2": ["mine too"]})
    extended = with_new_columns(table, pl.Series("prediction", ["new"]))
    assert extended.to_dicts() == [{"Prediction": "mine", "prediction_2": "mine too", "prediction_3": "new"}]
