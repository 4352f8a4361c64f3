"""Starting a run, watching it, and its headline scores."""

from typing import Any

import streamlit as st

from textlab.core import Corpus, Recipe
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.metrics import scores
from textlab.evaluate.splits import Split
from textlab.figures.training import loss_curves
from textlab.jobs.runs import RUNS_SHELF, run_task, runs_of
from textlab.ui import jobs, layout, messages, navigation, session

_HEADLINE = {
    "accuracy": ("Accuracy", "{:.1%}", "The share of test rows given their right label."),
    "macro_f1": ("Macro F1", "{:.1%}", "Precision and recall in one figure, with every class counting equally."),
    "mcc": ("MCC", "{:.3f}", "Agreement with the labels: 1 is perfect and 0 is chance, whatever the class sizes."),
    "auc": ("AUC", "{:.3f}", "How often a row of a class is ranked above a row of another: 0.5 is chance."),
}


def run_panel(corpus: Corpus, recipe: Recipe, split: Split) -> None:
    layout.recipe_line(recipe)
    recipe.check_suits(corpus)
    task = run_task(corpus, recipe, split)
    evaluation = jobs.obtain(task, button="Train", live=_live_curves)
    running = jobs.active(RUNS_SHELF)
    for job in running:
        if job.key != task.key:
            jobs.progress_panel(job)
    if evaluation:
        _result(evaluation)
    elif not running:
        seconds = recipe.estimated_seconds(corpus) * (split.folds if split.kind == "folds" else 1)
        messages.caption(f"Takes {jobs.duration(seconds)}. You can use other pages meanwhile.")
        if earlier := list(runs_of(session.workspace(), corpus).values()):
            layout.other_settings_warning()
            _result(earlier[-1])


def _result(evaluation: Evaluation) -> None:
    with st.container(border=True):
        messages.heading(evaluation.recipe.steps[-1].describe())
        tested = f"Tested on {len(evaluation.positions):,} rows by {evaluation.split.describe()}"
        messages.caption(f"{tested}, in {evaluation.seconds:.1f} s.")
        found = scores(evaluation)
        for column, (name, (title, pattern, meaning)) in zip(st.columns(4), _HEADLINE.items(), strict=True):
            column.metric(title, pattern.format(found[name]), help=meaning)
        if evaluation.curves:
            layout.chart(loss_curves(evaluation.curves), "train-curves", "Loss and accuracy by epoch")
        messages.notices(evaluation.notices)
        with st.container(horizontal=True):
            navigation.link("evaluate", "See where it goes wrong")
            navigation.link("predict", "Label new texts")


def _live_curves(live: dict[str, Any]) -> None:
    if "curves" in live:
        layout.chart(loss_curves(live["curves"]), "live-curves", "Loss and accuracy by epoch, so far")
