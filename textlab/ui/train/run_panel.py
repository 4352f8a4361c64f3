"""The right side of the Train page: it starts one run or a comparison of models, and shows the main scores."""

from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
import polars as pl
import streamlit as st

from textlab import catalog
from textlab.core import Capability, Corpus, Message, Method, Recipe
from textlab.core.bootstrap import LEVEL
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.messages import tr, tr_plural
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.leaderboard import (
    BASELINE,
    COMPARED,
    edit_effect,
    quick_recipes,
    ranking_score,
    run_before_edits,
    standings,
)
from textlab.evaluate.metrics import (
    MEANINGS,
    TITLES,
    format_score,
    headline_score,
    meaning_of,
    merit,
    number_format,
    scores,
)
from textlab.evaluate.splits import Split
from textlab.evaluate.uncertainty import p_value
from textlab.figures.evaluation import loss_curves, score_bars
from textlab.jobs.runs import COMPARISONS_SHELF, RUNS_SHELF, comparison_batch, run_task, runs_of
from textlab.ui.components import jobs, layout, messages, navigation, session
from textlab.ui.components.runs import show_run, use_run
from textlab.ui.train.networks import augmentation_preview, layer_diagram

_INSPECTIONS = (
    (Capability.SHOWS_FILTERS, "what-it-learned", Message("See what its filters detect")),
    (Capability.SHOWS_ATTENTION, "mistakes-and-why", Message("See its attention")),
)
"""What a method can show, the view of the Evaluate page that shows it, and the button that leads there."""


def run_panel(corpus: Corpus, recipe: Recipe, split: Split) -> None:
    layout.recipe_line(recipe)
    recipe.check_suits(corpus)
    task = run_task(corpus, recipe, split)
    evaluation = jobs.obtain(task, button=tr("Train"), live=_live_curves)
    running = jobs.active(RUNS_SHELF)
    for job in running:
        if job.key != task.key:
            jobs.progress_panel(job)
    if evaluation:
        _result(corpus, task.key, evaluation)
    elif not running:
        seconds = recipe.estimated_seconds(corpus, split.fits)
        messages.caption(
            tr("This takes {duration}. You can use other pages while you wait.", duration=jobs.duration(seconds))
        )
    augmentation_preview(corpus, recipe)
    layer_diagram(corpus, recipe)
    if not evaluation and not running:
        _earlier_result(corpus)
    if not evaluation:
        _about(recipe.method)


def comparison_panel(corpus: Corpus, split: Split) -> None:
    workspace, preparation = session.workspace(), session.preparation()
    able = [method for method in COMPARED if not method.why_not_for(corpus.labels.target)]
    offered = [catalog.recipe_for(method.step(), preparation, seed=session.seed()) for method in able]
    recipes = quick_recipes(corpus, offered, split)
    tasks = [run_task(corpus, recipe, split) for recipe in recipes]
    # A split that cannot be made is one problem, not one for each model.
    memo(digest("can-split", tasks[0].key), lambda: bool(split.make_folds(corpus)))
    batch, keys = comparison_batch(workspace, tasks), {task.key for task in tasks}

    def finished() -> dict[str, Evaluation]:
        return {key: run for key, run in runs_of(workspace, corpus).items() if key in keys}

    problems = jobs.obtain(batch, button=tr("Compare all"), live=lambda _: _so_far(finished())) if batch.tasks else {}
    running = jobs.active(COMPARISONS_SHELF)
    for job in running:
        if job.key != batch.key:
            jobs.progress_panel(job)
    if problems is None and not running:
        _estimate(corpus, [recipe for recipe, task in zip(recipes, tasks, strict=True) if task in batch.tasks], split)
    if not running and (runs := finished()):
        _ranking(runs)
    messages.notices((problems or {}).values())
    if slow := [recipe.method.title for recipe in offered if recipe not in recipes]:
        messages.caption(
            tr(
                "These models were left out because they would be slow on this corpus: {models}. "
                "You can train each of them separately.",
                models=slow,
            )
        )
    if unable := [method.title for method in COMPARED if method not in able]:
        messages.caption(tr("These models were left out because they give only one label: {models}.", models=unable))


