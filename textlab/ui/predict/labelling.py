"""Labelling a typed text or a file."""

from collections.abc import Sequence

import numpy as np
import polars as pl
import streamlit as st

from textlab.core import Labels
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.corpus.reading import InputFile, ReadOptions
from textlab.figures.predictions import class_shares
from textlab.jobs.task import Task
from textlab.ui import controls, jobs, layout, messages, session
from textlab.ui.evaluate.wording import written_probability
from textlab.ui.predict.model_choice import ModelInUse
from textlab.workspace.predictions import label_corpus, label_text, read_for_labelling
from textlab.workspace.tables import fits_excel

_SHELF = "predictions"
_INPUT_SHELF = "file-to-label"
_INPUT_KEY = "current"
_PREVIEW_ROWS = 1_000


def typed_text(in_use: ModelInUse) -> None:
    placeholder = "Type or paste a text, then press Ctrl+Enter"
    text = controls.remembered(st.text_area, "Text to label", "predict.text", "", placeholder=placeholder, height=120)
    st.button("Label it", type="primary")  # Leaving the box is what sends the text.
    if not text.strip():
        return
    board, classes = session.board(), in_use.saved.model.classes
    with st.spinner("Reading"):
        key = digest("typed", in_use.key, text)
        probabilities, guessed = memo(key, lambda: board.call(label_text, in_use.supply, text))
    with st.container(border=True, key="typed-prediction"):
        messages.heading(f"{classes[probabilities.argmax()]} · {written_probability(probabilities.max())} confidence")
        if guessed:
            messages.warning("The model learned from none of these words, so this is only a guess.")
        figure = class_shares(classes, probabilities, _palette(classes), most=5)
        layout.chart(figure, "typed-probabilities", "The likeliest classes", displayModeBar=False)


def uploaded_file(in_use: ModelInUse) -> None:
    shelf = session.workspace().saved(_INPUT_SHELF)
    st.file_uploader("File to label", key="file-to-label", on_change=_keep_file, help="Any format that Corpus reads.")
    if (kept := shelf.get(_INPUT_KEY)) is None:
        return
    st.button("Remove the file and its labels", icon=":material/delete:", type="tertiary", on_click=_remove_file)
    files, version = [InputFile(*kept)], digest(shelf.version(_INPUT_KEY), in_use.saved.text_columns)
    guessed = memo(version, lambda: read_for_labelling(files, in_use.saved.text_columns, ReadOptions()))
    columns = controls.choices(
        "Text columns", f"predict.columns.{version}", guessed.table.columns, guessed.text_columns
    )
    corpus = guessed
    if columns and tuple(columns) != guessed.text_columns:
        options = ReadOptions(text_columns=tuple(columns))
        corpus = memo(digest(version, columns), lambda: read_for_labelling(files, (), options))
    key = digest(in_use.key, corpus.digest)
    if not (labelled := jobs.obtain(Task("Labelling the file", _SHELF, key, label_corpus, (in_use.supply, corpus)))):
        return
    table, notices = labelled
    with st.container(horizontal=True, vertical_alignment="center"):
        # On the left, since the table's toolbar would cover it on the right.
        layout.table_download(lambda: table, "predictions", excel=fits_excel(len(corpus), corpus.longest_text))
        messages.heading(f"{corpus.name}: {corpus.has_text.sum():,} of {len(corpus):,} rows labelled")
    messages.notices([*corpus.notices, *notices])
    _preview(table, in_use.saved.model.classes)


def _preview(table: pl.DataFrame, classes: Sequence[str]) -> None:
    prediction, confidence = table.columns[-2:]
    shown = table.head(_PREVIEW_ROWS).with_columns(pl.col(pl.String).str.head(300))
    bar = st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1, color="blue")
    order = [prediction, confidence, *table.columns[:-2]]
    st.dataframe(shown, hide_index=True, column_order=order, column_config={confidence: bar}, placeholder="")
    if len(table) > len(shown):
        messages.caption(f"The first {len(shown):,} rows; the download has them all.")
    predicted = Labels.from_names(table[prediction])
    if predicted.classes:
        st.subheader("Commonest predictions", anchor=False)
        shares = np.asarray(predicted.sizes() / predicted.sizes().sum())
        figure = class_shares(predicted.classes, shares, _palette(classes), most=10)
        layout.chart(figure, "predicted-shares", "Each class's share of the predictions")


def _palette(classes: Sequence[str]) -> Sequence[str]:
    """The corpus's classes where they cover the model's, so that colours match the other pages."""
    corpus = session.workspace().corpus
    return corpus.labels.classes if corpus and set(classes) <= set(corpus.labels.classes) else classes


def _keep_file() -> None:
    if upload := st.session_state["file-to-label"]:
        session.workspace().saved(_INPUT_SHELF).put(_INPUT_KEY, (upload.name, upload.getvalue()))


def _remove_file() -> None:
    session.workspace().saved(_INPUT_SHELF).clear()
    session.workspace().cached(_SHELF).clear()
