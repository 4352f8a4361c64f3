"""A file or the corpus once it is labelled: the number of rows with each status, the download, and the rows."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import streamlit as st

from textlab.core import Corpus, Ints, Labels, Message, Target
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.escaping import display_width
from textlab.core.messages import tr, tr_plural
from textlab.corpus.public import shown_name
from textlab.figures.classes import NONE_APPLIES
from textlab.jobs.batches import WaitingFile
from textlab.jobs.runs import answers_task
from textlab.predict.drift import drift_notice
from textlab.predict.statuses import STATUS_TITLES, Labelling, Status
from textlab.predict.thresholds import Threshold
from textlab.storage.originals import Original
from textlab.ui.components import controls, documents, jobs, layout, messages, navigation, reader, session, strips
from textlab.ui.components.downloads import rows_download
from textlab.ui.components.runs import RESULT_VIEW_KEY, SHARES_VIEW
from textlab.ui.predict.models import ModelInUse
from textlab.ui.predict.shares import shares_view
from textlab.workspace.batches import Predicted
from textlab.workspace.predictions import table_with_predictions, value_columns

_MEANINGS = {
    Status.KNOWN: Message("These rows already have a label, which they keep."),
    Status.AUTOMATIC: Message(
        "The model is confident enough about these rows to meet the target precision, if they are like its test rows."
    ),
    Status.REVIEW: Message("These rows have a prediction that a person should check."),
    Status.NO_TEXT: Message("These rows are blank, or have no word that the model can use. They get no prediction."),
}
_FILTERS = {"automatic": Status.AUTOMATIC, "to-review": Status.REVIEW, "no-usable-text": Status.NO_TEXT}
_ALL_ROWS = "all"
_ROWS_VIEW, _DOCUMENTS_VIEW = "rows", "by-document"


def labelled_rows(
    in_use: ModelInUse,
    threshold: Threshold | None,
    corpus: Corpus,
    known: Labels | None,
    original: Original | None,
    file: WaitingFile | None = None,
) -> None:
    """Labels the rows without a `known` label, and shows the result. For a `file`, `known` is None."""
    task, saved = answers_task(in_use.supply, corpus, known), in_use.saved
    if (answers := jobs.obtain(task)) is None:
        return
    key = digest(task.key, None if known is None else known.digest)
    labelling = memo(
        digest("labelling", key, threshold and threshold.confidence), lambda: Labelling(answers, threshold, known)
    )
    done = int(labelling.final.labelled.sum())
    with st.container(horizontal=True, vertical_alignment="center"):
        messages.heading(
            tr_plural(
                "{name}: {labelled:,} of {count:,} row labelled",
                "{name}: {labelled:,} of {count:,} rows labelled",
                len(corpus),
                name=shown_name(corpus.name),
                labelled=done,
            )
        )
        if file is not None and not corpus.passages and session.workspace().loaded is not None:
            _add_rows_button(
                replace(file, text_columns=corpus.text_columns), labelling, saved.model.recipe.method.title
            )
        table, values = partial(table_with_predictions, corpus, labelling), value_columns(corpus, answers.classes)
        rows_download(table, corpus, original, "predictions", tr("Download the rows"), values)
    with st.container(border=True, horizontal=True, horizontal_alignment="distribute", gap="xsmall"):
        for status, count in labelling.counts().items():
            st.metric(str(STATUS_TITLES[status]), f"{count:,}", help=str(_MEANINGS[status]), width="content")
    if drift := drift_notice(answers, saved.familiarity, saved.held_out):
        messages.warning(drift)
    messages.notices([*(corpus.notices if known is None else ()), *answers.notices])
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    with toolbar:
        views = {_ROWS_VIEW: tr("Row by row"), SHARES_VIEW: tr("Class shares")}
        views |= {} if corpus.owners is None else {_DOCUMENTS_VIEW: tr("By document")}
        view = controls.view(RESULT_VIEW_KEY, views)
    if view == _DOCUMENTS_VIEW:
        strips.classes_by_document(corpus, labelling.final, "prediction")
    elif view == _ROWS_VIEW:
        with toolbar:
            rows = _chosen_rows(labelling)
        _listing(corpus, labelling, rows, key)
    elif done:
        shares_view(corpus, labelling, saved.held_out, key, toolbar)
    else:
        messages.caption(tr("No row has a label to count."))


def _add_rows_button(file: WaitingFile, labelling: Labelling, method: Message) -> None:
    help_text = tr("Adds these rows to your corpus, so that you can check those marked for review on the Label page.")
    if st.button(tr("Add rows"), icon=":material/playlist_add:", help=help_text):
        replace(file, predicted=Predicted.of(labelling, method)).keep_in(session.workspace())
        st.switch_page(navigation.page("corpus"))


def _chosen_rows(labelling: Labelling) -> Ints:
    """Returns the predicted rows that the user wants listed. Those to review start with the least confident."""
    counts = labelling.counts()
    titles = {name: STATUS_TITLES[status] for name, status in _FILTERS.items() if counts[status]}
    chosen = _ALL_ROWS
    if len(titles) > 1:
        options: dict[str, Any] = {"widget": st.pills, "label_visibility": "collapsed"}
        chosen = controls.choice(tr("Rows to show"), "predict.rows", {_ALL_ROWS: tr("All"), **titles}, **options)
    if chosen == _ALL_ROWS:
        return np.delete(np.arange(len(labelling.final)), labelling.rows_that_are(Status.KNOWN))
    rows = labelling.rows_that_are(_FILTERS[chosen])
    least_confident_first = np.argsort(labelling.answers.confidence[rows], kind="stable")
    return rows[least_confident_first] if _FILTERS[chosen] is Status.REVIEW else rows


def _listing(corpus: Corpus, labelling: Labelling, rows: Ints, key: str) -> None:
    if not len(rows):
        messages.caption(tr("Every row has a label already, so there is nothing to predict."))
        return
    shown = rows[: documents.MOST_LISTED]
    texts = corpus.texts.gather(shown).str.head(300).str.replace_all(r"\s+", " ")
    prediction, confidence, runner_up, status, *_ = labelling.columns(shown)
    prediction, several = prediction.replace("", str(NONE_APPLIES)), labelling.answers.target is Target.SEVERAL
    status = status.replace_strict({each.value: str(title) for each, title in STATUS_TITLES.items()})
    percent = ((1000 * confidence).round(6).floor() / 10).clip(0, 99.9)  # Never rounded up to certainty.
    config, class_width = st.column_config, min(max(8 * max(map(display_width, labelling.answers.classes)), 84), 220)
    table = pl.DataFrame([pl.Series("row", corpus.rows[shown]), texts, prediction, percent, status, runner_up])
    two_classes = len(labelling.answers.classes) == 2 and not several
    event = layout.table(
        table.drop("runner_up") if two_classes else table,
        title=tr("Predictions"),
        download=False,
        key=f"predicted-{digest(key, shown)}",  # Another list starts with nothing chosen.
        height=min(38 + 35 * len(shown), 388),
        placeholder="",
        on_select="rerun",
        selection_mode="single-row",
        column_config={
            "row": config.NumberColumn(tr("Row"), width=48, format="%d", pinned=True),
            "text": config.TextColumn(tr("Text"), width=345 if two_classes else max(345 - class_width, 215)),
            "prediction": config.TextColumn(tr("Prediction"), width=220 if several else class_width),
            "confidence": config.NumberColumn(tr("Confidence"), width=82, format="%.1f%%"),
            "status": config.TextColumn(tr("Status"), width=100),
            "runner_up": config.TextColumn(tr("Next likeliest") if several else tr("Runner-up"), width=class_width),
        },
    )
    hint = tr("Tick a row to read it in full. The download has every row and column, in order.")
    if len(shown) < len(rows):
        hint = tr(
            "The first {shown:,} of {rows:,} rows are listed. {hint}", shown=len(shown), rows=len(rows), hint=hint
        )
    messages.caption(hint)
    for place in event["selection"]["rows"]:
        reader.document(corpus, int(shown[place]))