def _earlier_result(corpus: Corpus) -> None:
    for key, run in list(runs_of(session.workspace(), corpus).items())[-1:]:
        if why := run.why_outdated(corpus):
            messages.warning(tr("{reason} Train again to get current scores.", reason=why))
        elif run.split.format_1:
            messages.warning(
                tr("An earlier version of TextLab made this result, with a less strict test. Train again to check it.")
            )
        else:
            layout.other_settings_warning()
        _result(corpus, key, run)


def _result(corpus: Corpus, key: str, evaluation: Evaluation) -> None:
    with st.container(border=True):
        messages.heading(evaluation.recipe.steps[-1].describe())
        messages.caption(
            tr_plural(
                "Tested on {count:,} row ({split}). The run took {seconds:.1f} s.",
                "Tested on {count:,} rows ({split}). The run took {seconds:.1f} s.",
                len(evaluation.positions),
                split=evaluation.split_title,
                seconds=evaluation.seconds,
            )
        )
        found = scores(evaluation)
        first, target = headline_score(found), evaluation.target
        names = dict.fromkeys([first, *target.ranked_by])
        for column, name in zip(st.columns(len(names)), names, strict=True):
            column.metric(str(TITLES[name]), format_score(name, found[name]), help=str(meaning_of(name, target)))
        if first != target.scores[0]:
            messages.warning(
                tr("The model does much worse on some classes than its accuracy suggests. Judge it by macro F1.")
            )
        _effect_of_edits(corpus, key, evaluation)
        _unlabelled_gain(evaluation)
        if not evaluation.outdated_for(corpus):
            views = {view: label for needed, view, label in _INSPECTIONS if evaluation.recipe.method.has(needed)}
            _next_steps(key, {"confusion": Message("See where it goes wrong"), **views}, tr("Label new texts"))
        if evaluation.curves:
            layout.chart(loss_curves(evaluation.curves), "train-curves", tr("Loss and accuracy by epoch"))
        if evaluation.trials:
            _trials(evaluation)
        messages.notices(evaluation.notices)


def _unlabelled_gain(run: Evaluation) -> None:
    """Shows a semi-supervised run beside the same model without the unlabelled rows."""
    alone = run.without_unlabelled()
    if alone is None or np.array_equal(alone.probabilities, run.probabilities):  # There were no unlabelled rows.
        return
    compared = {tr("With the unlabelled rows"): scores(run), tr("The same model without them"): scores(alone)}
    rows = [
        [title, *(format_score(name, found[name]) for name in run.target.ranked_by)]
        for title, found in compared.items()
    ]
    titles = [tr("Model"), *(str(TITLES[name]) for name in run.target.ranked_by)]
    layout.table(
        pl.DataFrame(rows, titles, orient="row"),
        title=tr("Scores with and without the unlabelled rows"),
        key="train-unlabelled",
    )
    messages.caption(memo(f"unlabelled-gain-{run.digest}-{alone.digest}", lambda: _verdict(run, alone)))


def _verdict(run: Evaluation, alone: Evaluation) -> Message:
    if (score := run.target.scores[0]) != "accuracy":
        if p_value(run, alone, score) >= LEVEL:
            return Message("The difference could be due to chance ({score}).", score=TITLES[score])
        return Message("The difference is more than chance would explain ({score}).", score=TITLES[score])
    points = 100 * (run.accuracy - alone.accuracy)
    if p_value(run, alone, "accuracy") >= LEVEL:
        return Message(
            "The unlabelled rows changed accuracy by {points:+.1f} points, which could be due to chance.", points=points
        )
    if points > 0:
        return Message(
            "The unlabelled rows raised accuracy by {points:.1f} points, which is more than chance would explain.",
            points=points,
        )
    return Message(
        "The unlabelled rows lowered accuracy by {points:.1f} points. "
        "Texts with similar words do not have the same class here.",
        points=-points,
    )


def _effect_of_edits(corpus: Corpus, key: str, run: Evaluation) -> None:
    runs = runs_of(session.workspace(), corpus)
    before = run_before_edits(run, [runs[other] for other in takewhile(lambda other: other != key, runs)])
    if before and (effect := memo(f"edit-effect-{before.digest}-{run.digest}", lambda: edit_effect(before, run))):
        messages.caption(effect)


def _about(method: Method) -> None:
    with st.container(border=True):
        messages.heading(tr("About {method}", method=method.title))
        layout.formula_and_merits(method)
        if method.citation:
            messages.caption(method.citation)


