"""The confusion matrix, and the documents in a cell."""

from collections.abc import Sequence

import numpy as np
import polars as pl
import streamlit as st

from textlab.core import Ints
from textlab.evaluate.tallies import confusion_matrix
from textlab.figures.confusion import commonest_mix_ups, confusion_figure, filled_cells, most_confused
from textlab.ui import controls, layout, messages
from textlab.ui.evaluate.listing import list_rows, surest_first
from textlab.ui.evaluate.subject import Subject
from textlab.workspace.tables import with_new_columns

Cell = tuple[int, int]

_BESIDE_THE_LIST = 20
_MOST_DRAWN = 100
_MOST_MIX_UPS = 200
_OPENED = "evaluate-cell-opened"


def confusion_view(subject: Subject) -> None:
    run = subject.run
    counts = confusion_matrix(run.truth.codes, run.predicted, len(subject.classes))
    present = int((counts.sum(axis=0) + counts.sum(axis=1) > 0).sum())
    with st.container(horizontal=True, vertical_alignment="center"):
        messages.caption("Blue cells are right, orange ones are mistakes. Click a cell to read its documents.")
        label = f"All {present} classes" if present <= _MOST_DRAWN else f"{_MOST_DRAWN} classes"
        large = present > _BESIDE_THE_LIST and controls.remembered(st.toggle, label, "evaluate.all-classes", False)
        help_text = "Each cell as a share of the rows that have its label."
        shares = not large and controls.remembered(st.toggle, "As shares", "evaluate.shares", False, help=help_text)
        layout.table_download(lambda: _as_table(counts, subject.classes), "confusion-matrix")
    codes = most_confused(counts, _MOST_DRAWN if large else _BESIDE_THE_LIST)
    if len(codes) < present:
        messages.caption(f"Showing the {len(codes)} of {present:,} classes in the commonest mix-ups.")
    if large:
        _large(subject, _matrix(subject, counts, codes, shares))
        return
    left, right = st.columns([1.6, 1] if len(codes) > 10 else [1.3, 1], gap="medium")
    with left:
        clicked = _matrix(subject, counts, codes, shares)
    with right:
        ticked, commonest = _mix_ups(subject, counts)
    if cell := subject.latest("cell", [clicked, ticked]) or commonest:
        _documents(subject, cell)


def _matrix(subject: Subject, counts: Ints, codes: Ints, shares: bool) -> Cell | None:
    part = counts[np.ix_(codes, codes)]
    figure = confusion_figure(part, [subject.classes[code] for code in codes], counts.sum(axis=1)[codes], shares)
    key = subject.widget_key(f"confusion-{len(codes)}")
    if not (points := layout.chart(figure, key, "The confusion matrix", ["points"], displayModeBar=False)["points"]):
        return None
    row, column = filled_cells(part)[points[-1]["point_index"]]
    return int(codes[row]), int(codes[column])


def _large(subject: Subject, clicked: Cell | None) -> None:
    """Below so tall a figure the documents would be out of sight."""
    is_new = clicked != st.session_state.get(_OPENED)
    st.session_state[_OPENED] = clicked
    if clicked and is_new:
        st.dialog("Documents in this cell", width="large")(_documents)(subject, clicked)


def _mix_ups(subject: Subject, counts: Ints) -> tuple[Cell | None, Cell | None]:
    """The ticked pair, and the commonest."""
    pairs = commonest_mix_ups(counts)[:_MOST_MIX_UPS]
    if not pairs:
        messages.caption("No mistakes on these test rows.")
        return None, None
    event = st.dataframe(
        pl.DataFrame(
            [(int(counts[pair]), subject.classes[pair[0]], subject.classes[pair[1]]) for pair in pairs],
            ["Rows", "Labelled", "Predicted"],
            orient="row",
        ),
        key=subject.widget_key("mix-ups"),
        height=min(38 + 35 * len(pairs), 388 if len(counts) <= 10 else 563),
        hide_index=True,
        on_select="rerun",
        selection_mode="single-row",
        column_config={
            "Rows": st.column_config.NumberColumn(width=45),
            # Left to themselves, long labels push the second out of sight.
            **{name: st.column_config.TextColumn(width=140) for name in ("Labelled", "Predicted")},
        },
    )
    return next((pairs[row] for row in event["selection"]["rows"]), None), pairs[0]


def _documents(subject: Subject, cell: Cell) -> None:
    run, (label, predicted) = subject.run, (subject.classes[code] for code in cell)
    messages.heading(
        f"Labelled “{label}”, " + ("and predicted so" if cell[0] == cell[1] else f"predicted “{predicted}”")
    )
    list_rows(subject, surest_first(run, (run.truth.codes == cell[0]) & (run.predicted == cell[1])), "cell")


def _as_table(counts: Ints, classes: Sequence[str]) -> pl.DataFrame:
    columns = (pl.Series(name, counts[:, code]) for code, name in enumerate(classes))
    return with_new_columns(pl.DataFrame({"labelled \\ predicted": classes}), *columns)
