"""The view of the classes: their estimated shares, their labels by origin, and renaming and merging them."""

import numpy as np
import polars as pl
import streamlit as st

from textlab.core import Corpus, Labels, Message, Origin
from textlab.core.digest import digest
from textlab.core.messages import joined, quoted, tr, tr_plural
from textlab.figures.classes import display_order, label_colours
from textlab.figures.corpus import counts_by_origin
from textlab.figures.predictions import shares_figure
from textlab.predict.adjusted_count import FEWEST_ROWS
from textlab.predict.prediction_powered import RandomSample
from textlab.predict.prevalence import rows_needed_in_words, sampled_shares, suits_error_rates
from textlab.review.edits import LONGEST_NAME, ORIGIN_TITLES, Action, class_title
from textlab.ui.components import blind_sample, documents, label_these, layout, messages
from textlab.ui.components.runs import go_to_corpus_shares
from textlab.workspace import label_edits
from textlab.workspace.label_tables import shares_table, sizes_by_origin
from textlab.workspace.labels import LoadedCorpus

_TALLEST = 330
_ESTIMATE_COLUMNS = {"class": "class", "corrected_share": "share", "corrected_low": "low", "corrected_high": "high"}


def classes_view(loaded: LoadedCorpus) -> None:
    corpus = loaded.now()[0]
    if not (classes := corpus.labels.classes):
        messages.notices(
            [Message("There is no class yet. Type some under Categories, or make labels on Clusters, Map or Terms.")]
        )
        return
    settings, result = layout.settings_and_result()
    with settings:
        _renaming(loaded, classes)
    with result:
        if (edits := loaded.log.in_force()) and edits[-1].action == Action.RENAME:
            label_these.undo_line(loaded, edits[-1], "page")
        class_shares_panel(loaded)


def class_shares_panel(loaded: LoadedCorpus, run_key: str | None = None) -> None:
    """Draws the estimate of the shares and the labels so far. `run_key` is the run that Predict would correct with."""
    corpus, sample = loaded.now()[0], blind_sample.random_sample(loaded)
    if not sizes_by_origin(corpus.labels):
        return
    complete = not sample.unknown.any()
    if not complete:
        with st.container(border=True):
            if sample.gives_estimate:
                _estimate(loaded, corpus, sample)
            else:
                _ways_to_an_estimate(loaded, corpus, sample, run_key)
    _counts(corpus, complete)


def _estimate(loaded: LoadedCorpus, corpus: Corpus, sample: RandomSample) -> None:
    with (toolbar := st.container(horizontal=True, vertical_alignment="center")):
        messages.heading(tr("Estimated shares of the corpus"))
    if (probabilities := blind_sample.probabilities(loaded)) is None:
        return
    labels = corpus.labels
    found = sampled_shares(labels, sample, probabilities)
    largest = display_order(found.corrected.share[0], labels.ordered)
    largest = largest[labels.sizes()[largest] > 0]
    with toolbar:
        layout.table_download(
            lambda: found.table()[largest].select(list(_ESTIMATE_COLUMNS)).rename(_ESTIMATE_COLUMNS), "estimated-shares"
        )
    figure = shares_figure(found, largest, label_colours(labels), with_count=False)
    with st.container(height=_TALLEST if figure.layout.height > _TALLEST else "content", border=False):
        layout.chart(figure, "label-estimate", tr("Each class's share, with its 95% interval"), displayModeBar=False)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        messages.caption(blind_sample.estimate_in_words(found))
        blind_sample.more_rows_button(loaded, sample)
    messages.notices(found.notices)


def _ways_to_an_estimate(loaded: LoadedCorpus, corpus: Corpus, sample: RandomSample, run_key: str | None) -> None:
    messages.heading(tr("Shares of the corpus"))
    if suits_error_rates(corpus.labels, sample) and sample.uploaded.sum() >= FEWEST_ROWS:
        with st.container(horizontal=True, vertical_alignment="center"):
            messages.caption(
                tr("The Predict page estimates them from the mistakes that a model makes on your uploaded labels.")
            )
            if st.button(
                tr("Corrected shares, with intervals"), icon=":material/arrow_forward:", icon_position="right"
            ):
                go_to_corpus_shares(run_key)
    elif not blind_sample.catching_up(loaded):
        with st.container(horizontal=True, vertical_alignment="center"):
            messages.caption(tr("There is no estimate yet. {next_step}", next_step=rows_needed_in_words(sample)))
            blind_sample.more_rows_button(loaded, sample)


def _counts(corpus: Corpus, complete: bool) -> None:
    """Draws the labels by class and origin.

    Percentages are shown only if a person has labelled every row, or they would be taken for the corpus's shares.
    """
    labels = corpus.labels
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            rows = int(labels.labelled.sum())
            messages.heading(
                tr_plural("Class shares of the {count:,} row", "Class shares of the {count:,} rows", rows)
                if complete
                else tr_plural("{count:,} row labelled so far", "{count:,} rows labelled so far", rows)
            )
            layout.table_download(lambda: _table(labels, complete), "class-shares" if complete else "class-counts")
        figure = counts_by_origin(labels, sizes_by_origin(labels), with_shares=complete)
        with st.container(height=_TALLEST if figure.layout.height > _TALLEST else "content", border=False):
            key = f"label-shares-{labels.digest}"
            points = layout.chart(figure, key, tr("Labels by class and origin"), ["points"], displayModeBar=False)[
                "points"
            ]
        if without := int(labels.none_applies.sum()):
            messages.caption(
                tr_plural(
                    "No label applies to {count:,} of these rows, so its label is empty in the file.",
                    "No label applies to {count:,} of these rows, so their labels are empty in the file.",
                    without,
                )
            )
        messages.caption(tr("Click a bar to list its rows below. Tick a row there to change its label."))
    if clicked := [point["customdata"] for point in points if "customdata" in point]:
        code, origin = clicked[0][0], Origin(clicked[0][1])
        messages.heading(joined(" · ", [quoted(class_title(labels.classes[code])), ORIGIN_TITLES[origin]]))
        positions = np.flatnonzero(labels.has(code) & labels.came_from(origin))
        if (ticked := documents.document_list(corpus, positions, "class-rows")) is not None:
            label_these.label_these(corpus, np.array([ticked]), Message("The list of a class"), "class")


def _table(labels: Labels, complete: bool) -> pl.DataFrame:
    return shares_table(labels) if complete else shares_table(labels).drop("share")


def _renaming(loaded: LoadedCorpus, classes: tuple[str, ...]) -> None:
    key = f"label-rename-{digest(classes)}"

    def rename() -> None:
        old, typed = st.session_state[f"{key}-old"], st.session_state[f"{key}-new"]
        label_edits.rename(loaded, old, old[0] if len(old) > 1 and not typed.strip() else typed)

    messages.heading(tr("Rename or merge"))
    old = st.multiselect(
        tr("Classes"),
        classes,
        format_func=class_title,
        key=f"{key}-old",
        placeholder=tr("One to rename, or several to merge"),
    )
    hint = tr("Leave empty to keep the first name") if len(old) > 1 else ""
    help_text = tr("If another class already has this name, the chosen classes are merged into it.")
    st.text_input(tr("New name"), max_chars=LONGEST_NAME, key=f"{key}-new", placeholder=hint, help=help_text)
    label, arguments = tr("Merge") if len(old) > 1 else tr("Rename"), (loaded, "rename", rename)
    st.button(label, f"{key}-confirm", type="primary", disabled=not old, on_click=label_these.attempt, args=arguments)
    label_these.refusal("rename")