def _trials(evaluation: Evaluation) -> None:
    messages.caption(
        tr("These models were tried on parts of the training rows. The figures are from the first fold.")
        if evaluation.fold_count > 1
        else tr("These models were tried on parts of the training rows.")
    )
    score = evaluation.trials[0].score
    scale, pattern = (100, "%.1f%%") if number_format(score).endswith("%") else (1, "%.3f")
    rows = [(str(trial.title), scale * trial.accuracy, 100 * trial.share) for trial in evaluation.trials]
    accuracy_help = tr("The score on training rows that were held out. No test row was used.")
    weight_help = tr("The weight that it has in the final model.")
    layout.table(
        pl.DataFrame(rows, ["model", "accuracy", "weight"], orient="row"),
        title=tr("The models that were tried"),
        key="train-trials",
        column_config={
            "model": st.column_config.TextColumn(tr("Model tried"), width=380),
            "accuracy": st.column_config.NumberColumn(str(TITLES[score]), format=pattern, help=accuracy_help),
            "weight": st.column_config.ProgressColumn(
                tr("Weight"), help=weight_help, format="%.0f%%", min_value=0, max_value=100, color="primary"
            ),
        },
    )


def _live_curves(live: dict[str, Any]) -> None:
    if "curves" in live:
        layout.chart(
            loss_curves(live["curves"], live.get("steps", ())), "live-curves", tr("Loss and accuracy by epoch, so far")
        )


def _estimate(corpus: Corpus, recipes: list[Recipe], split: Split) -> None:
    shared = Recipe(session.preparation()).estimated_seconds(corpus)
    seconds = shared + sum(recipe.estimated_seconds(corpus, split.fits) - shared for recipe in recipes)
    titles = [recipe.method.title for recipe in recipes]
    messages.caption(
        tr(
            "This takes {duration}. These models will be trained: {models}.",
            duration=jobs.duration(seconds),
            models=titles,
        )
    )


def _ranking(runs: dict[str, Evaluation]) -> None:
    score = ranking_score(runs.values())
    table, first = standings(runs, score), next(iter(runs.values()))
    baseline = tr("Median rating") if first.truth.ordered else tr("Most common label")
    titles = [baseline if entry.key == BASELINE else str(entry.run.recipe.method.title) for entry in table]
    with st.container(border=True):
        messages.heading(
            tr_plural(
                "{score} on {count:,} row ({split})",
                "{score} on {count:,} rows ({split})",
                len(first.positions),
                score=TITLES[score],
                split=first.split_title,
            )
        )
        messages.caption(
            tr(
                "Blue bars are the best model and those that a paired test cannot tell apart from it. "
                "The lines are 95% confidence intervals."
            )
        )
        if score == "mae":
            messages.caption(MEANINGS[score])
        figure = score_bars(
            {title: entry.scores[score] for title, entry in zip(titles, table, strict=True)},
            [entry.interval for entry in table],
            [entry.tied or entry.p_value is None for entry in table],
            score,
        )
        layout.chart(figure, "train-comparison", tr("Each model's score"), displayModeBar=False)
        leader = next(entry.key for entry in table if entry.key != BASELINE)
        _next_steps(leader, {"scores": Message("Compare them in full")}, tr("Label new texts with the best model"))


def _so_far(runs: dict[str, Evaluation]) -> None:
    if runs:
        score = ranking_score(runs.values())
        found = {str(run.recipe.method.title): scores(run)[score] for run in runs.values()}
        ranked = dict(sorted(found.items(), key=lambda entry: -merit(score, entry[1])))
        messages.caption(tr("{score} so far:", score=TITLES[score]))
        layout.chart(
            score_bars(ranked, score=score), "live-comparison", tr("Each model's score, so far"), displayModeBar=False
        )


def _next_steps(key: str, views: dict[str, Message], predict_label: str) -> None:
    """Draws a button for each of these views of the Evaluate page, by its id, and one for the Predict page."""
    link = partial(st.button, icon=":material/arrow_forward:", icon_position="right")
    with st.container(horizontal=True):
        for view, label in views.items():
            if link(str(label), key=f"train-to-{view}"):
                show_run(key, view)
                st.switch_page(navigation.page("evaluate"))
        if link(predict_label, key="train-to-predict"):
            use_run(key)
            st.switch_page(navigation.page("predict"))
