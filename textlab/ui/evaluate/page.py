"""The Evaluate page: the leaderboard, and below it one run in detail."""

from functools import partial
from pathlib import Path

import streamlit as st

from textlab.core import Corpus, Message
from textlab.core.messages import tr
from textlab.evaluate.evaluation import Evaluation, prediction_table
from textlab.evaluate.leaderboard import BASELINE, has_other_preparation, ranking_score, run_names, standings
from textlab.evaluate.metrics import TITLES
from textlab.jobs.runs import RUNS_SHELF, runs_of
from textlab.storage.tables import fits_excel
from textlab.ui.components import controls, jobs, layout, messages, navigation, session
from textlab.ui.components.runs import EVALUATE_VIEW_KEY
from textlab.ui.evaluate.confusion import confusion_view
from textlab.ui.evaluate.curves import calibration_view, curves_view, learning_view
from textlab.ui.evaluate.export import export_view
from textlab.ui.evaluate.leaderboard import leaderboard
from textlab.ui.evaluate.learned import overview_view
from textlab.ui.evaluate.mistakes import mistakes_view
from textlab.ui.evaluate.scores import scores_view, threshold_view
from textlab.ui.evaluate.state import RUN_KEY, ShownRun, comparable_runs, without_overlap_if_asked

VIEWS = {
    "scores": (Message("Scores"), scores_view),
    "confusion": (Message("Confusion"), confusion_view),
    "mistakes-and-why": (Message("Mistakes and why"), mistakes_view),
    "what-it-learned": (Message("What it learned"), overview_view),
    "report-and-code": (Message("Report and code"), export_view),
    "roc-curves": (Message("ROC curves"), curves_view),
    "threshold": (Message("Threshold"), threshold_view),
    "calibration": (Message("Calibration"), calibration_view),
    "more-labels": (Message("Learning curve"), learning_view),
}


def evaluate_page() -> None:
    corpus = layout.require_corpus()
    st.html(Path(__file__).with_name("style.css"))
    if not (runs := runs_of(session.workspace(), corpus)):
        _no_runs(corpus)
        return
    shown = _ranked_runs(corpus, runs)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            layout.recipe_line(shown.run.recipe)
        excel = fits_excel(len(shown.run.positions), corpus.longest_text)
        table = partial(prediction_table, corpus, shown.run)
        layout.table_download(table, "test-predictions", tr("Download the predictions"), excel)
    if shown.has_current_labels and has_other_preparation(shown.run.recipe, session.preparation()):
        messages.warning(tr("The preprocessing has changed since this run. Train the model again to see the effect."))
    elif shown.has_current_labels and shown.run.split.format_1:
        messages.warning(
            tr(
                "An earlier version of TextLab made this run, with a less strict test. "
                "Train the model again to check its scores."
            )
        )
    _, draw = VIEWS[controls.view(EVALUATE_VIEW_KEY, {view: title for view, (title, _) in VIEWS.items()})]
    draw(shown)


def _no_runs(corpus: Corpus) -> None:
    layout.require_labels(corpus)
    if running := jobs.active(RUNS_SHELF):
        jobs.progress_panel(running[0])
        return
    with st.container(border=True, key="empty-state"):
        st.subheader(tr("No model yet"), anchor=False)
        st.write(tr("Every model that you train on this corpus is scored and compared here."))
        navigation.link("train", tr("Train a model"))


def _ranked_runs(corpus: Corpus, all_runs: dict[str, Evaluation]) -> ShownRun:
    """Draws the leaderboard, and returns the run that the user chose from it."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        stored = comparable_runs(corpus, all_runs)
        first = ranking_score(stored.values())
        titles = {name: TITLES[name] for name in next(iter(stored.values())).target.ranked_by}
        score = controls.choice(tr("Rank by"), "evaluate.score", titles, first, st.segmented_control)
    if (one := next(iter(stored.values()))).outdated_for(corpus):
        with st.container(horizontal=True, vertical_alignment="center"):
            messages.warning(
                tr("The labels have changed since these runs were made. Their scores are for the earlier labels.")
                if one.text_digest == corpus.text_digest
                else tr("Rows have been added since these runs were made. Their scores are for the earlier rows.")
            )
            navigation.link("train", tr("Train again"))
    runs = without_overlap_if_asked(stored)
    names, table = run_names(runs), standings(runs, score)
    ranked = {entry.key: entry.run for entry in table if entry.key != BASELINE}
    board = st.container(border=True)
    key = next(iter(ranked))
    if len(ranked) > 1:
        key = controls.choice(tr("Model in detail"), RUN_KEY, {key: names[key] for key in ranked}, width=590)
    with board:
        leaderboard(corpus, table, names, score, key)
    return ShownRun(corpus, key, ranked, names, stored, score)
