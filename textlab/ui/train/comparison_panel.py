"""Compare all: every quick model on one split."""

from typing import Any

import streamlit as st

from textlab import catalog
from textlab.core import Corpus, Recipe
from textlab.evaluate.comparison import COMPARED, quick_ones
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.leaderboard import BASELINE, standings
from textlab.evaluate.splits import Split
from textlab.figures.training import model_accuracies
from textlab.jobs.runs import COMPARISONS_SHELF, comparison_task, run_key, runs_of
from textlab.ui import jobs, layout, messages, navigation, session


def comparison_panel(corpus: Corpus, split: Split) -> None:
    workspace, preparation = session.workspace(), session.preparation()
    offered = [catalog.recipe_for(method.step(), preparation, seed=session.seed()) for method in COMPARED]
    recipes = {run_key(corpus, recipe, split): recipe for recipe in quick_ones(corpus, offered, split)}
    task = comparison_task(workspace, corpus, recipes, split)
    if (problems := jobs.obtain(task, button="Compare all", live=_so_far)) is None:
        running = jobs.active(COMPARISONS_SHELF)
        for job in running:
            if job.key != task.key:
                jobs.progress_panel(job)
        if not running:
            shared = Recipe(preparation).estimated_seconds(corpus)
            seconds = shared + sum(recipe.estimated_seconds(corpus, split.fits) - shared for recipe in recipes.values())
            titles = ", ".join(recipe.method.title for recipe in recipes.values())
            messages.caption(f"Takes {jobs.duration(seconds)}, for {len(recipes)} models: {titles}.")
    else:
        if runs := {key: run for key, run in runs_of(workspace, corpus).items() if key in recipes}:
            _ranking(runs)
        messages.notices(problems.values())
    if slow := [recipe.method.title for recipe in offered if recipe not in recipes.values()]:
        messages.caption(f"Left out as slow on this corpus: {', '.join(slow)}. Each can be trained alone.")


def _ranking(runs: dict[str, Evaluation]) -> None:
    table, first = standings(runs, "accuracy"), next(iter(runs.values()))
    titles = ["Commonest label" if entry.key == BASELINE else entry.run.recipe.method.title for entry in table]
    with st.container(border=True):
        messages.heading(f"Accuracy on {len(first.positions):,} rows, by {first.split.describe()}")
        messages.caption("Blue: the leader and those that tie with it in a paired test. Lines are 95% intervals.")
        figure = model_accuracies(
            {title: entry.scores["accuracy"] for title, entry in zip(titles, table, strict=True)},
            [entry.interval for entry in table],
            [entry.tied or entry.p_value is None for entry in table],
        )
        layout.chart(figure, "train-comparison", "Each model's accuracy", displayModeBar=False)
        with st.container(horizontal=True):
            navigation.link("evaluate", "Compare them in full")
            navigation.link("predict", "Label new texts")


def _so_far(live: dict[str, Any]) -> None:
    if accuracies := live.get("accuracies"):
        ranked = dict(sorted(accuracies.items(), key=lambda item: -item[1]))
        layout.chart(model_accuracies(ranked), "live-comparison", "Each model's accuracy, so far", displayModeBar=False)
