"""The first rows of the corpus as they were read, with the boxes that change how they are read."""

from functools import partial

import polars as pl
import streamlit as st

from textlab.core import Corpus
from textlab.core.messages import tr
from textlab.corpus.imports import ImportSource
from textlab.ui.components import session
from textlab.ui.components.file_format import format_boxes
from textlab.ui.corpus import actions

_OPEN = "corpus.first_rows"
_ROWS, _COLUMNS, _CHARACTERS = 4, 40, 300


def first_rows(whole: Corpus, source: ImportSource) -> None:
    """Open at first, so that a wrong guess is seen before any work is built on it."""
    if source.found is None:
        return
    title = tr("First rows and file format ({format})", format=source.found.format_title)
    settings, key = session.workspace().settings, f"rows-{source.upload_key}"

    def remember() -> None:
        settings.set(_OPEN, bool(st.session_state[key]))

    is_open = bool(settings.get(_OPEN, True))
    with st.expander(title, expanded=is_open, icon=":material/table_view:", key=key, on_change=remember):
        _rows(whole)
        format_boxes(source, "format", partial(actions.read_again, source))


def _rows(whole: Corpus) -> None:
    """The text and the label come first, so that they are in view however wide the table is."""
    others = whole.metadata_columns
    labels = [name for name in whole.table.columns if name not in (*others, *whole.text_columns)]
    names = [*whole.text_columns, *labels, *others][:_COLUMNS]
    # A name is the user's text, and may be anything that a pattern or the page would take for more than a name.
    rows = pl.DataFrame(
        {str(place): whole.table[name].head(_ROWS).str.head(_CHARACTERS) for place, name in enumerate(names)}
    )
    columns = {}
    for place, name in enumerate(names):
        if name in whole.text_columns:
            column = st.column_config.TextColumn(
                tr("Text: {column}", column=name), width=330 if len(names) > 1 else None
            )
        else:
            column = st.column_config.TextColumn(tr("Label: {column}", column=name) if name in labels else name)
        columns[str(place)] = column
    st.dataframe(rows, hide_index=True, column_config=columns, row_height=30)
